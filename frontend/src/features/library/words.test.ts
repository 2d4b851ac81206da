import { expect, it } from "vitest";

import { describePictures, describeRecipe, describeScale, groupMapping } from "./words";

it("never lets a partly known past pass for a known one", () => {
  const run = { source: "run", pictures_known: true, trained_on: 12, chosen_on: 3 } as const;
  expect(describePictures(run)).toBe(
    "Remembers 12 pictures that it trained on, and 3 that it was chosen on",
  );
  expect(describePictures({ ...run, pictures_known: false })).toMatch(/pictures are unknown$/);
  expect(describePictures({ ...run, pictures_known: false, trained_on: 0 })).toMatch(/^Unknown/);
});

it("says in which polarity a model sees films, unless that is the usual one", () => {
  const raw = { recipe: { method: "raw" }, polarity: "film", bead_crop: false } as const;
  expect(describeRecipe(raw)).toBe("raw");
  expect(describeRecipe({ ...raw, polarity: "as_in_file" })).toMatch(/^None/);
  expect(describeRecipe({ ...raw, polarity: "inverted", bead_crop: true })).toBe(
    "raw, inverted, on weld regions",
  );
});

it("says how films are resized", () => {
  expect(describeScale({ scale: null, mm_per_px: null })).toMatch(/whole/);
  expect(describeScale({ scale: 1 / 3, mm_per_px: null })).toBe("0.333×");
  expect(describeScale({ scale: 1, mm_per_px: [0.1, 0.1] })).toBe("1×, for films of 0.1 mm/px");
});

it("groups classes by what they were scored as, with those left out last", () => {
  const mapping = Object.entries({ cat: null, pore: "black", slag: "black" }).map(
    ([model_class, scored_as]) => ({ model_class, scored_as }),
  );
  expect(groupMapping(mapping)).toEqual([
    ["black", ["pore", "slag"]],
    [null, ["cat"]],
  ]);
});
