import { useQuery } from "@tanstack/react-query";

import { originsQuery } from "../../api/review";
import type { Schemas } from "../../api/types";
import { formatTime } from "../../ui/format";
import styles from "../../features/labelling/Label.module.css";

function describeOrigin({ kind, author, proposer, score, adjusted }: Schemas["Origin"]): string {
  const accepted = `at ${score?.toFixed(2)}, accepted${adjusted ? " and adjusted" : ""}`;
  const made = {
    drawn: "Drawn",
    imported: "Imported",
    simulated: "Simulated",
    second_reading: "From the second reading, settled",
    candidate: `Proposed without a model ${accepted}`,
    model: `Proposed by ${proposer} ${accepted}`,
    script: `Posted by the script ${proposer} ${accepted}`,
  }[kind];
  return author ? `${made} by ${author}` : made;
}

/** Where a label came from, once it is saved. */
export function Origin({ filmId, boxId }: { filmId: number; boxId: string }) {
  const origin = useQuery(originsQuery(filmId)).data?.find(({ id }) => id === boxId);
  return (
    origin && (
      <p className={styles.origin} title={formatTime(origin.created_at)}>
        {describeOrigin(origin)}
      </p>
    )
  );
}
