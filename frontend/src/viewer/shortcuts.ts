import { useEffect, useEffectEvent } from "react";

import type { Point } from "./geometry";
import { toggle } from "./observable";
import type { View } from "./view";

/** One row of the help sheet, and what its keys do. A row without `run` only explains. */
export interface Shortcut {
  /** As `keyName` gives them. */
  keys: string[];
  /** What the help sheet shows, if not the keys themselves. */
  shown?: string[];
  description: string;
  /** Whether holding the key down runs it again. */
  repeats?: boolean;
  /** While this is false, the keys fall to a later shortcut. */
  applies?: () => boolean;
  run?: (event: KeyboardEvent, key: string) => void;
}

export interface ShortcutGroup {
  title: string;
  shortcuts: Shortcut[];
}

export const ZOOM_STEP = Math.SQRT2;

export const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const PAN_STEP_PX = 80;

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** Such as "Ctrl+Shift+Z" or "?". Cmd counts as Ctrl. */
export function keyName({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): string {
  // With a Korean or Cyrillic layout, a letter key goes by its place on the keyboard.
  const isForeign = key === "Process" || (key.length === 1 && key > "~");
  const name = isForeign && code.startsWith("Key") ? code.slice(3) : key;
  // Which modifiers it takes to type a symbol depends on the layout, so they don't count.
  const isSymbol = name.length === 1 && !/[a-z]/i.test(name);
  const isAltGraph = isSymbol && altKey && !/\d/.test(name);
  return [
    (ctrlKey || metaKey) && !isAltGraph && "Ctrl",
    altKey && !isAltGraph && "Alt",
    shiftKey && !isSymbol && "Shift",
    name.length === 1 ? name.toUpperCase() : name,
  ]
    .filter(Boolean)
    .join("+");
}

export function useShortcuts(groups: ShortcutGroup[]): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (belongsToControl(event) || document.querySelector("dialog[open]")) return;
    const key = keyName(event);
    const shortcuts = groups.flatMap((group) => group.shortcuts);
    const shortcut = shortcuts.find(
      ({ keys, run, applies }) => run && keys.includes(key) && applies?.() !== false,
    );
    if (!shortcut) return;
    if (key !== "Escape") event.preventDefault();
    if (!event.repeat || shortcut.repeats) shortcut.run?.(event, key);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}

/** A slider or a list keeps its arrows. A text field keeps every key. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || !target.matches("input, select, textarea")) return false;
  return key in ARROWS || !target.matches("select, [type=range], [type=checkbox], [type=radio]");
}

export function arrowOf(event: KeyboardEvent): Point {
  return ARROWS[event.key as keyof typeof ARROWS];
}

export function panByArrow(view: View, event: KeyboardEvent): void {
  const { x, y } = arrowOf(event);
  view.panBy(-x * PAN_STEP_PX, -y * PAN_STEP_PX);
}

export function viewShortcuts(view: View): Shortcut[] {
  return [
    { keys: ["Wheel"], description: "Zoom at the pointer" },
    { keys: ["Space+drag", "Middle drag"], description: "Pan" },
    {
      keys: Object.keys(ARROWS),
      shown: ["Arrows"],
      description: "Pan in steps",
      repeats: true,
      run: (event) => panByArrow(view, event),
    },
    {
      keys: ["+", "=", "-"],
      shown: ["+", "−"],
      description: "Zoom in, out",
      repeats: true,
      run: (_, key) => view.zoomBy(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP),
    },
    { keys: ["F"], description: "Fit the film", run: () => view.fit() },
    {
      keys: ["Z"],
      description: "Actual pixels (1:1)",
      run: () => view.zoomTo(1 / devicePixelRatio),
    },
    { keys: ["Right drag"], description: "Brightness and contrast" },
    { keys: ["A"], description: "Auto-window on the view", run: () => view.autoWindow() },
    {
      keys: ["E"],
      description: "Auto-window on an area that you drag",
      run: () => view.toggleInstrument("window"),
    },
    { keys: ["Shift+A"], description: "Reset the greys", run: () => view.resetGreys() },
    { keys: ["Shift+I"], description: "Invert", run: () => view.invert() },
    {
      keys: ["Shift+H"],
      description: "Histogram and gamma",
      run: () => toggle(view.isHistogramShown),
    },
    { keys: ["G"], description: "Magnifier", run: () => toggle(view.isMagnifying) },
    {
      keys: ["M"],
      description: "Ruler and line profile",
      run: () => view.toggleInstrument("ruler"),
    },
    {
      keys: ["O"],
      description: "Flip between original and recipe",
      run: () => toggle(view.isFlipped),
    },
    { keys: ["H"], description: "Hide or show the boxes", run: () => toggle(view.overlaysShown) },
  ];
}
