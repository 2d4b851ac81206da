import type { Point, Rect, Size } from "../viewer/geometry";
import { Observable } from "../viewer/observable";
import { moved, nextBox, resized } from "./boxGeometry";
import { reverted, stepBetween, type Step } from "./history";
import { newId, type LabelBox, type Labels } from "./labels";
import type { LabelStore } from "./labelStore";

interface History {
  undo: readonly Step[];
  redo: readonly Step[];
}

/** Selection, edits and undo for one film. Each call that edits is one step of undo. */
export class Editor {
  readonly selectedId = new Observable<string | null>(null);
  readonly history = new Observable<History>({ undo: [], redo: [] });
  #lastNudge: Step | undefined;

  constructor(
    readonly store: Pick<LabelStore, "labels" | "edit">,
    readonly film: Size,
    /** The class of the next box. It outlives the editor, from film to film. */
    readonly classId: Observable<number | null>,
  ) {}

  get boxes(): readonly LabelBox[] {
    return this.store.labels.get().boxes;
  }

  get selected(): LabelBox | undefined {
    return this.boxes.find((box) => box.id === this.selectedId.get());
  }

  /** The new box is not selected, or choosing the next box's class would change this one's. */
  add(rect: Rect): void {
    const class_id = this.classId.get();
    if (class_id === null) return;
    this.selectedId.set(null);
    this.#commit({ boxes: [...this.boxes, { ...rect, id: newId(), class_id }] });
  }

  change(id: string, change: Partial<Omit<LabelBox, "id">>): void {
    this.#commit({ boxes: this.boxes.map((box) => (box.id === id ? { ...box, ...change } : box)) });
  }

  remove(id: string): void {
    this.#commit({ boxes: this.boxes.filter((box) => box.id !== id) });
    if (this.selectedId.get() === id) this.selectedId.set(null);
  }

  /** For the next box, and for the selected one. */
  chooseClass(classId: number): void {
    this.classId.set(classId);
    if (this.selected) this.change(this.selected.id, { class_id: classId });
  }

  setRead(is_read: boolean): void {
    this.#commit({ is_read });
  }

  /** Moves the selected box, or its bottom right corner. A key that is `held` stays one step. */
  nudge(by: Point, { resize = false, held = false } = {}): void {
    const box = this.selected;
    const rect =
      box && (resize ? resized(box, { x: 1, y: 1 }, by, this.film) : moved(box, by, this.film));
    if (!box || !rect) return;
    const last = this.history.get().undo.at(-1);
    const continued = held && last === this.#lastNudge ? last : undefined;
    const boxes = this.boxes.map((other) => (other === box ? { ...box, ...rect } : other));
    this.#lastNudge = this.#commit({ boxes }, continued) ?? continued;
  }

  /** Selects the next box along the weld, or with -1 the previous one. */
  selectNext(direction: 1 | -1): LabelBox | undefined {
    const next = nextBox(this.boxes, this.film, this.selectedId.get(), direction);
    this.selectedId.set(next?.id ?? null);
    return next;
  }

  undo(): void {
    this.#travel("undo", "redo");
  }

  redo(): void {
    this.#travel("redo", "undo");
  }

  #travel(from: keyof History, to: keyof History): void {
    const history = this.history.get();
    const step = history[from].at(-1);
    if (!step) return;
    const before = this.store.labels.get();
    const after = reverted(before, step);
    const back = stepBetween(before, after);
    this.store.edit(after);
    this.history.set({
      ...history,
      [from]: history[from].slice(0, -1),
      [to]: back ? [...history[to], back] : history[to],
    });
  }

  /** `continued` is the last step, if this edit belongs to the same gesture. */
  #commit(change: Partial<Labels>, continued?: Step): Step | null {
    const before = this.store.labels.get();
    const after = { is_read: before.is_read, boxes: before.boxes, ...change };
    if (!stepBetween(before, after)) return null;
    const step = stepBetween(continued ? reverted(before, continued) : before, after);
    const earlier = this.history.get().undo.filter((other) => other !== continued);
    this.store.edit(after);
    this.history.set({ undo: step ? [...earlier, step] : earlier, redo: [] });
    return step;
  }
}
