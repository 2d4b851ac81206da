import type { Case, CaseFilter, Evaluation } from "../../api/evaluations";
import { numberIn, type Query, queryString } from "../../ui/query";
import { POLARITIES } from "../contrast/cell";

/** In place of a class's index: no label, or no detection. */
export const BACKGROUND = -1;

export const KINDS = [
  ["hit", "Hits"],
  ["miss", "Misses"],
  ["false_call", "False calls"],
  ["wrong_class", "Wrong class"],
] as const;

export function reviewUrl(projectId: number, evaluationId: number, query: Query = {}): string {
  return `/projects/${projectId}/evaluations/${evaluationId}${queryString(query)}`;
}

/** The address names its filters as the API does. */
export function filterIn(params: URLSearchParams) {
  const side = (name: string) =>
    params.get(name) === String(BACKGROUND) ? BACKGROUND : numberIn(params, name);
  return {
    rule: params.get("rule") === "lenient" ? "lenient" : "strict",
    kind: KINDS.find(([kind]) => kind === params.get("kind"))?.[0],
    class_index: numberIn(params, "class_index"),
    polarity: POLARITIES.find((each) => each === params.get("polarity")),
    truth: side("truth"),
    predicted: side("predicted"),
    level: numberIn(params, "level"),
    size_step: numberIn(params, "size_step"),
  } satisfies CaseFilter;
}

/** The label may have been moved or removed since, so the place is given as well as its id. */
function placeOf({ label_box, detection }: Case): Query {
  const { x, y, width, height } = (label_box ?? detection)!;
  const zoom = Math.min(3, 400 / width, 200 / height);
  const at = [Math.round(x + width / 2), Math.round(y + height / 2), zoom.toPrecision(2)];
  return { box: label_box?.id, at: at.join() };
}

export function editorUrl(projectId: number, item: Case): string {
  return `/projects/${projectId}/films/${item.film}${queryString(placeOf(item))}`;
}

/** The comparison page at a case, with its detection showing however low it scored. */
export function filmUrl(projectId: number, of: Evaluation, item: Case, threshold: number): string {
  const least = Math.min(threshold, item.detection?.score ?? threshold);
  const query = queryString({
    recipes: of.is_outside || of.recipe === "raw" ? undefined : of.recipe,
    study: of.study,
    snapshot: of.snapshot,
    seed: of.seed,
    threshold: least === of.usual_threshold ? undefined : least,
    ...placeOf(item),
  });
  return `/projects/${projectId}/films/${item.film}/compare${query}`;
}
