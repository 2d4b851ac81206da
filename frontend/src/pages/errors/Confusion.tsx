import { Link } from "react-router";

import { formatCount } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { BACKGROUND } from "./address";
import styles from "./Errors.module.css";
import type { UrlOf } from "./Figures";
import type { Evaluation, Outcomes } from "./queries";
import { describeCell, RULES } from "./words";

export interface FigureProps {
  evaluation: Evaluation;
  outcomes: Outcomes;
  urlOf: UrlOf;
}

const DEEPEST_TINT_PERCENT = 36;

export function Confusion({ evaluation, outcomes: { confusion, threshold }, urlOf }: FigureProps) {
  const names = evaluation.class_names;
  const countOf = (truth: number, predicted: number) => confusion.at(truth)?.at(predicted) ?? 0;
  const all = [...names.keys(), BACKGROUND];
  const shown = all.filter(
    (own) => own === BACKGROUND || all.some((other) => countOf(own, other) + countOf(other, own)),
  );
  const most = Math.max(...confusion.flat());
  const cell = (truth: number, predicted: number) => {
    const count = countOf(truth, predicted);
    if (truth === BACKGROUND && predicted === BACKGROUND) return null;
    if (count === 0) return <span className="muted">0</span>;
    const colour = `var(--colour-${truth === predicted ? "good" : "danger"})`;
    const tint = DEEPEST_TINT_PERCENT * (0.25 + 0.75 * Math.sqrt(count / most));
    return (
      <Link
        to={urlOf({ truth, predicted })}
        aria-label={`${formatCount(count)} ${describeCell(names, truth, predicted)}`}
        style={{ background: `color-mix(in srgb, ${colour} ${tint}%, var(--colour-surface))` }}
      >
        {formatCount(count)}
      </Link>
    );
  };
  return (
    <Panel title="Confusion" summary={`${RULES.strict} At score ≥ ${threshold.toFixed(2)}.`}>
      <Table label="Confusion" className={styles.confusion}>
        <thead>
          <tr>
            <th scope="col">Labelled ↓ · Called →</th>
            {shown.map((predicted) => (
              <th key={predicted} scope="col">
                {names[predicted] ?? "Background (missed)"}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((truth) => (
            <tr key={truth}>
              <th scope="row">{names[truth] ?? "Background (false call)"}</th>
              {shown.map((predicted) => (
                <td key={predicted}>{cell(truth, predicted)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
