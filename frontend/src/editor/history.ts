import type { UndoHistory, UndoStep } from "../ui/undoHistory";
import { boxesById, sameBox, type LabelBox, type Labels } from "./labels";
import type { LabelStore } from "./labelStore";

interface Change<Value> {
  from: Value;
  to: Value;
}

/**
 * What one gesture changed. It holds changes and not whole states, so that undoing it leaves
 * alone what a teammate has added since. An undefined box is one that is not there.
 */
export interface Step {
  boxes: Map<string, Change<LabelBox | undefined>>;
  isRead: Change<boolean> | null;
}

export function stepBetween(before: Labels, after: Labels): Step | null {
  const [old, current] = [boxesById(before), boxesById(after)];
  const boxes: Step["boxes"] = new Map();
  for (const id of new Set([...old.keys(), ...current.keys()])) {
    const change = { from: old.get(id), to: current.get(id) };
    if (!sameBox(change.from, change.to)) boxes.set(id, change);
  }
  const isRead =
    before.is_read === after.is_read ? null : { from: before.is_read, to: after.is_read };
  return boxes.size > 0 || isRead ? { boxes, isRead } : null;
}

/** Takes a step back, except for boxes that somebody else has changed since. */
export function reverted(labels: Labels, step: Step): Labels {
  const boxes = boxesById(labels);
  for (const [id, { from, to }] of step.boxes) {
    if (!sameBox(boxes.get(id), to)) continue;
    if (from) boxes.set(id, from);
    else boxes.delete(id);
  }
  return { is_read: step.isRead?.from ?? labels.is_read, boxes: [...boxes.values()] };
}

/** A gesture on the labels, in the undo history. Undoing it turns it into its own opposite. */
export class LabelStep implements UndoStep {
  constructor(
    public step: Step | null,
    private readonly store: Pick<LabelStore, "labels" | "edit">,
    private readonly history: UndoHistory,
  ) {}

  undo(): void {
    if (!this.step) return;
    const before = this.store.labels.get();
    const after = reverted(before, this.step);
    const left = boxesById(after);
    if ([...this.step.boxes].some(([id, { from }]) => !sameBox(left.get(id), from))) {
      this.history.failure.set(
        new Error("Someone else has changed the same box since, so it was left as it is."),
      );
    }
    this.step = stepBetween(before, after);
    this.store.edit(after);
  }

  redo(): void {
    this.undo();
  }
}
