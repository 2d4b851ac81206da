import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "../../api/client";
import type { DefectClass, Schemas } from "../../api/types";
import { boundsOf } from "../../editor/boxGeometry";
import { captionedMark, labelMark, NEUTRAL_COLOUR } from "../../editor/labelOverlay";
import { drawMarks, type Mark } from "../../viewer/marks";
import type { Overlay } from "../../viewer/paneRenderer";

export type Reading = Schemas["ReadingDetail"];
export type Pair = Schemas["Pair"];

export const CHOICES = ["first", "second", "neither"] as const;
export type Choice = (typeof CHOICES)[number];

export function readingQuery(id: number) {
  return queryOptions({
    queryKey: ["second reading", id],
    queryFn: () => unwrap(api.GET("/api/readings/{id}", byId(id))),
    // A copy from when it was open would hide that it is finished.
    gcTime: 0,
  });
}

export function boundsOfPair({ first, second }: Pair) {
  return boundsOf([first, second].filter((box) => box !== null));
}

/** The first reading is solid and the second dashed. What was chosen, or is agreed, turns grey. */
export function readingsOverlay(
  pairs: readonly Pair[],
  choices: ReadonlyMap<string, Choice | undefined>,
  current: Pair | undefined,
  classes: DefectClass[],
): Overlay {
  const marks = pairs.flatMap((pair): Mark[] => {
    const choice = pair.agrees ? "first" : choices.get(pair.key);
    if (choice && pair !== current) {
      const kept = choice !== "neither" && pair[choice];
      return kept ? [{ ...labelMark(kept, classes), colour: NEUTRAL_COLOUR }] : [];
    }
    return (["first", "second"] as const).flatMap((side) => {
      const box = pair[side];
      if (!box) return [];
      const mark =
        pair === current
          ? captionedMark(box, classes, side === "first" ? "First" : "Second")
          : labelMark(box, classes);
      return [{ ...mark, dashed: side === "second" }];
    });
  });
  return { draw: (surface) => drawMarks(surface, marks), sources: [] };
}
