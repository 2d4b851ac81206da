import { expect, test } from "vitest";

import { columnsOf, meanCurve, type RowScores, sortBy } from "./ranking";

test("rows without a score come last in both directions", () => {
  const scores = [0.2, null, 0, 0.7];
  expect(sortBy(scores, (score) => score, false)).toEqual([0.7, 0.2, 0, null]);
  expect(sortBy(scores, (score) => score, true)).toEqual([0, 0.2, 0.7, null]);
});

const PORE = { name: "pore", polarity: "black" as const, merges: [] };
const SPATTER = { name: "spatter", polarity: "white" as const, merges: [] };
const FIGURE = { value: 0.5, low: 0.4, high: 0.6, labels: 9, welds: 4 };
const seed = (ap: number) => ({
  seed: 0,
  run: 1,
  evaluation: 1,
  scores: {
    map50: ap,
    map50_95: ap / 2,
    classes: {
      pore: {
        labels: 9,
        detections: 5,
        ap50: ap,
        ap50_95: ap / 2,
        ap50_all_points: ap,
        precision_curve: [1, ap],
      },
    },
  },
});
const SCORES: RowScores = {
  calls: null,
  map50: FIGURE,
  map50_95: 0.25,
  classes: { pore: FIGURE },
  roll_up: { black: FIGURE, white: FIGURE },
  seeds: [seed(0.25), seed(0.75)],
};

test("colours are rolled up only where that says more than the classes", () => {
  const titles = (...classes: Parameters<typeof columnsOf>[0]) =>
    columnsOf(classes, "50").map(({ title }) => title);
  expect(titles(PORE, SPATTER)).toEqual(["mAP", "pore", "spatter"]);
  expect(titles(PORE, { ...PORE, name: "slag" }).slice(3)).toEqual(["All black", "All white"]);
});

test("AP50–95 is the mean over seeds, and never borrows AP50's interval", () => {
  const figure = columnsOf([PORE], "50_95")[1]?.figureIn(SCORES);
  expect(figure).toEqual({ ...FIGURE, value: 0.25, low: null, high: null });
});

test("a curve is the mean over seeds", () => {
  expect(meanCurve(SCORES, "pore")).toEqual([1, 0.5]);
  expect(meanCurve(SCORES, "crack")).toEqual([]);
});
