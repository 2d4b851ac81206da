import type { Promotion } from "../../api/types";
import { formatCount } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Table } from "../../ui/Page";

type Plan = Pick<Promotion, "snapshot_number" | "threshold" | "validation" | "caveats"> &
  Partial<Pick<Promotion, "test">>;

/** Rounded down, so that 99.6% never reads as all. */
export function percent(share: number): string {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

/** What a model finds at its threshold, and how far that can be trusted. */
export function Figures({ plan }: { plan: Plan }) {
  const rows = Object.entries({ Validation: plan.validation, Test: plan.test });
  const caveats = plan.caveats.length > 0 && (
    <Notice tone="warning">{plan.caveats.join(" ")}</Notice>
  );
  if (!plan.validation) return caveats;
  return (
    <>
      <Table label="At the threshold">
        <thead>
          <tr>
            <th scope="col">
              Snapshot {plan.snapshot_number}, at a score of {plan.threshold}
            </th>
            {["Defects found", "Lower 95% bound", "False calls a film"].map((heading) => (
              <th key={heading} scope="col" style={{ textAlign: "right" }}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(
            ([name, row]) =>
              row &&
              row.films > 0 && (
                <tr key={name}>
                  <th scope="row">{name} films</th>
                  <td className="number">
                    {formatCount(row.hits)} of {formatCount(row.defects)}
                    {row.defects > 0 && ` (${percent(row.hits / row.defects)})`}
                  </td>
                  <td className="number">{percent(row.least_rate)}</td>
                  <td className="number">{(row.false_calls / row.films).toFixed(1)}</td>
                </tr>
              ),
          )}
        </tbody>
      </Table>
      {caveats}
    </>
  );
}
