import { Link } from "react-router";

import type { CaseFilter, Outcomes } from "../../api/evaluations";
import { Chart } from "../../charts/Chart";
import { lineStyle } from "../../charts/lineStyle";
import { CountLink } from "../../ui/CountLink";
import { Panel, Table } from "../../ui/Page";
import type { FigureProps } from "./Confusion";
import styles from "./Errors.module.css";
import type { UrlOf } from "./Figures";
import { formatShare, LEVEL_NAMES, sizeNames } from "./words";

export function Rates({ evaluation, outcomes, urlOf }: FigureProps) {
  const { by_size, by_level, curve, threshold } = outcomes;
  if (by_size.every(({ defects }) => defects === 0)) return null;
  const lenient: UrlOf = (filter) => urlOf({ rule: "lenient", ...filter });
  return (
    <Panel
      title="Detection rate against the labels"
      summary={`By the lenient rule, at score ≥ ${threshold.toFixed(2)}. A defect that nobody labelled is not counted, so this qualifies no procedure.`}
    >
      <div className={styles.halves}>
        <Bars
          title={evaluation.sizes_at_detector ? "Longer side, at the detector" : "Longer side"}
          names={sizeNames(evaluation)}
          rates={by_size}
          filterOf={(size_step) => ({ size_step })}
          urlOf={lenient}
        />
        <Bars
          title="Contrast"
          names={LEVEL_NAMES}
          rates={by_level}
          filterOf={(index) => ({ level: index + 1 })}
          urlOf={lenient}
        />
      </div>
      <RateCurve curve={curve} unit={evaluation.size_unit} />
    </Panel>
  );
}

interface BarsProps {
  title: string;
  names: string[];
  rates: Outcomes["by_size"];
  filterOf: (index: number) => CaseFilter;
  urlOf: UrlOf;
}

function Bars({ title, names, rates, filterOf, urlOf }: BarsProps) {
  const row = ({ hits, defects }: BarsProps["rates"][number], index: number) => {
    const [name, filter] = [names[index], filterOf(index)];
    const share = formatShare(hits, defects);
    const count = (kind: "hit" | "miss", count: number, what: string) => (
      <td className="number">
        <CountLink count={count} to={urlOf({ ...filter, kind })} what={`${what}, ${name}`} />
      </td>
    );
    return (
      <tr key={index}>
        <th scope="row">{name}</th>
        <td>
          <Link to={urlOf(filter)} className={styles.rate} aria-label={`${share} of ${name}`}>
            <span className={styles.bar}>
              <span style={{ width: `${(100 * hits) / defects}%` }} />
            </span>
            <span className="number">{share}</span>
          </Link>
        </td>
        {count("hit", hits, "hit")}
        {count("miss", defects - hits, "missed")}
      </tr>
    );
  };
  return (
    <Table label={`Detection rate by ${title.toLowerCase()}`} className={styles.rates}>
      <thead>
        <tr>
          <th scope="col">{title}</th>
          <th scope="col">Rate</th>
          <th scope="col" className="number">
            Hit
          </th>
          <th scope="col" className="number">
            Missed
          </th>
        </tr>
      </thead>
      <tbody>{rates.map((rate, index) => rate.defects > 0 && row(rate, index))}</tbody>
    </Table>
  );
}

function RateCurve({ curve, unit }: { curve: Outcomes["curve"]; unit: string }) {
  const size = (value: number) => `${Number(value.toPrecision(3))} ${unit}`;
  return (
    <div className={styles.halves}>
      {curve.sizes.length > 0 && (
        <Chart
          title="Fitted to size"
          scale="wide"
          xLabel={`Longer side in ${unit}`}
          yLabel="Detection rate"
          x={curve.sizes}
          lines={[
            { label: "Logistic fit", style: lineStyle(0), values: curve.rates },
            { label: "Lower 95% bound", style: lineStyle(1), values: curve.lower_rates },
          ]}
        />
      )}
      <div className="stack tight">
        {curve.a90 === null || curve.a90_95 === null ? (
          <p>
            <strong>No a90/95.</strong> {curve.refusal}
          </p>
        ) : (
          <p>
            <strong>a90/95 is {size(curve.a90_95)}.</strong> The fit itself reaches 90% at{" "}
            {size(curve.a90)}.
          </p>
        )}
        <p className="muted small">
          a90/95 is the size from which 90% of labelled defects are hit, with 95% confidence.
        </p>
      </div>
    </div>
  );
}
