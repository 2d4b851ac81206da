import { useEffect, useState } from "react";
import { useLocation } from "react-router";

import { searchOf, viewAt, withPlace } from "./place";
import type { View } from "./view";

/** Browsers limit how often an address may change, and a drag would pass that limit. */
const SETTLE_MS = 200;

/**
 * A view that starts where the address says, and keeps its place and the page's `settings` there.
 * `low` and `high` are the film's own window, which changes when its polarity is corrected.
 */
export function useView(film: View["film"], low: number, high: number, settings = ""): View {
  const { pathname, search } = useLocation();
  const [view] = useState(() => viewAt(search, film, { low, high }));

  useEffect(() => view.setOwnWindow({ low, high }), [view, low, high]);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    // Not through the router: that would render the page, and cancel a navigation under way.
    const record = () => {
      if (location.pathname !== pathname) return;
      history.replaceState(history.state, "", pathname + searchOf(withPlace(settings, view)));
    };
    const recordSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(record, SETTLE_MS);
    };
    const unsubscribe = view.camera.subscribe(recordSoon);
    recordSoon();
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [view, pathname, settings]);

  return view;
}
