import type { FilmStudy } from "../../api/runs";
import type { Recipe } from "../../api/types";
import { numberIn } from "../../ui/query";
import { clamp } from "../../viewer/geometry";
import { isOutside } from "../../features/studies/progress";

export interface PaneSetting {
  /** A recipe, or one of its stages as `RECIPE@METHOD`. */
  recipe: string;
  /** From 0, or null for all three in colour. */
  channel: number | null;
}

/** All that the comparison page keeps in its address, but for the place on the film. */
export interface Settings {
  panes: PaneSetting[];
  /** Null leaves it to the film's shape. */
  layout: Layout | null;
  study: number | null;
  /** That on which the study's predictions were made. */
  snapshot?: number;
  /** Null for the first. */
  seed: number | null;
  /** Null gives each run its own. */
  threshold: number | null;
  /** The selected label's id. */
  box: string | null;
}

export type Layout = "stacked" | "row";

const DEFAULT_RECIPES = ["raw", "typical", "proposed"];
/** Every built-in recipe can be shown at these stages, even one that doesn't pass through them. */
const USUAL_STAGES = ["clahe", "typical"];

export const MIN_PANES = 2;
export const MAX_PANES = 4;

export function recipeOf(picture: string): string {
  return picture.split("@")[0]!;
}

/** The method that makes a stage of a recipe. Undefined for the recipe's own picture. */
export function stageOf(picture: string): string | undefined {
  return picture.split("@")[1];
}

/** From 0, or null for all three in colour. */
export function openingChannel(recipe: Recipe | undefined): number | null {
  return recipe?.shown_channel ? recipe.shown_channel - 1 : null;
}

/** Whatever the address gets wrong falls back to its default. */
export function readSettings(search: URLSearchParams, knownPictures: string[]): Settings {
  const named = (search.get("recipes") ?? "")
    .split(",")
    .filter((name) =>
      knownPictures.includes(USUAL_STAGES.includes(stageOf(name) ?? "") ? recipeOf(name) : name),
    );
  if (named.length === 1) named.unshift("raw");
  const recipes = named.length >= MIN_PANES ? named.slice(0, MAX_PANES) : DEFAULT_RECIPES;
  const channels = (search.get("channels") ?? "").split(",");
  const layout = search.get("layout");
  const study = Number(search.get("study"));
  const seed = parseInt(search.get("seed") ?? "");
  const threshold = parseFloat(search.get("threshold") ?? "");
  return {
    panes: recipes.map((recipe, index) => {
      const channel = ["1", "2", "3"].indexOf(channels[index] ?? "");
      return { recipe, channel: channel < 0 ? null : channel };
    }),
    layout: layout === "stacked" || layout === "row" ? layout : null,
    study: Number.isInteger(study) && study > 0 ? study : null,
    snapshot: numberIn(search, "snapshot"),
    seed: Number.isNaN(seed) ? null : seed,
    threshold: Number.isNaN(threshold) ? null : clamp(threshold, 0, 1),
    box: search.get("box") || null,
  };
}

type StudyRecipes = Pick<FilmStudy, "kind" | "recipes">;

/** A pane for each of a study's recipes, the film first. Null if any panes will do. */
function panesFor(study: StudyRecipes, recipes: Recipe[]): PaneSetting[] | null {
  if (isOutside(study)) return null;
  const others = study.recipes.filter((name) => name !== "raw");
  if (others.length === 0) return null;
  const hasRaw = study.recipes.includes("raw") || others.length < MIN_PANES;
  return [...(hasRaw ? ["raw"] : []), ...others].slice(0, MAX_PANES).map((recipe) => {
    return { recipe, channel: openingChannel(recipes.find(({ name }) => name === recipe)) };
  });
}

/** The panes stay as they are if they show all of the study's recipes. */
export function panesShowing(study: StudyRecipes, recipes: Recipe[], panes: PaneSetting[]) {
  const isShown = (name: string) => panes.some(({ recipe }) => recipe === name);
  if (isOutside(study) || study.recipes.every(isShown)) return panes;
  return panesFor(study, recipes) ?? readSettings(new URLSearchParams(), []).panes;
}

/** What an address leaves unsaid about a study's predictions is taken from that study. */
export function openingSettings(
  search: URLSearchParams,
  recipes: Recipe[],
  studies: FilmStudy[],
  unavailable: string[] = [],
): Settings {
  const pictures = recipes.flatMap(({ name, stages }) => [
    name,
    ...stages.map((stage) => stage.picture),
  ]);
  const settings = readSettings(search, [...pictures, ...unavailable]);
  const study = studies.find(({ id }) => id === settings.study);
  if (!study) return settings;
  // A case's link names the one recipe that it is about.
  const named = search.get("recipes");
  const opened = study.recipes.filter((name) => named === null || name === named);
  return {
    ...settings,
    panes: panesFor({ ...study, recipes: opened }, recipes) ?? settings.panes,
    snapshot: settings.snapshot ?? study.snapshots[0]?.id,
  };
}

/** Defaults are left out. */
export function writeSettings(settings: Settings): URLSearchParams {
  const { panes, layout, study, snapshot, seed, threshold, box } = settings;
  const search = new URLSearchParams();
  const recipes = panes.map((pane) => pane.recipe).join();
  if (study !== null || recipes !== DEFAULT_RECIPES.join()) search.set("recipes", recipes);
  if (panes.some((pane) => pane.channel !== null)) {
    search.set(
      "channels",
      panes.map(({ channel }) => (channel === null ? "all" : channel + 1)).join(),
    );
  }
  if (layout) search.set("layout", layout);
  if (study !== null) search.set("study", String(study));
  if (snapshot !== undefined) search.set("snapshot", String(snapshot));
  if (seed !== null) search.set("seed", String(seed));
  if (threshold !== null) search.set("threshold", String(threshold));
  if (box !== null) search.set("box", box);
  return search;
}
