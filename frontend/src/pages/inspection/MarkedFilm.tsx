import { useEffect, useMemo, useRef } from "react";

import type { FilmRecord } from "../../api/inspections";
import type { Film } from "../../api/types";
import { drawHatching, NEUTRAL_COLOUR } from "../../editor/labelOverlay";
import { markOfMarker } from "../../editor/leadMarkers";
import { useObserved } from "../../ui/useObserved";
import { describeFailure, pictureOf, tileCache } from "../../viewer/filmPictures";
import pane from "../../viewer/Pane.module.css";
import { drawMarks, type Surface } from "../../viewer/rendering/marks";
import { PaneRenderer } from "../../viewer/rendering/paneRenderer";
import { View } from "../../viewer/view";
import styles from "./Inspection.module.css";

const COLOURS = { true: "#74c9a6", false: "#ff8a6b", null: "#f0e442" };

/** The whole film with its indications numbered. It takes no input, so the page scrolls over it. */
export function MarkedFilm({ film, record }: { film: Film; record: FilmRecord }) {
  const surface = useRef<HTMLDivElement>(null);
  const picture = useMemo(() => pictureOf(film), [film]);
  const renderer = useMemo(
    () =>
      new PaneRenderer(new View(film, { low: film.window_low, high: film.window_high }), tileCache),
    [film],
  );
  const state = useObserved(renderer.state);
  useEffect(() => renderer.attach(surface.current!), [renderer]);
  useEffect(() => renderer.showPicture(picture, 0), [renderer, picture]);
  useEffect(
    () => renderer.showOverlay({ draw: (on) => drawRecord(on, record), sources: [] }),
    [renderer, record],
  );
  return (
    <div
      className={`${pane.pane} ${styles.picture}`}
      style={{ aspectRatio: film.width / film.height }}
    >
      <div
        ref={surface}
        className={pane.surface}
        role="img"
        aria-label={`Film ${film.name}, marked`}
        aria-busy={state !== "sharp"}
      />
      {state === "loading" && <p className={pane.loading}>Loading detail…</p>}
      {state === "failed" && <p className={pane.failed}>{describeFailure(picture)}</p>}
    </div>
  );
}

function drawRecord(surface: Surface, { indications, ignored, markers }: FilmRecord): void {
  for (const area of ignored) drawHatching(surface, area);
  drawMarks(surface, [
    ...ignored.map((area) => ({ ...area, colour: NEUTRAL_COLOUR, tag: "Not assessed" })),
    ...markers.map(markOfMarker),
    ...indications.map((each) => ({
      ...each,
      colour: COLOURS[`${each.acceptable}`],
      tag: String(each.number),
      prominent: each.acceptable === false,
    })),
  ]);
}
