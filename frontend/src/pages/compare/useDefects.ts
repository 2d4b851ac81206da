import { useEffect, useEffectEvent, useMemo } from "react";

import { boxAt, inReadingOrder, nextBox } from "../../editor/boxGeometry";
import type { LabelBox, Labels } from "../../editor/labels";
import type { Shortcut } from "../../ui/keyboard";
import { Observable } from "../../ui/observable";
import type { FilmPointer, Tool } from "../../viewer/controls/pointer";
import { ARROWS, panByArrow } from "../../viewer/controls/shortcuts";
import type { View } from "../../viewer/view";

export type Defects = ReturnType<typeof useDefects>;

/** The film's defects in reading order, and the ways to select one. Ignored regions are none. */
export function useDefects(
  view: View,
  labels: Labels | null,
  selectedId: string | null,
  onSelect: (id: string | null) => void,
) {
  const all = useMemo(
    () => inReadingOrder(labels?.boxes.filter((box) => box.class_id !== null) ?? [], view.film),
    [labels, view],
  );
  const selected = all.find(({ id }) => id === selectedId);
  const select = (box: LabelBox | undefined) => {
    onSelect(box?.id ?? null);
    if (box) view.reveal(box);
  };
  const step = (direction: 1 | -1) => select(nextBox(all, view.film, selectedId, direction));

  // The tool must outlast renders, as a new one would end a drag.
  const { tool, clicked } = useMemo(() => {
    const clicked = new Observable<{ box: LabelBox | undefined } | null>(null);
    const under = (pointer: FilmPointer | null) =>
      pointer && view.overlaysShown.get() ? boxAt(all, pointer, pointer.scale) : undefined;
    const tool: Tool = {
      press: () => null,
      click: (pointer) => clicked.set({ box: under(pointer) }),
      hover: (pointer) => (under(pointer) ? "pointer" : "grab"),
    };
    return { tool, clicked };
  }, [all, view]);
  const onClick = useEffectEvent(() => select(clicked.get()?.box));
  useEffect(() => clicked.subscribe(() => onClick()), [clicked]);

  // A link that names a box and no place opens on that box.
  const revealLinked = useEffectEvent(() => selected && view.isFitted && view.reveal(selected));
  useEffect(() => void revealLinked(), []);

  const shortcuts: Shortcut[] = [
    {
      keys: [...Object.keys(ARROWS), "[", "]"],
      shown: ["Arrows", "[", "]"],
      description: "Previous, next defect",
      repeats: true,
      run: (event, key) => {
        if (all.length === 0 && key in ARROWS) panByArrow(view, event);
        else step(["ArrowLeft", "ArrowUp", "["].includes(key) ? -1 : 1);
      },
    },
    {
      keys: Object.keys(ARROWS).map((arrow) => `Shift+${arrow}`),
      shown: ["Shift+Arrows"],
      description: "Pan in steps",
      repeats: true,
      run: (event) => panByArrow(view, event),
    },
    { keys: ["Escape"], description: "Deselect", run: () => select(undefined) },
  ];
  return { all, selected, isMissing: selectedId !== null && !selected, step, tool, shortcuts };
}
