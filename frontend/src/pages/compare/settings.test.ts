import { expect, it } from "vitest";

import { searchOf } from "../../viewer/place";
import { readSettings, writeSettings } from "./settings";

const KNOWN = ["raw", "typical", "proposed", "proposed-algorithm1"];
const read = (search: string) => readSettings(new URLSearchParams(search), KNOWN);

it("reads and writes every setting", () => {
  const search =
    "?recipes=raw,proposed&channels=all,2&layout=row&study=4&seed=0&threshold=0&box=a1";
  expect(read(search)).toEqual({
    panes: [
      { recipe: "raw", channel: null },
      { recipe: "proposed", channel: 1 },
    ],
    layout: "row",
    study: 4,
    seed: 0,
    threshold: 0,
    box: "a1",
  });
  expect(searchOf(writeSettings(read(search)))).toBe(search);
});

it("shows a lone recipe or stage beside the film", () => {
  const { panes } = read("?recipes=proposed@clahe,proposed@nope,nope@clahe");
  expect(panes.map(({ recipe }) => recipe)).toEqual(["raw", "proposed@clahe"]);
});

it("falls back to the three recipes on a mangled address", () => {
  const settings = read("?recipes=nope&channels=9&layout=x&study=-1&threshold=high");
  expect(settings.panes.map(({ recipe }) => recipe)).toEqual(["raw", "typical", "proposed"]);
  expect(searchOf(writeSettings(settings))).toBe("");
});
