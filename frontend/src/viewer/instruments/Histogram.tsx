import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { histogramQuery } from "../../api/films";
import type { Film } from "../../api/types";
import type { Rect } from "../geometry";
import type { GreyWindow } from "../rendering/tone";
import { rangeOf, Trace } from "./Trace";

interface HistogramProps {
  title: string;
  film: Film;
  picture: string;
  /** From 0. */
  channel: number;
  /** Null while there is nothing to count. */
  area: Rect | null;
  window?: GreyWindow;
}

/** Heights are square roots, or a threshold's one tall bar would flatten all the others. */
export function Histogram({ title, film, picture, channel, area, window }: HistogramProps) {
  const query = area && { ...area, picture, channel: channel + 1, snapshot: film.snapshot };
  const { data, error } = useQuery({
    ...histogramQuery(film, query),
    placeholderData: query ? keepPreviousData : undefined,
  });
  const { low, bin_width, counts } = data ?? { low: 0, bin_width: 1, counts: [] };
  const span = counts.length * bin_width;
  const heights = counts.map(Math.sqrt);
  const band = window && data && ([(window.low - low) / span, (window.high - low) / span] as const);
  return (
    <Trace
      label={`Histogram of ${title}`}
      values={heights}
      range={[0, rangeOf(heights)[1]]}
      band={band}
      bars
    >
      <span>{data && low}</span>
      <span className="truncate">{error?.message ?? title}</span>
      <span>{data && low + span - 1}</span>
    </Trace>
  );
}
