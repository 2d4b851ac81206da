import { expect, test } from "vitest";

import { type Calls, callsColumns, gapsIn } from "./calls";

const CALLS: Calls = {
  ...{ round_share: 0.999, round_found: 999, round_defects: 1000 },
  ...{ linear_share: 2 / 3, linear_found: 4 / 3, linear_defects: 2 },
  ...{ false_calls_per_metre: 12, scaled_false_calls: 6, scaled_films: 3, metres: 0.5 },
  ...{ false_calls_per_film: 2, false_calls: 6, films: 3 },
  ...{ false_calls_per_sound_film: 4, sound_false_calls: 4, sound_films: 1 },
  ...{ least_threshold: 0.2, greatest_threshold: 0.31, threshold_source: "validation" },
};

test("each figure stands with its counts", () => {
  expect(callsColumns(CALLS).map((column) => column.cellOf(CALLS))).toEqual([
    ["99%", "999 of 1,000"],
    ["67%", "1.3 of 2"],
    ["12.00", "6 in 0.50 m"],
    ["4.00", "4 on 1 film"],
    ["0.20–0.31", "chosen on validation films"],
  ]);
  expect(gapsIn(CALLS, "test")).toEqual([]);
});

test("films with no scale give false calls per film", () => {
  const notes = (scaled_films: number) =>
    callsColumns({ ...CALLS, scaled_films })
      .slice(2, -2)
      .map(({ note }) => note);
  expect([notes(0), notes(2)]).toEqual([["per film"], ["per metre", "per film"]]);
});

test("what the films lack is said", () => {
  const lacking = { ...CALLS, linear_defects: 0, sound_films: 0, scaled_films: 2 };
  expect(gapsIn(lacking, "held_out").join()).toMatch(
    /held-out films hold no linear defect.*no sound film.*no scale: 1 of 3/,
  );
});
