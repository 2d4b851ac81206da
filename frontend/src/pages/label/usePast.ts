import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { useProject } from "../../api/project";
import { revisionQuery } from "../../api/review";
import { differenceOverlay, differencesBetween } from "../../editor/difference";

/** The revisions before and after a stretch of history. */
export interface Span {
  from: number;
  to: number;
}

/** The stretch of history that is being looked at in place of the present labels, if any. */
export function usePast(filmId: number) {
  const { classes } = useProject();
  const [span, show] = useState<Span | null>(null);
  const results = useQueries({
    queries: (span ? [span.from, span.to] : []).map((number) => revisionQuery(filmId, number)),
  });
  const [before, after] = [results.at(0)?.data, results.at(1)?.data];
  const shown = useMemo(
    () =>
      before &&
      after && {
        differences: differencesBetween(before, after),
        overlay: differenceOverlay(before, after, classes),
        marked: before.is_read === after.is_read ? null : after.is_read ? "read" : "unread",
      },
    [before, after, classes],
  );
  return { span, show, shown, error: results.find(({ error }) => error)?.error ?? null };
}

export type Past = ReturnType<typeof usePast>;
