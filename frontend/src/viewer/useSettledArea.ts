import { useEffect, useState } from "react";

import type { Rect } from "./geometry";
import type { View } from "./view";

const SETTLE_MS = 150;

/** The film pixels in sight, as of the last pause in panning and zooming. */
export function useSettledArea(view: View, isWanted = true): Rect | null {
  const [area, setArea] = useState<Rect | null>(null);
  useEffect(() => {
    if (!isWanted) return;
    let timer: ReturnType<typeof setTimeout>;
    const readSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setArea(view.visibleArea), SETTLE_MS);
    };
    const unsubscribe = view.camera.subscribe(readSoon);
    readSoon();
    return () => {
      clearTimeout(timer);
      unsubscribe();
      setArea(null);
    };
  }, [view, isWanted]);
  return area;
}
