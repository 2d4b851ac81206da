import type { LibraryModel } from "../../api/library";
import type { Schemas } from "../../api/types";
import { plural } from "../../ui/format";

export const UNKNOWN_PICTURES =
  "Not all the pictures that this model trained on are known. If it has seen these films, its scores flatter it.";

export function shortHash(sha256: string): string {
  return sha256.slice(0, 8);
}

type Pictures = Pick<LibraryModel, "source" | "pictures_known" | "trained_on" | "chosen_on">;

export function describePictures(model: Pictures): string {
  if (model.source === "starter") return "Simulated films only";
  const chosen = model.chosen_on > 0 ? `, and ${model.chosen_on} that it was chosen on` : "";
  const remembered = `Remembers ${plural(model.trained_on, "picture")} that it trained on${chosen}`;
  if (model.pictures_known) return remembered;
  return model.trained_on > 0
    ? `${remembered}, but started from a model whose pictures are unknown`
    : "Unknown, so its scores may flatter it";
}

type Seen = Pick<LibraryModel, "recipe" | "polarity" | "bead_crop">;

export function describeRecipe({ recipe, polarity, bead_crop }: Seen): string {
  return [
    polarity === "as_in_file" ? "None: the files as they are" : String(recipe.method),
    ...(polarity === "inverted" ? ["inverted"] : []),
    ...(bead_crop ? ["on weld regions"] : []),
  ].join(", ");
}

export function describeScale({ scale, mm_per_px }: Pick<LibraryModel, "scale" | "mm_per_px">) {
  if (scale === null) return "Each film whole, fitted to the network";
  const short = (value: number) => String(Number(value.toPrecision(3)));
  const range = [...new Set(mm_per_px?.map(short))].join(" to ");
  return `${short(scale)}×${range && `, for films of ${range} mm/px`}`;
}

/** For each class that was scored, the model's classes that counted as it. Null is left out. */
export function groupMapping(mapping: Schemas["MappedClass"][]): [string | null, string[]][] {
  const groups = new Map<string | null, string[]>();
  for (const { model_class, scored_as } of mapping) {
    groups.set(scored_as, [...(groups.get(scored_as) ?? []), model_class]);
  }
  return [...groups].sort(([one], [other]) => Number(one === null) - Number(other === null));
}
