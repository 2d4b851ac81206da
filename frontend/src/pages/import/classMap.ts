import type { DefectClass, Import, Schemas } from "../../api/types";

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

/** The reverse of `classMapOf`. */
export function mappingsOf(
  found: Schemas["FoundClass"][],
  classMap: Import["class_map"],
): Mapping[] {
  const targets = new Map(Object.entries(classMap));
  return found.map((each) => {
    const target = targets.get(each.name);
    const plain = (["keep", "black", "white", "drop"] as const)
      .map((fate): Mapping => ({ ...each, fate, other: "" }))
      .find((mapping) => target === undefined || targetOf(mapping) === target);
    return plain ?? { ...each, fate: "other", other: target ?? "" };
  });
}

/** What these choices would do to the project's classes. Boxes are waiting for the `needed`. */
export function classChanges(mappings: Mapping[], classes: DefectClass[]) {
  const targetsOf = (some: Mapping[]) => [...new Set(some.flatMap((each) => targetOf(each) || []))];
  const among = (names: string[]) => (name: string) =>
    names.some((other) => other.toLowerCase() === name.toLowerCase());
  const isKnown = among(classes.map(({ name }) => name));
  const targets = targetsOf(mappings);
  const starting = Object.values(SHADES);
  const isUntouched =
    classes.length === starting.length &&
    classes.every(
      ({ name, polarity, iso_number, used }) =>
        name === `${polarity} defect` && !iso_number && !used,
    );
  const staysPut =
    targets.every((name, index) => name === starting[index]) ||
    (mappings.some(({ fate }) => fate !== "keep") && targets.some(among(starting)));
  return {
    added: targets.filter((name) => !isKnown(name)),
    needed: targetsOf(mappings.filter(({ boxes }) => boxes > 0)).filter((name) => !isKnown(name)),
    removed: isUntouched && !staysPut ? starting.filter((name) => !among(targets)(name)) : [],
  };
}
