import { Fragment } from "react";

import type { Promotion } from "../../api/types";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Table } from "../../ui/Page";

type Plan = Pick<Promotion, "snapshot_number" | "threshold" | "validation" | "caveats"> &
  Partial<Pick<Promotion, "test">>;

/** Rounded down, so that 99.6% never reads as all. */
export function percent(share: number): string {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

type Detected = NonNullable<Promotion["validation"]>;

/** What the threshold was chosen for, if it was measured. */
export function describeAim(promotion: Promotion): string | undefined {
  const { detection_rate, false_calls_per_metre, false_calls_per_film } = promotion;
  if (detection_rate !== null) return `a detection rate of ${percent(detection_rate)}`;
  const calls = false_calls_per_metre ?? false_calls_per_film;
  if (calls === null) return undefined;
  const unit = false_calls_per_metre === null ? "film" : "metre";
  return `at most ${calls} false call${calls === 1 ? "" : "s"} per ${unit}`;
}

function OnSoundFilms({ splits }: { splits: [string, Detected][] }) {
  if (splits.some(([, { sound_films }]) => sound_films === null)) return null;
  const sound = splits.filter(([, { sound_films }]) => sound_films);
  if (sound.length === 0) {
    const films = splits.map(([name]) => name.toLowerCase()).join(" or ");
    return <p>No {films} film is sound, so it isn't known how quiet it is on a good weld.</p>;
  }
  return (
    <p>
      {sound.map(([name, { sound_films, sound_calls, most_sound_calls }]) => (
        <Fragment key={name}>
          It makes <strong>{plural(sound_calls ?? 0, "call")}</strong> on{" "}
          {plural(sound_films ?? 0, `sound ${name.toLowerCase()} film`)}
          {sound_films !== 1 && sound_calls !== 0 && `, and at most ${most_sound_calls} on one`}
          .{" "}
        </Fragment>
      ))}
    </p>
  );
}

/** What a model finds at its threshold, and how far that can be trusted. */
export function Figures({ plan }: { plan: Plan }) {
  const rows = Object.entries({ Validation: plan.validation, Test: plan.test }).filter(
    (row): row is [string, Detected] => Boolean(row[1]?.films),
  );
  const caveats = plan.caveats.length > 0 && (
    <Notice tone="warning">{plan.caveats.join(" ")}</Notice>
  );
  if (!plan.validation) return caveats;
  const isPerMetre = rows.every(([, row]) => row.metres);
  const falseCalls = `False calls per ${isPerMetre ? "metre" : "film"}`;
  return (
    <>
      <OnSoundFilms splits={rows} />
      <Table label="At the threshold">
        <thead>
          <tr>
            <th scope="col">
              Snapshot {plan.snapshot_number}, at a score of {plan.threshold}
            </th>
            {["Defects found", "Lower 95% bound", falseCalls].map((heading) => (
              <th key={heading} scope="col" style={{ textAlign: "right" }}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, row]) => (
            <tr key={name}>
              <th scope="row">{name} films</th>
              <td className="number">
                {formatCount(row.hits)} of {formatCount(row.defects)}
                {row.defects > 0 && ` (${percent(row.hits / row.defects)})`}
              </td>
              <td className="number">{percent(row.least_rate)}</td>
              <td className="number">
                {(row.false_calls / ((isPerMetre && row.metres) || row.films)).toFixed(1)}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {caveats}
    </>
  );
}
