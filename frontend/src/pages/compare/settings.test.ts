import { expect, it } from "vitest";

import type { FilmStudy } from "../../api/runs";
import type { Recipe } from "../../api/types";
import { searchOf } from "../../viewer/place";
import { openingSettings, panesShowing, readSettings, writeSettings } from "./settings";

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

const RECIPES = [...KNOWN, "residual", "unsharp"].map((name) => ({
  name,
  shown_channel: name === "residual" ? 2 : null,
  stages: name === "unsharp" ? [{ picture: "unsharp@blurred" }] : [],
}));

function open(search: string, recipes: string[], kind = "trained") {
  const study = { id: 4, kind, recipes, snapshots: [{ id: 7 }, { id: 9 }] };
  return openingSettings(new URLSearchParams(search), RECIPES as Recipe[], [study as FilmStudy]);
}

it("keeps a plug-in's own stage, and a recipe that can't be used, so that its pane says why", () => {
  const search = new URLSearchParams("?recipes=unsharp@blurred,gone,raw@blurred,unheard-of");
  const { panes } = openingSettings(search, RECIPES as Recipe[], [], ["gone"]);
  expect(panes.map(({ recipe }) => recipe)).toEqual(["unsharp@blurred", "gone"]);
});

it("opens a study on its own recipes, snapshot and thresholds", () => {
  expect(open("?study=4", ["residual"])).toMatchObject({
    panes: [
      { recipe: "raw", channel: null },
      { recipe: "residual", channel: 1 },
    ],
    snapshot: 7,
    threshold: null,
  });
});

it("opens a case of a residual on the dark residual, beside the film alone", () => {
  expect(open("?study=4&recipes=residual", ["typical", "residual"]).panes).toEqual([
    { recipe: "raw", channel: null },
    { recipe: "residual", channel: 1 },
  ]);
});

it("keeps the snapshot and the recipes that a link names", () => {
  const search = "?recipes=raw,typical,proposed&study=4&snapshot=9";
  expect(searchOf(writeSettings(open(search, ["residual"])))).toBe(search);
});

it("takes no outside model's name for a recipe", () => {
  expect(open("?study=4", ["vendor"], "outside").panes).toEqual(read("").panes);
});

it("changes the panes for a chosen study only if they lack one of its recipes", () => {
  const shown = (recipes: string[]) =>
    panesShowing({ kind: "trained", recipes }, RECIPES as Recipe[], read("").panes).map(
      ({ recipe }) => recipe,
    );
  expect(shown(["proposed"])).toEqual(["raw", "typical", "proposed"]);
  expect(shown(["proposed", "residual"])).toEqual(["proposed", "residual"]);
});
