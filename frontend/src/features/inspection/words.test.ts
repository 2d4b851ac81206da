import { expect, it } from "vitest";

import { describeDismissals, describeSigned, describeSpan, measureIn } from "./words";

it("gives positions as a welder reads them from a tape", () => {
  expect(describeSpan({ start: 0.8, end: 94.3 }, "mm")).toBe("from 1 to 94 mm");
  expect(describeSpan({ start: 11.7, end: 12.2 }, "mm")).toBe("at 12 mm");
  expect(describeSpan({ start: -3, end: -0.2 }, "px")).toBe("from −3 to 0 px");
});

it("says who dismissed how many", () => {
  expect(describeDismissals([{ by: "kim" }, { by: "lee" }, { by: "kim" }])).toBe(
    "kim dismissed 2 indications, and lee dismissed 1 indication",
  );
});

it("reads a measure as a radiographer types it, and guesses at nothing else", () => {
  expect(["W13", "w 9", "0", ""].map((text) => measureIn(text, true))).toEqual([13, 9, 0, null]);
  expect(["2,4", "2.", ".5"].map((text) => measureIn(text, false))).toEqual([2.4, 2, 0.5]);
  for (const text of ["W13", "2-3", "0x10", "1e999"]) {
    expect(() => measureIn(text, false)).toThrow("Enter a number.");
  }
  expect(() => measureIn("W", true)).toThrow("Enter a number.");
});

it("names the signed welds, up to a few", () => {
  const welds = [..."ABCDEFG"].map((name) => ({ name }));
  expect(describeSigned(welds.slice(0, 1))).toMatch(/^Weld A is signed\./);
  expect(describeSigned(welds)).toMatch(/^Welds A, B, C, D, E and 2 more are signed\./);
});
