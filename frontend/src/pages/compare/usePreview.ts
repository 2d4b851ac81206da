import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { fetchPreview } from "../../api/recipes";
import type { Film, Recipe, Schemas } from "../../api/types";
import { pictureOf } from "../../viewer/filmPictures";
import type { Rect } from "../../viewer/geometry";
import type { Picture } from "../../viewer/rendering/pyramid";
import { useSettledArea } from "../../viewer/useSettledArea";
import type { View } from "../../viewer/view";
import { stageOf } from "./settings";

export type Parameters = Recipe["parameters"];

/** The recipe that is open beside the panes, and the pane that shows it. */
export interface Tuning {
  pane: number;
  recipe: string;
  /** Null until a slider is moved. */
  draft: Parameters | null;
}

export type Preview = ReturnType<typeof usePreview>;

const MAX_PIXELS = 1_500_000;
/** A preview has no pyramid, so further out some of its pixels would be skipped. */
const LEAST_ZOOM = 0.5;

function fitsPreview(view: View, area: Rect | null): boolean {
  const zoom = view.camera.get().scale * devicePixelRatio;
  return area !== null && area.width * area.height <= MAX_PIXELS && zoom >= LEAST_ZOOM;
}

/** Zooms in no further than a preview needs. */
export function zoomForPreview(view: View): void {
  if (fitsPreview(view, view.visibleArea)) return;
  const filling = Math.sqrt((view.pane.width * view.pane.height) / (0.98 * MAX_PIXELS));
  view.zoomTo(Math.max(filling, LEAST_ZOOM / devicePixelRatio), view.camera.get());
}

/** The draft's picture of the area in view, at the stage that its pane shows. Null with no draft. */
export function usePreview(
  film: Film,
  view: View,
  tuning: Tuning | null,
  shownName: string | null,
) {
  const draft = tuning?.draft ?? null;
  const area = useSettledArea(view, draft !== null);
  const parameters = draft && shownName === "raw" ? { method: "raw" } : draft;
  const wanted =
    parameters && area && fitsPreview(view, area)
      ? { ...area, parameters, stage: stageOf(shownName ?? "") }
      : null;
  const [asked, setAsked] = useState(wanted);
  const result = useQuery({
    queryKey: ["previews", film.id, film.picture_version, asked],
    queryFn: asked ? () => loadPreview(film, asked) : skipToken,
    placeholderData: asked ? keepPreviousData : undefined,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
  // The server can't drop a preview half-way, so the next waits, and those between are skipped.
  if (!result.isFetching && JSON.stringify(wanted) !== JSON.stringify(asked)) setAsked(wanted);

  if (!draft) return null;
  return {
    picture: (wanted && !result.error && result.data) || null,
    isTooWide: area !== null && wanted === null,
    isCurrent: wanted !== null && !result.isFetching,
    error: result.error,
  };
}

async function loadPreview(film: Film, body: Schemas["PreviewRequest"]): Promise<Picture> {
  const bytes = await fetchPreview(film, body);
  const patch = {
    area: body,
    width: body.width,
    height: body.height,
    samples: new Uint8Array(bytes),
  };
  return { ...pictureOf(film, "preview"), patch };
}
