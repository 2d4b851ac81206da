import { clamp } from "../../viewer/geometry";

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
  /** Null for the first. */
  seed: number | null;
  threshold: number;
  /** The selected label's id. */
  box: string | null;
}

export type Layout = "stacked" | "row";

const DEFAULT_RECIPES = ["raw", "typical", "proposed"];
const DEFAULT_THRESHOLD = 0.25;
const STAGE_METHODS = ["clahe", "typical"] as const;

export const MIN_PANES = 2;
export const MAX_PANES = 4;

export function recipeOf(picture: string): string {
  return picture.split("@")[0]!;
}

/** The method that makes a stage of a recipe. Undefined for the recipe's own picture. */
export function methodOf(picture: string) {
  if (picture === "raw") return "raw";
  return STAGE_METHODS.find((method) => picture === `${recipeOf(picture)}@${method}`);
}

/** In colour, a residual's channels are a glaring green, so it opens on the dark residual. */
export function openingChannel(method: string | undefined): number | null {
  return method === "residual" ? 1 : null;
}

/** Whatever the address gets wrong falls back to its default. */
export function readSettings(search: URLSearchParams, knownRecipes: string[]): Settings {
  const named = (search.get("recipes") ?? "")
    .split(",")
    .filter((name) => knownRecipes.includes(methodOf(name) ? recipeOf(name) : name));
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
    seed: Number.isNaN(seed) ? null : seed,
    threshold: Number.isNaN(threshold) ? DEFAULT_THRESHOLD : clamp(threshold, 0, 1),
    box: search.get("box") || null,
  };
}

/** Defaults are left out. */
export function writeSettings(settings: Settings): URLSearchParams {
  const { panes, layout, study, seed, threshold, box } = settings;
  const search = new URLSearchParams();
  const recipes = panes.map((pane) => pane.recipe).join();
  if (recipes !== DEFAULT_RECIPES.join()) search.set("recipes", recipes);
  if (panes.some((pane) => pane.channel !== null)) {
    search.set(
      "channels",
      panes.map(({ channel }) => (channel === null ? "all" : channel + 1)).join(),
    );
  }
  if (layout) search.set("layout", layout);
  if (study !== null) search.set("study", String(study));
  if (seed !== null) search.set("seed", String(seed));
  if (threshold !== DEFAULT_THRESHOLD) search.set("threshold", String(threshold));
  if (box !== null) search.set("box", box);
  return search;
}
