import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import {
  type CaseFilter,
  type Evaluation,
  evaluationQuery,
  useOutcomes,
} from "../../api/evaluations";
import { useProject } from "../../api/project";
import { Chart } from "../../charts/Chart";
import { lineStyle } from "../../charts/lineStyle";
import { formatCount, plural } from "../../ui/format";
import { Panel } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { reviewUrl } from "./address";
import { Confusion } from "./Confusion";
import styles from "./Errors.module.css";
import { Rates } from "./Rates";
import { type Threshold, ThresholdSlider, useThreshold } from "./Threshold";
import { formatShare, RULES } from "./words";

export type UrlOf = (filter: CaseFilter) => string;

/** An evaluation at a threshold. Every figure opens the cases that it counts. */
export function Figures({ id }: { id: number }) {
  const query = useQuery(evaluationQuery(id));
  return <Loaded query={query}>{(data) => <Panels key={id} evaluation={data} />}</Loaded>;
}

function Panels({ evaluation }: { evaluation: Evaluation }) {
  const project = useProject();
  const threshold = useThreshold(evaluation.usual_threshold);
  const query = useOutcomes(evaluation.id, threshold.settled);
  const urlAt =
    (at: number): UrlOf =>
    (filter) =>
      reviewUrl(project.id, evaluation.id, { ...filter, threshold: at });
  return (
    <>
      <TradeOff {...{ evaluation, threshold }} urlOf={urlAt(threshold.shown)} />
      <Loaded query={query}>
        {(outcomes) => (
          <>
            <Confusion {...{ evaluation, outcomes }} urlOf={urlAt(outcomes.threshold)} />
            <Rates {...{ evaluation, outcomes }} urlOf={urlAt(outcomes.threshold)} />
          </>
        )}
      </Loaded>
    </>
  );
}

interface TradeOffProps {
  evaluation: Evaluation;
  threshold: Threshold;
  urlOf: UrlOf;
}

function TradeOff({ evaluation, threshold, urlOf }: TradeOffProps) {
  const points = evaluation.operating_points.toReversed();
  const gaps = points.map((point) => Math.abs(point.threshold - threshold.shown));
  const marked = gaps.indexOf(Math.min(...gaps));
  const point = points[marked]!;
  const { hits, misses, false_calls_per_metre: perMetre } = point;
  const defects = hits + misses;
  const tile = (kind: CaseFilter["kind"], title: string, count: number, note: string) => (
    <Link to={urlOf({ rule: "lenient", kind })} className={styles.figure}>
      <span className="muted">{title}</span> <strong>{formatCount(count)}</strong>{" "}
      <span className="muted small">{note}</span>
    </Link>
  );
  const share = (count: number) => `${formatShare(count, defects)} of ${plural(defects, "defect")}`;
  const rates = [`${point.false_calls_per_film.toFixed(2)} per film`];
  if (perMetre !== null) rates.push(`${perMetre.toFixed(1)} per metre`);
  return (
    <Panel title="Misses against false calls" summary={RULES.lenient}>
      <div className={styles.halves}>
        <div className="stack">
          <ThresholdSlider threshold={threshold} />
          <div className={styles.figures}>
            {tile("hit", "Hits", hits, share(hits))}
            {tile("miss", "Misses", misses, share(misses))}
            {tile("false_call", "False calls", point.false_calls, rates.join("\n"))}
          </div>
          <p className="muted small">
            The threshold starts at the best balance on validation films, or at 0.25 if they give
            none. One that you tune on the films shown here flatters the model.{" "}
            {perMetre === null && "False calls per metre need a scale on every film."}
          </p>
        </div>
        {defects > 0 && (
          <Chart
            title="At every threshold"
            note="Click a point to move there."
            scale="wide"
            xLabel="False calls per film"
            yLabel="Share missed"
            x={points.map((each) => each.false_calls_per_film)}
            lines={[
              {
                label: "Share missed",
                style: lineStyle(0),
                values: points.map((each) => each.misses / defects),
              },
            ]}
            marked={marked}
            onPick={(index) => threshold.set(points[index]!.threshold)}
          />
        )}
      </div>
    </Panel>
  );
}
