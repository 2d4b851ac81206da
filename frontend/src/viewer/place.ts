import type { GreyWindow } from "./rendering/tone";
import { View } from "./view";

/** The address's `at=x,y,zoom` says where on the film a view is, so a link can point at a defect. */
export function withPlace(search: string, view: View): URLSearchParams {
  const parameters = new URLSearchParams(search);
  if (view.isFitted) {
    parameters.delete("at");
  } else {
    const { x, y, scale } = view.camera.get();
    parameters.set("at", [Math.round(x), Math.round(y), Number(scale.toPrecision(3))].join());
  }
  return parameters;
}

/** Commas and at signs stay as they are, to keep addresses readable. */
export function searchOf(parameters: URLSearchParams): string {
  return parameters.size > 0
    ? `?${parameters.toString().replaceAll("%2C", ",").replaceAll("%40", "@")}`
    : "";
}

export function viewAt(search: string, film: View["film"], ownWindow: GreyWindow): View {
  const view = new View(film, ownWindow);
  const place = new URLSearchParams(search).get("at") ?? "";
  const [x = NaN, y = NaN, scale = NaN] = place.split(",").map(Number);
  if (Number.isFinite(x + y + scale) && scale > 0) view.startAt({ x, y, scale });
  return view;
}
