import type { Schemas, Snapshot } from "../../api/types";
import { SPLIT_NAMES } from "../../ui/format";
import { type Query, queryString } from "../../ui/query";

export type Row = Schemas["Row"];
export type RowScores = Schemas["RowScores"];
export type Figure = Schemas["Figure"];
export type Films = keyof Row["scores"];
export type Metric = "50" | "50_95";

export const FILMS_NAMES: Record<Films, string> = { ...SPLIT_NAMES, held_out: "Held-out" };
const COLOURS = ["black", "white"] as const;

export interface Column {
  id: string;
  title: string;
  /** Picks the cases that the figure is made of. */
  cases: Query;
  opensGroup: boolean;
  figureIn: (scores: RowScores) => Figure | undefined;
}

export function mean(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => value != null);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : null;
}

/** mAP, each class, then each colour. Only AP50 has intervals and a roll-up. */
export function columnsOf(classes: Snapshot["classes"], metric: Metric): Column[] {
  const inMetric = (figure: Figure | undefined, stricter: number | null) =>
    figure && metric === "50_95" ? { ...figure, value: stricter, low: null, high: null } : figure;
  const overall: Column = {
    id: "map",
    title: "mAP",
    cases: {},
    opensGroup: true,
    figureIn: (scores) => inMetric(scores.map50, scores.map50_95),
  };
  const byClass = classes.map(({ name }, classIndex): Column => ({
    id: `class:${name}`,
    title: name,
    cases: { class_index: classIndex },
    opensGroup: classIndex === 0,
    figureIn: (scores) =>
      inMetric(
        scores.classes[name],
        mean(scores.seeds.map((seed) => seed.scores.classes[name]?.ap50_95)),
      ),
  }));
  const byColour = COLOURS.map((colour, index): Column => ({
    id: colour,
    title: `All ${colour}`,
    cases: { polarity: colour },
    opensGroup: index === 0,
    figureIn: (scores) => scores.roll_up[colour],
  }));
  // With one class of each colour, the roll-up would repeat the classes.
  const rollsUp = COLOURS.some(
    (colour) => classes.filter(({ polarity }) => polarity === colour).length > 1,
  );
  return [overall, ...byClass, ...(rollsUp && metric === "50" ? byColour : [])];
}

/** Sorts by a value, keeping ties in order. What has no value comes last either way. */
export function sortBy<Item>(
  items: Item[],
  valueOf: (item: Item) => number | string | null,
  isAscending: boolean,
): Item[] {
  return items.toSorted((first, second) => {
    const [a, b] = [valueOf(first), valueOf(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (a < b ? -1 : Number(a > b)) * (isAscending ? 1 : -1);
  });
}

/** A row's cases are those of its first seed. */
export function evaluationOf(row: Row, films: Films): number | undefined {
  return row.scores[films]?.seeds[0]?.evaluation;
}

export function casesUrl(row: Row, films: Films, query: Query): string {
  return `../evaluations/${evaluationOf(row, films)}${queryString(query)}`;
}

export function meanCurve(scores: RowScores, className: string): (number | null)[] {
  const curves = scores.seeds.map((seed) => seed.scores.classes[className]?.precision_curve ?? []);
  return (curves[0] ?? []).map((_, step) => mean(curves.map((curve) => curve[step])));
}
