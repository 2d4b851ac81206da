import { Link } from "react-router";

import type { Snapshot } from "../../api/types";
import { ClassName } from "../../ui/ClassName";
import { formatCount, plural, SPLIT_NAMES, SPLITS } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Table } from "../../ui/Page";
import { mergedClasses } from "./merging";

type Splits = Snapshot["splits"];

export function SnapshotSplit({ snapshot }: { snapshot: Snapshot }) {
  const cells = (count: (summary: Splits["test"], split: keyof Splits) => number | undefined) =>
    SPLITS.map((split) => (
      <td key={split} className="number">
        {formatCount(count(snapshot.splits[split], split) ?? 0)}
      </td>
    ));
  return (
    <Table label={`The split of snapshot ${snapshot.number}`}>
      <thead>
        <tr>
          <td />
          {SPLITS.map((split) => (
            <th key={split} scope="col" className="number">
              {SPLIT_NAMES[split]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Welds</th>
          {cells((split) => split.welds)}
        </tr>
        <tr>
          <th scope="row">Films</th>
          {cells((split) => split.films)}
        </tr>
        {SPLITS.some((split) => snapshot.left_out[split]) && (
          <tr>
            <th scope="row">
              Flagged films <span className="muted">left out</span>
            </th>
            {cells((_, split) => snapshot.left_out[split])}
          </tr>
        )}
        {snapshot.classes.map(({ name, merges }, index) => (
          <tr key={name}>
            <th scope="row">
              <ClassName index={index} name={name} /> <span className="muted">labels</span>
              {merges.length > 0 && <div className="muted small">{merges.join(" + ")}</div>}
            </th>
            {cells((split) => split.labels[index])}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function MergedClasses({ snapshot }: { snapshot: Snapshot }) {
  const merged = mergedClasses(snapshot).map(
    ({ name, merges }) => `${name} (${merges.join(", ")})`,
  );
  if (merged.length === 0) return null;
  return (
    <Notice>
      Merged classes: {merged.join("; ")}. These scores can't be compared with those of other
      classes.
    </Notice>
  );
}

export function SnapshotWarnings({ snapshot }: { snapshot: Snapshot }) {
  if (snapshot.warnings.length === 0 && snapshot.flagged_since === 0) return null;
  return (
    <Notice tone={snapshot.leaks ? "danger" : "warning"}>
      {snapshot.warnings.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {snapshot.flagged_since > 0 && (
        <Warning
          text={`This snapshot keeps ${plural(snapshot.flagged_since, "film")} that someone later flagged ${FLAG}. New snapshots leave flagged films out.`}
        />
      )}
    </Notice>
  );
}

const FLAG = "“not for training”";
const LINKS = [
  ["Welds page", "../welds"],
  [FLAG, "..?not_for_training=true"],
] as const;

function Warning({ text }: { text: string }) {
  const [words, address] = LINKS.find(([words]) => text.includes(words)) ?? LINKS[0];
  const [before, after] = text.split(words, 2);
  return (
    <p>
      {before}
      {after !== undefined && <Link to={address}>{words}</Link>}
      {after}
    </p>
  );
}
