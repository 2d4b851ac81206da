import { describe, expect, it } from "vitest";

import type { DefectClass } from "../../api/types";
import { classChanges, classMapOf, mappingsOf } from "./classMap";

const STARTING = [
  { name: "black defect", polarity: "black", iso_number: "", used: false },
  { name: "white defect", polarity: "white", iso_number: "", used: false },
] as DefectClass[];
const FOUND = [
  { name: "pore", boxes: 2 },
  { name: "slag", boxes: 0 },
];

describe("classMap", () => {
  it("shows the choices that were made before", () => {
    const classMap = { pore: "black defect", slag: null };
    expect(classMapOf(mappingsOf(FOUND, classMap))).toEqual(classMap);
  });

  it("foresees that the starting classes give way, unless they are mapped onto or used", () => {
    const changes = (classMap: Record<string, string>, classes = STARTING) =>
      classChanges(mappingsOf(FOUND, classMap), classes);
    expect(changes({})).toEqual({
      added: ["pore", "slag"],
      needed: ["pore"],
      removed: ["black defect", "white defect"],
    });
    expect(changes({ pore: "Black defect" })).toEqual({ added: ["slag"], needed: [], removed: [] });
    const used = STARTING.map((each) => ({ ...each, used: true }));
    expect(changes({}, used).removed).toEqual([]);
  });
});
