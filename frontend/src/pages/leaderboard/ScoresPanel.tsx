import { ArrowDown, ArrowUp } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";

import type { Snapshot } from "../../api/types";
import { LineSwatch } from "../../charts/LineSwatch";
import { formatScore, plural, SPLIT_NAMES } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { Segmented } from "../../ui/Segmented";
import { useUrlState } from "../../ui/useUrlState";
import styles from "./Leaderboard.module.css";
import {
  type Column,
  columnId,
  type Entry,
  leadingScore,
  type Metric,
  type Run,
  scoreOf,
  sortBy,
  TEST_FIRST,
} from "./ranking";

const METRICS = [
  ["50", "AP50"],
  ["50_95", "AP50–95"],
] as const;
const BY_RECIPE = "recipe";

function useSort() {
  const { params, update } = useUrlState();
  const sort = params.get("sort") ?? "val";
  const isAscending = params.get("order") === "up";
  const toggle = (id: string) => {
    const up = id === sort ? !isAscending : id === BY_RECIPE;
    update({ sort: id, order: up ? "up" : null }, { replace: true });
  };
  return { sort, isAscending, toggle };
}

interface ScoresPanelProps {
  snapshot: Snapshot;
  entries: Entry[];
  onDraw: (runId: number, isDrawn: boolean) => void;
}

export function ScoresPanel({ snapshot, entries, onDraw }: ScoresPanelProps) {
  const { params, update } = useUrlState();
  const { sort, isAscending } = useSort();
  const metric: Metric = params.get("metric") === "50_95" ? "50_95" : "50";
  const names = snapshot.classes.map(({ name }) => name);
  const columns = TEST_FIRST.flatMap((split) =>
    [null, ...names].map((className): Column => ({ split, className })),
  );
  const sortColumn = columns.find((column) => columnId(column) === sort);
  const sortValue = (run: Run) => (sortColumn ? scoreOf(run, sortColumn, metric) : run.recipe);
  const leaders = columns.map((column) =>
    leadingScore(entries.map(({ run }) => scoreOf(run, column, metric))),
  );
  const labelCount = ({ split, className }: Column) => {
    const { labels } = snapshot.splits[split];
    if (className === null) return labels.reduce((sum, count) => sum + count, 0);
    return labels[names.indexOf(className)] ?? 0;
  };

  return (
    <Panel
      title="Average precision"
      summary="From 0 to 1, higher is better. Choose a recipe by validation, and quote its test score."
      actions={
        <Segmented
          label="Metric"
          value={metric}
          options={METRICS}
          onChange={(next) => update({ metric: next }, { replace: true })}
        />
      }
    >
      <Table label="Leaderboard" className={styles.scores}>
        <thead>
          <tr>
            <SortHeading sortId={BY_RECIPE} rowSpan={2} className={styles.run}>
              Run
            </SortHeading>
            {TEST_FIRST.map((split) => (
              <th key={split} scope="colgroup" colSpan={names.length + 1} className={styles.group}>
                <strong>{SPLIT_NAMES[split]}</strong> {plural(snapshot.splits[split].films, "film")}
                , {plural(snapshot.splits[split].welds, "weld")}
              </th>
            ))}
          </tr>
          <tr>
            {columns.map((column) => (
              <SortHeading
                key={columnId(column)}
                sortId={columnId(column)}
                className={cellClass(column)}
                note={plural(labelCount(column), "label")}
              >
                {column.className ?? "mAP"}
              </SortHeading>
            ))}
          </tr>
        </thead>
        <tbody>
          {sortBy(entries, ({ run }) => sortValue(run), isAscending).map((entry) => (
            <tr key={entry.run.id}>
              <RunHeading entry={entry} onDraw={onDraw} />
              {columns.map((column, index) => {
                const score = scoreOf(entry.run, column, metric);
                const text = formatScore(score);
                return (
                  <td
                    key={index}
                    className={`${cellClass(column)} ${score === null ? "muted" : ""}`}
                  >
                    {text === leaders[index] ? <strong>{text}</strong> : text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
      <p className="muted small">
        Bold is the highest in its column. n/a means that those films hold no label of the class,
        which is then left out of the mAP. AP50 asks a box to overlap its label by half (IoU 0.5);
        AP50–95 averages over stricter overlaps.
      </p>
    </Panel>
  );
}

function cellClass(column: Column): string {
  return `number ${column.className === null ? styles.mean : ""}`;
}

type SortHeadingProps = ComponentProps<"th"> & { sortId: string; note?: string };

function SortHeading({ sortId, note, children, ...rest }: SortHeadingProps) {
  const { sort, isAscending, toggle } = useSort();
  const direction = isAscending ? "ascending" : "descending";
  return (
    <th scope="col" aria-sort={sort === sortId ? direction : undefined} {...rest}>
      <button type="button" className={styles.sort} onClick={() => toggle(sortId)}>
        {sort === sortId && (isAscending ? <ArrowUp /> : <ArrowDown />)}
        {children}
      </button>
      <div className={styles.note}>{note}</div>
    </th>
  );
}

function RunHeading({ entry, onDraw }: { entry: Entry; onDraw: ScoresPanelProps["onDraw"] }) {
  const { run, style, isDrawn } = entry;
  return (
    <th scope="row" className={styles.run}>
      <div className={styles.runName}>
        <label title="Draw its precision and recall curves">
          <input
            type="checkbox"
            aria-label={`Draw the curves of run ${run.id}`}
            checked={isDrawn}
            onChange={({ target }) => onDraw(run.id, target.checked)}
          />
          <LineSwatch style={style} />
        </label>
        <div>
          <Link to={`../runs/${run.id}`}>{run.recipe}</Link>
          <div className="muted small">
            {run.preset}
            {run.bead_crop && " · bead crop"} · seed {run.seed} · study {run.study}
          </div>
        </div>
      </div>
    </th>
  );
}
