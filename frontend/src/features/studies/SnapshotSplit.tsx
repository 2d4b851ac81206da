import { Link } from "react-router";

import type { Snapshot } from "../../api/types";
import { ClassName } from "../../ui/ClassName";
import { formatCount, SPLIT_NAMES, SPLITS } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Table } from "../../ui/Page";

export function SnapshotSplit({ snapshot }: { snapshot: Snapshot }) {
  const cells = (count: (split: Snapshot["splits"]["test"]) => number | undefined) =>
    SPLITS.map((split) => (
      <td key={split} className="number">
        {formatCount(count(snapshot.splits[split]) ?? 0)}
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
        {snapshot.classes.map(({ name }, index) => (
          <tr key={name}>
            <th scope="row">
              <ClassName index={index} name={name} /> <span className="muted">labels</span>
            </th>
            {cells((split) => split.labels[index])}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function SnapshotWarnings({ snapshot }: { snapshot: Snapshot }) {
  if (snapshot.warnings.length === 0) return null;
  return (
    <Notice tone={snapshot.leaks ? "danger" : "warning"}>
      {snapshot.warnings.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
    </Notice>
  );
}

const WELDS_PAGE = "Welds page";

function Warning({ text }: { text: string }) {
  const [before, after] = text.split(WELDS_PAGE, 2);
  return (
    <p>
      {before}
      {after !== undefined && <Link to="../welds">{WELDS_PAGE}</Link>}
      {after}
    </p>
  );
}
