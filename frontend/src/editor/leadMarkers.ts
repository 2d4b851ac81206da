import type { Point } from "../viewer/geometry";
import { drawMarks, type Mark, type Surface } from "../viewer/rendering/marks";
import type { Overlay } from "../viewer/rendering/paneRenderer";

type Marker = Point & { mm: number };

const SIDE_PX = 8;

export function markOfMarker({ x, y, mm }: Marker): Mark {
  const square = { x: x - SIDE_PX / 2, y: y - SIDE_PX / 2, width: SIDE_PX, height: SIDE_PX };
  return { ...square, colour: "#8fbfe8", tag: `Marker ${mm} mm`, prominent: true };
}

/** A film's lead markers over `labels`. */
export function withMarkers(labels: Overlay, markers: readonly Marker[] | undefined): Overlay {
  if (!markers?.length) return labels;
  const draw = (surface: Surface) => {
    labels.draw(surface);
    drawMarks(surface, markers.map(markOfMarker));
  };
  return { draw, sources: labels.sources };
}
