import type { Import } from "../../api/types";

/** The server gives classes of these names their polarity. */
export const SHADES = { black: "black defect", white: "white defect" };

export type Fate = "keep" | keyof typeof SHADES | "other" | "drop";

/** What becomes of a class that was found. `other` counts only for the fate of that name. */
export interface Mapping {
  name: string;
  boxes: number;
  fate: Fate;
  other: string;
}

/** The class that its boxes get, or null if they are left out. */
export function targetOf({ name, fate, other }: Mapping): string | null {
  return { keep: name, ...SHADES, other: other.trim(), drop: null }[fate];
}

export function classMapOf(mappings: Mapping[]): Import["class_map"] {
  const changed = mappings.filter(({ fate }) => fate !== "keep");
  return Object.fromEntries(changed.map((mapping) => [mapping.name, targetOf(mapping)]));
}
