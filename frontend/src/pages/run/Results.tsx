import { useQuery } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";

import { evaluationQuery } from "../../api/evaluations";
import type { Run } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { formatScore } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import { useUrlState } from "../../ui/useUrlState";
import { reviewUrl } from "../../features/cases/address";
import { Figures } from "../../features/cases/Figures";
import { PrecisionRecall } from "../../features/cases/PrecisionRecall";
import { FILMS, splitOptions } from "../../features/cases/words";
import type { Drawn } from "./overlay";
import styles from "./Run.module.css";

interface ResultsProps {
  run: Run;
  snapshotNumber: number;
  drawn: Drawn[];
}

/** `run` is the first of `drawn`, and has been scored. */
export function Results({ run, snapshotNumber, drawn }: ResultsProps) {
  const { params, update } = useUrlState();
  const options = splitOptions(run.evaluations);
  const [split] = options.find(([each]) => each === params.get("split")) ?? options[0]!;
  const id = run.evaluations[split]!;
  const names = useQuery(evaluationQuery(id)).data?.class_names;
  const models = drawn.flatMap(({ run, ...line }) => {
    const [evaluation, scores] = [run.evaluations[split], run.scores?.[split]];
    return evaluation && scores ? [{ ...line, evaluation, scores }] : [];
  });
  const threshold = params.get("threshold") ?? undefined;
  return (
    <>
      <div className={`row ${styles.results}`}>
        <h2>
          {FILMS[split]} films: mAP50 {formatScore(run.scores?.[split]?.map50)}
        </h2>
        <p className="muted">
          On snapshot {snapshotNumber}.{" "}
          {split === "held_out" && "All folds pooled: each film by the run that never saw it."}
          {split === "train" && "The model learned from these, so they flatter it."}
        </p>
        <div className="row push-right">
          {options.length > 1 && (
            <Segmented
              label="Films"
              value={split}
              options={options}
              onChange={(split) => update({ split }, { replace: true })}
            />
          )}
          <ButtonLink variant="primary" to={reviewUrl(run.project, id, { threshold })}>
            <ScanSearch /> Review errors
          </ButtonLink>
        </div>
      </div>
      {names && <PrecisionRecall names={names} models={models} />}
      <Figures id={id} />
    </>
  );
}
