import type { LabelBox, Labels, Revision } from "./labels";

export function box(id: string, x = 10, class_id = 1): LabelBox {
  return { id, class_id, x, y: 20, width: 30, height: 40 };
}

export function labels(...boxes: LabelBox[]): Labels {
  return { is_read: false, boxes };
}

export function revision(number: number, ...boxes: LabelBox[]): Revision {
  return { ...labels(...boxes), number };
}
