import type { Run as WholeRun, Schemas, Split } from "../../api/types";
import type { LineStyle } from "../../charts/lineStyle";
import { formatScore } from "../../ui/format";

export type Run = Pick<
  WholeRun,
  "id" | "study" | "recipe" | "preset" | "bead_crop" | "seed" | "scores"
>;

export function runsIn({ study, recipe, preset, bead_crop, scores }: Schemas["Row"]): Run[] {
  return (scores.test?.seeds ?? []).map(({ run: id, seed }) => {
    const on = (split: Split) => scores[split]?.seeds.find(({ run }) => run === id)?.scores;
    const own = { train: on("train"), val: on("val"), test: on("test") };
    return { id, study, recipe, preset, bead_crop, seed, scores: own };
  });
}

/** A run on the leaderboard, with the line that stands for it in the charts. */
export interface Entry {
  run: Run;
  style: LineStyle;
  isDrawn: boolean;
}

export const TEST_FIRST: Split[] = ["test", "val", "train"];

export type Metric = "50" | "50_95";

/** A column of scores: one class's AP, or the mean over classes when `className` is null. */
export interface Column {
  split: Split;
  className: string | null;
}

export function columnId({ split, className }: Column): string {
  return className === null ? split : `${split}:${className}`;
}

export function scoreOf(run: Pick<Run, "scores">, column: Column, metric: Metric): number | null {
  const scores = run.scores?.[column.split];
  if (column.className === null) return scores?.[`map${metric}`] ?? null;
  return scores?.classes[column.className]?.[`ap${metric}`] ?? null;
}

/** Sorts by a value, keeping ties in order. What has no value comes last either way. */
export function sortBy<Row>(
  rows: Row[],
  valueOf: (row: Row) => number | string | null,
  isAscending: boolean,
): Row[] {
  return rows.toSorted((first, second) => {
    const [a, b] = [valueOf(first), valueOf(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (a < b ? -1 : Number(a > b)) * (isAscending ? 1 : -1);
  });
}

/** The highest score of a column, as it is shown. None leads when all look the same. */
export function leadingScore(scores: (number | null)[]): string | null {
  const known = scores.filter((score) => score !== null);
  return new Set(known.map(formatScore)).size > 1 ? formatScore(Math.max(...known)) : null;
}

/** Whether every recipe and preset has been trained with more than one seed. */
export function hasRepeats(runs: Pick<Run, "recipe" | "preset" | "seed">[]): boolean {
  return runs.every((run) =>
    runs.some(
      (other) =>
        other.recipe === run.recipe && other.preset === run.preset && other.seed !== run.seed,
    ),
  );
}
