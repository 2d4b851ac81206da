import { expect, test } from "vitest";

import { mergeOf } from "./merging";

test("classes that are given one name are merged, and the others are not mentioned", () => {
  const names = { long: "Crack", pore: "", cross: " crack ", slag: "Slag" };
  expect(mergeOf(Object.entries(names))).toEqual({ Crack: ["long", "cross"] });
});

test("a class that is given another's name joins it", () => {
  expect(mergeOf(Object.entries({ pore: "", cluster: "pore" }))).toEqual({
    pore: ["pore", "cluster"],
  });
});
