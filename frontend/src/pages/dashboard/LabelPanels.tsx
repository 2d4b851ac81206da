import { Link } from "react-router";

import { useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { classColour } from "../../ui/classColour";
import { ClassName } from "../../ui/ClassName";
import { CountLink } from "../../ui/CountLink";
import { describeRange, formatCount } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { queryString } from "../../ui/query";
import styles from "./Dashboard.module.css";

type Props = { dashboard: Schemas["Dashboard"] };

const COLUMN_HEIGHT_PX = 72;

function useClassRows({ classes: counts }: Props["dashboard"]) {
  return useProject().classes.flatMap(({ id, index, name }) =>
    counts.filter(({ class_id }) => class_id === id).map((row) => ({ ...row, index, name })),
  );
}

export function ClassCounts({ dashboard }: Props) {
  const rows = useClassRows(dashboard);
  const most = Math.max(1, ...rows.map(({ labels }) => labels));
  return (
    <Panel title="Labels by class">
      <Table label="Labels by class">
        <thead>
          <tr>
            <th scope="col" colSpan={2}>
              Class
            </th>
            {["Labels", "On films", "Uncertain"].map((title) => (
              <th key={title} scope="col" className="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ class_id, index, name, labels, films, uncertain }) => (
            <tr key={class_id}>
              <th scope="row">
                <ClassName index={index} name={name} />
              </th>
              <td style={{ width: "50%" }}>
                <div
                  className={styles.share}
                  style={{ width: `${(100 * labels) / most}%`, background: classColour(index) }}
                />
              </td>
              <td className="number">
                <CountLink
                  count={labels}
                  to={`../labels${queryString({ class_id })}`}
                  what={`labels of ${name}`}
                />
              </td>
              <td className="number">
                <CountLink
                  count={films}
                  to={`..${queryString({ class_id })}`}
                  what={`films with ${name}`}
                />
              </td>
              <td className="number">
                <CountLink
                  count={uncertain}
                  to={`../labels${queryString({ class_id, uncertain: true })}`}
                  what={`uncertain labels of ${name}`}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

export function DefectSizes({ dashboard }: Props) {
  const { size_steps: steps, size_unit } = dashboard;
  const rows = useClassRows(dashboard).filter(({ labels }) => labels > 0);
  if (rows.length === 0) return null;
  const ranges = steps.map((from, step) => `${describeRange(from, steps[step + 1])} ${size_unit}`);
  const why = size_unit === "px" ? " It is in mm once every labelled film has a scale." : "";
  const where = dashboard.sizes_at_detector
    ? ", at the detector where magnification is unknown"
    : "";
  return (
    <Panel title="Defect sizes" summary={`The longer side of each box${where}.${why}`}>
      <Table label="Defect sizes" className={styles.sizes}>
        <thead>
          <tr>
            <th scope="col">Class</th>
            {ranges.map((range) => (
              <th key={range} scope="col">
                {range}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ class_id, index, name, sizes }) => (
            <tr key={class_id}>
              <th scope="row">
                <ClassName index={index} name={name} />
              </th>
              {sizes.map((count, step) => {
                const range = { size_from: steps[step], size_below: steps[step + 1], size_unit };
                const height = (COLUMN_HEIGHT_PX * count) / Math.max(...sizes);
                return (
                  <td key={step}>
                    {count === 0 ? (
                      <span className="muted">0</span>
                    ) : (
                      <Link
                        to={`../labels${queryString({ class_id, ...range })}`}
                        aria-label={`${formatCount(count)} of ${name}, ${ranges[step]}`}
                      >
                        {formatCount(count)}
                        <span style={{ height, background: classColour(index) }} />
                      </Link>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
