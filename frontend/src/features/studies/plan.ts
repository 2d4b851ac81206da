import { DEFAULT_DETECTOR } from "../../api/trainingQueries";
import type { Study } from "../../api/types";
import { formatDuration, plural } from "../../ui/format";

export const SEEDS_FOR_A_COMPARISON = 3;
export const MAX_SEEDS = 20;
export const MAX_FOLDS = 10;

export interface Plan {
  recipes: string[];
  seeds: number;
  /** 0 without cross-validation. */
  folds: number;
}

/** The default detector goes without saying. */
export function presetName({ detector, preset }: Pick<Study, "detector" | "preset">): string {
  return detector === DEFAULT_DETECTOR ? preset : `${detector} ${preset}`;
}

export function studyTitle(id: number, name: string): string {
  return name || `Study ${id}`;
}

export function countsUpTo(most: number): number[] {
  return Array.from({ length: most }, (_, index) => index + 1);
}

export function describePlan(
  { recipes, seeds, folds }: Plan,
  secondsPerRun: number | null,
): string {
  const runCount = recipes.length * seeds * Math.max(folds, 1);
  const factors = [plural(recipes.length, "recipe"), plural(seeds, "seed")];
  if (folds > 0) factors.push(plural(folds, "fold"));
  const duration = secondsPerRun
    ? `about ${formatDuration(secondsPerRun * runCount)}`
    : "hours without a GPU";
  return `${factors.join(" × ")}: ${plural(runCount, "run")}, ${duration}`;
}
