import { useInfiniteQuery } from "@tanstack/react-query";
import { Fragment } from "react";

import { savesQuery } from "../../api/review";
import type { Schemas } from "../../api/types";
import { type Save, type Sitting, sittingsOf } from "../../editor/difference";
import { Button } from "../../ui/Button";
import { FILM_STATES } from "../../ui/filmStates";
import { formatTime } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import label from "../../features/labelling/Label.module.css";
import styles from "./Review.module.css";
import type { Past } from "./usePast";

const SOURCES: Record<Save["made_by"], string> = {
  editor: "",
  import: "Import",
  polarity: "Polarity flip",
  restore: "Restore",
  settlement: "Second reading settled",
  simulator: "Simulator",
};

interface HistoryListProps {
  filmId: number;
  events: Schemas["ReviewEvent"][];
  past: Past;
}

export function HistoryList({ filmId, events, past }: HistoryListProps) {
  const query = useInfiniteQuery(savesQuery(filmId));
  // Pages shift as saves are made, so one may come twice.
  const saves = new Map(
    query.data?.pages.flatMap(({ results }) => results.map((save) => [save.number, save] as const)),
  );
  const sittings = sittingsOf([...saves.values()], new Set(events.map(({ revision }) => revision)));
  const { span } = past;

  return (
    <section className={label.boxes}>
      {query.isPending && <p className={styles.none}>Loading…</p>}
      {query.isSuccess && saves.size === 0 && (
        <p className={styles.none}>Nothing has been saved yet.</p>
      )}
      <ul aria-label="History" className={styles.history}>
        {sittings.map((sitting) => {
          const { number } = sitting[0];
          const isOpen = span && span.to <= number && span.to >= sitting.at(-1)!.number;
          return (
            <Fragment key={number}>
              {events
                .filter(({ revision }) => revision === number)
                .map(({ id, kind, author, created_at }) => (
                  <li key={id} className={styles.event} title={formatTime(created_at)}>
                    {FILM_STATES[kind].title} {author && `by ${author}`}
                  </li>
                ))}
              <Entry sitting={sitting} past={past} />
              {isOpen &&
                sitting.length > 1 &&
                sitting.map((save) => (
                  <Entry key={save.number} sitting={[save]} past={past} isPart />
                ))}
            </Fragment>
          );
        })}
      </ul>
      <ErrorNotice error={query.error} />
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show older
        </Button>
      )}
    </section>
  );
}

function Entry({
  sitting,
  past,
  isPart = false,
}: {
  sitting: Sitting;
  past: Past;
  isPart?: boolean;
}) {
  const { number: to, author, made_by, created_at, is_read } = sitting[0];
  const from = sitting.at(-1)!.number - 1;
  const isShown = past.span?.from === from && past.span.to === to;
  const counts = (["added", "removed", "changed"] as const).flatMap((kind) => {
    const count = sitting.reduce((sum, save) => sum + save[kind], 0);
    return count > 0 ? [`${count} ${kind}`] : [];
  });
  const summary = counts.join(", ") || (is_read ? "Marked as read" : "Marked as unread");
  return (
    <li data-part={isPart}>
      <button
        type="button"
        aria-pressed={isShown}
        onClick={() => past.show(isShown ? null : { from, to })}
      >
        {!isPart && (
          <span className={styles.byline}>
            <b className="truncate">
              {[author, SOURCES[made_by]].filter(Boolean).join(" · ") || "Unknown"}
            </b>
            {sitting.length > 1 && <span className={label.figure}>{sitting.length} saves</span>}
          </span>
        )}
        <span className={styles.byline}>
          {summary}
          {isPart && (
            <span className={label.figure}>{new Date(created_at).toLocaleTimeString()}</span>
          )}
        </span>
        {!isPart && <span className="muted">{formatTime(created_at)}</span>}
      </button>
    </li>
  );
}
