import type { Rect } from "../viewer/geometry";

export interface LabelBox extends Rect {
  id: string;
  /** Null marks a region that training and scoring ignore. */
  class_id: number | null;
  uncertain?: boolean;
}

/** All that is saved about one film's reading. */
export interface Labels {
  is_read: boolean;
  boxes: readonly LabelBox[];
}

export interface Revision extends Labels {
  number: number;
  author?: string | null;
  outside_region?: readonly string[];
}

/** Less than any edit, and more than the rounding of a trip through the server. */
const SAME_WITHIN_PX = 0.004;

/** Undefined stands for a box that is not there. */
export function sameBox(first: LabelBox | undefined, second: LabelBox | undefined): boolean {
  if (!first || !second) return first === second;
  return (
    first.class_id === second.class_id &&
    !first.uncertain === !second.uncertain &&
    (["x", "y", "width", "height"] as const).every(
      (side) => Math.abs(first[side] - second[side]) < SAME_WITHIN_PX,
    )
  );
}

export function boxesById(labels: Labels): Map<string, LabelBox> {
  return new Map(labels.boxes.map((box) => [box.id, box]));
}

export function sameLabels(first: Labels, second: Labels): boolean {
  if (first.is_read !== second.is_read || first.boxes.length !== second.boxes.length) return false;
  const others = boxesById(second);
  return first.boxes.every((box) => sameBox(box, others.get(box.id)));
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how a shop-floor server is often reached. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
