import { useTrueValues } from "./trueValues";
import { useObserved } from "../../ui/useObserved";
import type { Shown, View } from "../view";

/** The stored value of the pixel under the cursor: one channel's, or all three where they differ. */
export function PixelValue({ view, picture, channel }: { view: View } & Omit<Shown, "name">) {
  const { x, y } = useObserved(view.cursor) ?? { x: -1, y: -1 };
  const isOnFilm = x >= 0 && y >= 0 && x < picture.width && y < picture.height;
  const values = useTrueValues(picture, isOnFilm ? [{ x, y }] : [])?.flat();
  if (!isOnFilm) return null;
  if (!values) return "…";
  return channel === null && new Set(values).size > 1 ? values.join(" · ") : values[channel ?? 0];
}
