import { rectToPane, toPane, type Camera } from "../camera";
import { grown, overlap, type Point, type Rect, type Size } from "../geometry";

/** A box as it is drawn over a picture. */
export interface Mark extends Rect {
  colour: string;
  /** Says in text what the colour says. It is left out where it would hide another label. */
  tag: string;
  /** For a box that is not one of the user's labels. Its line is white; its tag keeps the colour. */
  dashed?: boolean;
  /** Drawn last and bolder, always with its tag. */
  prominent?: boolean;
}

/** What overlays draw on. `camera`, `pane` and the context all count device pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  camera: Camera;
  pane: Size;
  pixelRatio: number;
}

export const HALO = "rgb(0 0 0 / 0.55)";

const TAG_HEIGHT_PX = 13;
const TAG_PADDING_PX = 3;
const CELL_PX = 4;

export function drawMarks(surface: Surface, marks: readonly Mark[]): void {
  const { camera, pane, pixelRatio } = surface;
  const frame = { x: 0, y: 0, ...pane };
  const shown = marks
    .map((mark) => ({ mark, rect: wholePixels(rectToPane(camera, pane, mark)) }))
    .filter(({ rect }) => overlap(grown(rect, 4), frame))
    .sort((a, b) => Number(a.mark.prominent ?? false) - Number(b.mark.prominent ?? false));
  drawOutlines(surface, shown);

  const taken = new TakenCells(pane, CELL_PX * pixelRatio);
  // A tag may lie inside a long crack's box, but not over a pore's.
  const small = shown.filter(({ rect }) => Math.max(rect.width, rect.height) < 80 * pixelRatio);
  for (const { mark, rect } of small) if (!mark.dashed) taken.take(rect);
  surface.context.font = `600 ${10 * pixelRatio}px system-ui, sans-serif`;
  surface.context.textBaseline = "middle";
  const textWidths = new Map<string, number>();
  for (const { mark, rect } of shown) {
    if (!mark.tag) continue;
    const textWidth = textWidths.get(mark.tag) ?? surface.context.measureText(mark.tag).width;
    textWidths.set(mark.tag, textWidth);
    drawTag(surface, mark, rect, textWidth, taken);
  }
}

/**
 * A line runs outside its box, so that it covers none of a small defect.
 * Changing the pen costs more than drawing a box, so it is changed only when it has to be.
 */
function drawOutlines({ context, pixelRatio }: Surface, shown: { mark: Mark; rect: Rect }[]): void {
  const hair = Math.max(Math.round(pixelRatio), 1);
  let pen = { colour: "", lineWidth: 0, dashed: false };
  const stroke = (rect: Rect, colour: string, lineWidth: number, dashed = false) => {
    if (colour !== pen.colour) context.strokeStyle = colour;
    if (lineWidth !== pen.lineWidth) context.lineWidth = lineWidth;
    if (dashed !== pen.dashed) context.setLineDash(dashed ? [4 * hair, 3 * hair] : []);
    pen = { colour, lineWidth, dashed };
    const { x, y, width, height } = grown(rect, lineWidth / 2);
    context.strokeRect(x, y, width, height);
  };
  const weightOf = (mark: Mark) => (mark.prominent ? 2 * hair : hair);
  context.setLineDash([]);
  for (const { mark, rect } of shown) stroke(rect, HALO, weightOf(mark) + hair);
  for (const { mark, rect } of shown) {
    stroke(rect, mark.dashed ? "#fff" : mark.colour, weightOf(mark), mark.dashed);
  }
  context.setLineDash([]);
}

function drawTag(
  { context, pane, pixelRatio }: Surface,
  mark: Mark,
  rect: Rect,
  textWidth: number,
  taken: TakenCells,
) {
  const padding = TAG_PADDING_PX * pixelRatio;
  const width = Math.ceil(textWidth + 2 * padding);
  const height = Math.round(TAG_HEIGHT_PX * pixelRatio);
  const gap = (CELL_PX + 1) * pixelRatio;
  const x = Math.max(rect.x - pixelRatio, 0);
  const above = { x, y: rect.y - gap - height, width, height };
  const below = { x, y: rect.y + rect.height + gap, width, height };
  // Detections prefer the other side, so that a found defect shows both tags.
  const places = (mark.dashed ? [below, above] : [above, below]).filter(
    (place) => place.y >= 0 && place.y + height <= pane.height,
  );
  const place = mark.prominent ? places[0] : places.find((place) => taken.isFree(place));
  if (!place) return;
  taken.take(place);
  context.fillStyle = "rgb(0 0 0 / 0.7)";
  context.fillRect(place.x, place.y, width, height);
  context.fillStyle = mark.colour;
  context.fillText(mark.tag, place.x + padding, place.y + height / 2 + pixelRatio / 2);
}

/** A square to drag by, at a point of the film. */
export function drawHandle(
  { context, camera, pane, pixelRatio }: Surface,
  at: Point,
  sizePx = 5,
): void {
  const size = Math.round(sizePx * pixelRatio);
  const centre = toPane(camera, pane, at);
  const [x, y] = [Math.round(centre.x - size / 2), Math.round(centre.y - size / 2)];
  context.fillStyle = HALO;
  context.fillRect(x - 1, y - 1, size + 2, size + 2);
  context.fillStyle = "#fff";
  context.fillRect(x, y, size, size);
}

function wholePixels(rect: Rect): Rect {
  const [x, y] = [Math.round(rect.x), Math.round(rect.y)];
  return {
    x,
    y,
    width: Math.max(Math.round(rect.x + rect.width) - x, 1),
    height: Math.max(Math.round(rect.y + rect.height) - y, 1),
  };
}

/** A coarse map of the pane's used space, which places tags in time linear in their number. */
class TakenCells {
  readonly #columns: number;
  readonly #rows: number;
  readonly #cells: Uint8Array;

  constructor(
    pane: Size,
    private readonly cellSize: number,
  ) {
    this.#columns = Math.ceil(pane.width / cellSize);
    this.#rows = Math.ceil(pane.height / cellSize);
    this.#cells = new Uint8Array(this.#columns * this.#rows);
  }

  take(rect: Rect): void {
    const { left, right, top, bottom } = this.#cellsOf(rect);
    for (let row = top; row < bottom && left < right; row++) {
      this.#cells.fill(1, row * this.#columns + left, row * this.#columns + right);
    }
  }

  isFree(rect: Rect): boolean {
    const { left, right, top, bottom } = this.#cellsOf(rect);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        if (this.#cells[row * this.#columns + column]) return false;
      }
    }
    return true;
  }

  #cellsOf({ x, y, width, height }: Rect) {
    return {
      left: Math.max(Math.floor(x / this.cellSize), 0),
      right: Math.min(Math.ceil((x + width) / this.cellSize), this.#columns),
      top: Math.max(Math.floor(y / this.cellSize), 0),
      bottom: Math.min(Math.ceil((y + height) / this.cellSize), this.#rows),
    };
  }
}
