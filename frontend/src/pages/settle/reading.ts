import type { DefectClass, Schemas } from "../../api/types";
import { boundsOf } from "../../editor/boxGeometry";
import { captionedMark, drawHatching, labelMark, NEUTRAL_COLOUR } from "../../editor/labelOverlay";
import { capitalise } from "../../ui/format";
import { drawMarks, type Mark } from "../../viewer/rendering/marks";
import type { Overlay } from "../../viewer/rendering/paneRenderer";

export type Reading = Schemas["ReadingDetail"];
export type Pair = Schemas["Pair"];

export const CHOICES = ["first", "second", "neither"] as const;
export type Choice = (typeof CHOICES)[number];

export function boundsOfPair({ first, second, edited }: Pair) {
  return boundsOf([first, second, edited].filter((box) => box !== null));
}

function marksOf(
  pair: Pair,
  choice: Choice | undefined,
  isCurrent: boolean,
  classes: DefectClass[],
): Mark[] {
  if (choice && !isCurrent) {
    const kept = pair.is_edited ? pair.edited : choice !== "neither" && pair[choice];
    return kept ? [{ ...labelMark(kept, classes), colour: NEUTRAL_COLOUR }] : [];
  }
  return (["edited", "first", "second"] as const).flatMap((side) => {
    const box = pair[side];
    if (!box) return [];
    if (side === "edited") return [{ ...labelMark(box, classes), colour: NEUTRAL_COLOUR }];
    const mark = isCurrent
      ? captionedMark(box, classes, capitalise(side))
      : labelMark(box, classes);
    return [{ ...mark, dashed: side === "second" }];
  });
}

/**
 * The first reading is solid and the second dashed. What was chosen, or is agreed, turns grey.
 * Either reader's regions to ignore are hatched.
 */
export function readingsOverlay(
  { pairs, ignored }: Reading,
  choices: ReadonlyMap<string, Choice>,
  current: Pair | undefined,
  classes: DefectClass[],
): Overlay {
  const marks = [...ignored, ...pairs].flatMap((pair) =>
    marksOf(pair, pair.agrees ? "first" : choices.get(pair.key), pair === current, classes),
  );
  const regions = ignored
    .flatMap(({ first, second }) => [first, second])
    .filter((box) => box !== null)
    .filter(({ class_id }) => class_id === null);
  const draw: Overlay["draw"] = (surface) => {
    for (const region of regions) drawHatching(surface, region);
    drawMarks(surface, marks);
  };
  return { draw, sources: [] };
}
