import { Panel } from "../../ui/Page";
import { UrlSelect } from "../../ui/UrlSelect";
import { useUrlState } from "../../ui/useUrlState";
import styles from "./Classic.module.css";
import { type Cell, correlationOf, type Grid, REGULARISERS } from "./words";

const DEEPEST_TINT_PERCENT = 45;

/** A map for each regulariser, of PCA's share against hidden units. They share one colour scale. */
export function CorrelationMaps({ grid, names }: { grid: Grid; names: string[] }) {
  const { params } = useUrlState();
  const chosen = grid.cells[grid.chosen]!;
  const options = [...names.entries()].filter(([index]) => chosen.correlations[index] !== null);
  const [output] = options.find(([index]) => `${index}` === params.get("output")) ?? [names.length];
  const valueOf = (cell: Cell) => correlationOf(cell, output) ?? 0;
  const values = grid.cells.map(valueOf);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const units = [...new Set(grid.cells.map((cell) => cell.units))];
  const rows = grid.cells.filter(
    (cell) => cell.regulariser === chosen.regulariser && cell.units === chosen.units,
  );

  const tile = (cell: Cell) => {
    const tint = (DEEPEST_TINT_PERCENT * (valueOf(cell) - low)) / (high - low || 1);
    const background = `color-mix(in srgb, var(--colour-accent) ${tint}%, var(--colour-ground))`;
    return (
      <td key={cell.units} aria-current={cell === chosen} style={{ background }}>
        {valueOf(cell).toFixed(2)}
      </td>
    );
  };
  return (
    <Panel
      title="Correlation"
      summary="Between output and target, over the validation films' candidates. Rows: variance kept (inputs). Columns: hidden units. The framed setting has the best mean, and was chosen."
      actions={<UrlSelect label="Output" name="output" unset="Mean of all" options={options} />}
    >
      <div className={styles.maps}>
        {REGULARISERS.map(([regulariser, title]) => (
          <table key={regulariser} className={styles.map}>
            <caption>{title}</caption>
            <thead>
              <tr>
                <td />
                {units.map((count) => (
                  <th key={count} scope="col">
                    {count}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ percent, inputs }) => (
                <tr key={percent}>
                  <th scope="row">
                    {percent}% ({inputs})
                  </th>
                  {grid.cells
                    .filter((cell) => cell.regulariser === regulariser && cell.percent === percent)
                    .map(tile)}
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </Panel>
  );
}
