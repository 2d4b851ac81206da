import { expect, test } from "vitest";

import { formatBytes, formatDuration, formatScore, plural } from "./format";

test.each([
  [0.2, "1 s"],
  [59, "59 s"],
  [59.7, "1 min"],
  [600, "10 min"],
  [3590, "1 h"],
  [5400, "1 h 30 min"],
])("%d seconds read as %s", (seconds, text) => {
  expect(formatDuration(seconds)).toBe(text);
});

test.each([
  [12, "1 kB"],
  [999_600, "1.0 MB"],
  [120_400_000, "120.4 MB"],
  [2.5e9, "2.5 GB"],
])("%d bytes read as %s", (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test("a missing score differs from a score of zero", () => {
  expect([null, undefined, 0].map(formatScore)).toEqual(["n/a", "n/a", "0.000"]);
});

test("counts agree with their nouns", () => {
  expect([0, 1, 2000].map((count) => plural(count, "film"))).toEqual([
    "0 films",
    "1 film",
    "2,000 films",
  ]);
});
