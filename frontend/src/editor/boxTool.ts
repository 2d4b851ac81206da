import { contains, type Point, type Rect } from "../viewer/geometry";
import { Observable } from "../viewer/observable";
import type { FilmPointer, Gesture, Tool } from "../viewer/pointer";
import { boxAt, boxBetween, handleAt, moved, resized, type Handle } from "./boxGeometry";
import type { Editor } from "./editor";
import type { LabelBox } from "./labels";

/** Where a box is being dragged to. `id` is null for one that is being drawn. */
export interface Preview {
  id: string | null;
  rect: Rect;
}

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
    private readonly boxesShown: Observable<boolean>,
    isEditing: boolean,
  ) {
    this.isEditing = new Observable(isEditing);
  }

  hover(pointer: FilmPointer | null): string {
    const target = pointer && this.#targetAt(pointer);
    this.hoveredId.set(target?.box.id ?? null);
    if (!this.isEditing.get()) return target ? "pointer" : "grab";
    if (!target?.isGrabbed) return "crosshair";
    return target.handle ? resizeCursor(target.handle) : "move";
  }

  click(pointer: FilmPointer): void {
    this.editor.selectedId.set(this.#targetAt(pointer)?.box.id ?? null);
  }

  press(from: FilmPointer): Gesture | null {
    if (!this.isEditing.get()) return null;
    const { film } = this.editor;
    const target = this.#targetAt(from);
    this.click(from);
    if (!target?.isGrabbed) return this.#drag(null, (to) => boxBetween(from, to, film));
    const { box, handle } = target;
    return this.#drag(box.id, (to) => {
      const by = { x: to.x - from.x, y: to.y - from.y };
      return handle ? resized(box, handle, by, film) : moved(box, by, film);
    });
  }

  #drag(id: string | null, rectAt: (pointer: Point) => Rect | null): Gesture {
    return {
      move: (pointer) => {
        const rect = rectAt(pointer);
        this.boxesShown.set(true);
        this.preview.set(rect && { id, rect });
      },
      end: () => {
        const rect = this.preview.get()?.rect;
        this.preview.set(null);
        if (rect && id !== null) this.editor.change(id, rect);
        else if (rect) this.editor.add(rect);
      },
      cancel: () => this.preview.set(null),
    };
  }

  /** Hidden boxes cannot be grabbed, and Shift reaches past boxes to draw inside them. */
  #targetAt(pointer: FilmPointer): Target | null {
    if (!this.boxesShown.get() || pointer.shiftKey) return null;
    const { selected } = this.editor;
    if (selected && this.isEditing.get() && !contains(selected, pointer)) {
      const handle = handleAt(selected, pointer, pointer.scale);
      if (handle) return { box: selected, handle, isGrabbed: true };
    }
    const box = boxAt(this.editor.boxes, pointer, pointer.scale);
    if (!box) return null;
    const isLarge = Math.max(box.width, box.height) * pointer.scale > LARGE_BOX_PX;
    return { box, isGrabbed: box === selected || !isLarge };
  }
}

function resizeCursor({ x, y }: Handle): string {
  if (x === 0) return "ns-resize";
  if (y === 0) return "ew-resize";
  return x === y ? "nwse-resize" : "nesw-resize";
}
