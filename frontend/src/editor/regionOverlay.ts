import { toPane } from "../viewer/camera";
import { drawHandle, type Surface } from "../viewer/rendering/marks";
import type { Overlay } from "../viewer/rendering/paneRenderer";
import type { RegionTool } from "./regionTool";

/** The weld region beneath `labels`. Only editing dims what lies outside: defects may be there. */
export function withRegion(labels: Overlay, tool: RegionTool): Overlay {
  const { region, isEditing, selected, preview } = tool;
  const draw = (surface: Surface) => {
    if (region.get() || isEditing.get()) drawRegion(surface, tool);
    labels.draw(surface);
    if (!isEditing.get()) return;
    tool.corners.forEach((at, index) => drawHandle(surface, at, index === selected.get() ? 12 : 7));
  };
  return { draw, sources: [...labels.sources, region, isEditing, selected, preview] };
}

function drawRegion({ context, camera, pane, pixelRatio }: Surface, tool: RegionTool): void {
  const isEditing = tool.isEditing.get();
  const outline = new Path2D();
  for (const corner of tool.corners) {
    const { x, y } = toPane(camera, pane, corner);
    outline.lineTo(x, y);
  }
  outline.closePath();
  context.save();
  if (isEditing) {
    const outside = new Path2D(outline);
    outside.rect(0, 0, pane.width, pane.height);
    context.fillStyle = "rgb(0 0 0 / 0.35)";
    context.fill(outside, "evenodd");
  }
  context.globalAlpha = isEditing ? 1 : 0.55;
  context.lineWidth = pixelRatio;
  context.strokeStyle = "#000";
  context.stroke(outline);
  if (!isEditing) context.setLineDash([6 * pixelRatio, 6 * pixelRatio]);
  context.strokeStyle = "#8fbfe8";
  context.stroke(outline);
  context.restore();
}
