import { toPane } from "../viewer/camera";
import type { Point } from "../viewer/geometry";
import { HALO, type Surface } from "../viewer/rendering/marks";
import type { Overlay } from "../viewer/rendering/paneRenderer";

export interface Pin extends Point {
  text: string;
}

const HEAD_RADIUS_PX = 9;
const HEAD_OFFSET_PX = 24;
/** The needle stops short of its point, which may be a pore of a few pixels. */
const GAP_PX = 4;

/** Comments' pins over `labels`. */
export function withPins(labels: Overlay, pins: readonly Pin[]): Overlay {
  const draw = (surface: Surface) => {
    labels.draw(surface);
    for (const pin of pins) drawPin(surface, pin);
  };
  return { draw, sources: labels.sources };
}

function drawPin({ context, camera, pane, pixelRatio }: Surface, pin: Pin): void {
  const { x, y } = toPane(camera, pane, pin);
  context.save();
  context.translate(x, y);
  context.scale(pixelRatio, pixelRatio);
  const shape = new Path2D();
  shape.moveTo(GAP_PX, GAP_PX);
  shape.lineTo(HEAD_OFFSET_PX - HEAD_RADIUS_PX, HEAD_OFFSET_PX - 3);
  shape.arc(HEAD_OFFSET_PX, HEAD_OFFSET_PX, HEAD_RADIUS_PX, 1.1 * Math.PI, 1.4 * Math.PI, true);
  shape.closePath();
  context.strokeStyle = HALO;
  context.lineWidth = 2;
  context.stroke(shape);
  context.fillStyle = "#8fbfe8";
  context.fill(shape);
  context.fillStyle = "#0d1821";
  context.font = "700 11px system-ui, sans-serif";
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(pin.text, HEAD_OFFSET_PX, HEAD_OFFSET_PX + 0.5);
  context.restore();
}
