import { contains, type Point, type Rect, rectBetween } from "../viewer/geometry";
import { Observable } from "../ui/observable";
import type { FilmPointer, Gesture, Tool } from "../viewer/controls/pointer";
import { boxAt, boxBetween, handleAt, movedTogether, resized, type Handle } from "./boxGeometry";
import type { Editor } from "./editor";
import type { LabelBox } from "./labels";
import type { Proposer } from "./proposer";

/** What a drag would do if it ended now. */
export type Preview =
  { kind: "draw" | "marquee"; rect: Rect } | { kind: "place"; boxes: LabelBox[] };

interface Target {
  box: LabelBox;
  handle?: Handle;
  /** False where a click selects the box but a drag draws a new one. */
  isGrabbed: boolean;
}

/** In screen pixels. Zoomed into a long crack's box, a drag meant for a pore must not move it. */
const LARGE_BOX_PX = 400;

/** Draws, selects, moves and resizes boxes. The editor hears of a drag only when it ends. */
export class BoxTool implements Tool {
  readonly preview = new Observable<Preview | null>(null);
  readonly hoveredId = new Observable<string | null>(null);
  /** When false, a drag pans and a click still selects. */
  readonly isEditing: Observable<boolean>;

  constructor(
    private readonly editor: Editor,
    readonly proposer: Proposer,
    private readonly boxesShown: Observable<boolean>,
    isEditing: boolean,
  ) {
    this.isEditing = new Observable(isEditing);
  }

  hover(pointer: FilmPointer | null): string {
    const target = pointer && this.#targetAt(pointer);
    this.hoveredId.set(target?.box.id ?? null);
    if (!this.isEditing.get()) return target ? "pointer" : "grab";
    if (pointer && this.proposer.isAt(pointer)) return "copy";
    if (!target?.isGrabbed) return "crosshair";
    return target.handle ? resizeCursor(target.handle) : "move";
  }

  click(pointer: FilmPointer): void {
    const { editor, proposer } = this;
    if (proposer.isAt(pointer)) return proposer.accept();
    proposer.dismiss();
    const box = this.#targetAt(pointer)?.box;
    if (pointer.shiftKey) return box && editor.toggleSelected(box);
    // A click beside selected boxes is meant to let go of them, and no more.
    if (!box && editor.selection.length === 0 && this.isEditing.get()) {
      this.boxesShown.set(true);
      void proposer.propose(pointer);
    }
    editor.select(box ? [box] : []);
  }

  press(from: FilmPointer): Gesture | null {
    if (!this.isEditing.get() && !from.shiftKey) return null;
    const previewAt = this.#dragFrom(from);
    return {
      move: (pointer) => {
        this.proposer.dismiss();
        this.boxesShown.set(true);
        this.preview.set(previewAt(pointer));
      },
      end: (dragged) => {
        const preview = this.preview.get();
        this.preview.set(null);
        if (!dragged) this.click(from);
        else if (preview) this.#apply(preview);
      },
      cancel: () => this.preview.set(null),
    };
  }

  #dragFrom(from: FilmPointer): (to: Point) => Preview | null {
    if (from.shiftKey) return (to) => ({ kind: "marquee", rect: rectBetween(from, to) });
    const { film, selection } = this.editor;
    const target = this.#targetAt(from);
    if (!target?.isGrabbed) {
      return (to) => {
        const rect = boxBetween(from, to, film);
        return rect && { kind: "draw", rect };
      };
    }
    const { box, handle } = target;
    const grabbed = selection.includes(box) ? selection : [box];
    return (to) => {
      const by = { x: to.x - from.x, y: to.y - from.y };
      if (!handle) return { kind: "place", boxes: movedTogether(grabbed, by, film) };
      const rect = resized(box, handle, by, film);
      return rect && { kind: "place", boxes: [{ ...box, ...rect }] };
    };
  }

  #apply(preview: Preview): void {
    const { editor } = this;
    if (preview.kind === "place") {
      editor.place(preview.boxes);
      editor.select(preview.boxes);
    } else if (preview.kind === "draw") {
      editor.add(preview.rect);
    } else {
      const isInside = (box: Rect) =>
        contains(preview.rect, box) &&
        contains(preview.rect, { x: box.x + box.width, y: box.y + box.height });
      editor.select([...editor.selection, ...editor.boxes.filter(isInside)]);
    }
  }

  /** Hidden boxes cannot be grabbed, and Ctrl reaches past boxes to draw inside them. */
  #targetAt(pointer: FilmPointer): Target | null {
    if (!this.boxesShown.get() || pointer.ctrlKey) return null;
    const { selected, selectedIds } = this.editor;
    if (selected && this.isEditing.get() && !contains(selected, pointer)) {
      const handle = handleAt(selected, pointer, pointer.scale);
      if (handle) return { box: selected, handle, isGrabbed: true };
    }
    const box = boxAt(this.editor.boxes, pointer, pointer.scale);
    if (!box) return null;
    const isLarge = Math.max(box.width, box.height) * pointer.scale > LARGE_BOX_PX;
    return { box, isGrabbed: selectedIds.get().has(box.id) || !isLarge };
  }
}

function resizeCursor({ x, y }: Handle): string {
  if (x === 0) return "ns-resize";
  if (y === 0) return "ew-resize";
  return x === y ? "nwse-resize" : "nesw-resize";
}
