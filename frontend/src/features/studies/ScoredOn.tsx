import type { StudyDetail } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { useUrlState } from "../../ui/useUrlState";
import { useAskedSnapshot } from "./address";

/** The snapshot whose scores a page shows: the one in the address, or the study's own. */
export function useScoredOn(study: StudyDetail) {
  const asked = useAskedSnapshot();
  const own = { id: study.snapshot, number: study.snapshot_number };
  return study.snapshots.find(({ id }) => id === asked) ?? own;
}

/** Says which scores these are, and leads to the others, once a study has been rescored. */
export function ScoredOnNotice({ study }: { study: StudyDetail }) {
  const { update } = useUrlState();
  const shown = useScoredOn(study);
  if (study.snapshots.length < 2) return null;
  const choice = (
    <select
      aria-label="Snapshot of the scores"
      value={shown.id}
      onChange={({ target }) => update({ snapshot: target.value, threshold: null })}
    >
      {study.snapshots.map(({ id, number }) => (
        <option key={id} value={id}>
          Snapshot {number}
        </option>
      ))}
    </select>
  );
  return (
    <Notice action={choice}>
      {shown.id === study.snapshot
        ? `These scores are on snapshot ${shown.number}, which the study trained on. It has been rescored since.`
        : `These scores are on snapshot ${shown.number}. The study trained on snapshot ${study.snapshot_number}.`}
    </Notice>
  );
}
