import { clamp } from "../../viewer/geometry";

export interface PaneSetting {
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
  threshold: number;
}

export type Layout = "stacked" | "row";

const DEFAULT_RECIPES = ["raw", "typical", "proposed"];
const DEFAULT_THRESHOLD = 0.25;
const MAX_PANES = 4;

/** Whatever the address gets wrong falls back to its default. */
export function readSettings(search: URLSearchParams, knownRecipes: string[]): Settings {
  const named = (search.get("recipes") ?? "")
    .split(",")
    .filter((name) => knownRecipes.includes(name));
  const recipes = named.length >= 2 ? named.slice(0, MAX_PANES) : DEFAULT_RECIPES;
  const channels = (search.get("channels") ?? "").split(",");
  const layout = search.get("layout");
  const study = Number(search.get("study"));
  const threshold = parseFloat(search.get("threshold") ?? "");
  return {
    panes: recipes.map((recipe, index) => {
      const channel = ["1", "2", "3"].indexOf(channels[index] ?? "");
      return { recipe, channel: channel < 0 ? null : channel };
    }),
    layout: layout === "stacked" || layout === "row" ? layout : null,
    study: Number.isInteger(study) && study > 0 ? study : null,
    threshold: Number.isNaN(threshold) ? DEFAULT_THRESHOLD : clamp(threshold, 0, 1),
  };
}

/** Defaults are left out. */
export function writeSettings({ panes, layout, study, threshold }: Settings): URLSearchParams {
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
  if (threshold !== DEFAULT_THRESHOLD) search.set("threshold", String(threshold));
  return search;
}
