import { expect, test } from "vitest";

import { hasRepeats, leadingScore, scoreOf, sortBy } from "./ranking";

test("runs without a score come last in both directions", () => {
  const scores = [0.2, null, 0, 0.7];
  expect(sortBy(scores, (score) => score, false)).toEqual([0.7, 0.2, 0, null]);
  expect(sortBy(scores, (score) => score, true)).toEqual([0, 0.2, 0.7, null]);
});

test("a column reads its own split, class and metric", () => {
  const scored = (ap50: number) => ({
    map50: ap50 / 2,
    map50_95: ap50 / 8,
    classes: {
      pore: {
        labels: 3,
        detections: 5,
        ap50,
        ap50_95: ap50 / 4,
        ap50_all_points: ap50,
        precision_curve: null,
      },
    },
  });
  const run = { scores: { train: scored(1), val: scored(0.8), test: scored(0.4) } };
  expect(scoreOf(run, { split: "test", className: "pore" }, "50")).toBe(0.4);
  expect(scoreOf(run, { split: "val", className: "pore" }, "50_95")).toBe(0.2);
  expect(scoreOf(run, { split: "train", className: null }, "50")).toBe(0.5);
  expect(scoreOf(run, { split: "test", className: "crack" }, "50")).toBeNull();
});

test("no score leads when all look equal or there is only one", () => {
  expect(leadingScore([0.1, 0.3, null])).toBe("0.300");
  expect(leadingScore([0, 0.0004])).toBeNull();
  expect(leadingScore([0.5, null])).toBeNull();
});

test("the same seed twice, or another preset, is not a repeat", () => {
  const run = { recipe: "raw", preset: "quick", seed: 0 };
  expect(hasRepeats([run, { ...run, seed: 1 }])).toBe(true);
  expect(hasRepeats([run, run])).toBe(false);
  expect(hasRepeats([run, { ...run, seed: 1, preset: "smoke" }])).toBe(false);
});
