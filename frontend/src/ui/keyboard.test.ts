import { expect, it } from "vitest";

import { Keyboard, keyName, keysKeptBy } from "./keyboard";

const PLAIN = { code: "", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

it.each([
  ["Caps Lock", { key: "R" }, "R"],
  ["a Mac", { key: "z", metaKey: true, shiftKey: true }, "Ctrl+Shift+Z"],
  ["a Korean layout", { key: "ㅗ", code: "KeyH" }, "H"],
  ["a French layout's digits", { key: "2", shiftKey: true }, "2"],
  ["a German layout's brackets", { key: "]", ctrlKey: true, altKey: true }, "]"],
  ["the browser's own zoom", { key: "+", ctrlKey: true }, "Ctrl++"],
  ["the browser's own tabs", { key: "1", altKey: true }, "Alt+1"],
])("names keys with %s", (_, press, name) => {
  expect(keyName({ ...PLAIN, ...press })).toBe(name);
});

const BODY = { tagName: "BODY" };
const SLIDER = { tagName: "INPUT", type: "range" };
const TAB = { tagName: "INPUT", type: "radio" };
const TEXT_FIELDS = [
  { tagName: "TEXTAREA" },
  { tagName: "INPUT", type: "text" },
  { tagName: "INPUT", type: "number" },
  { tagName: "INPUT", type: "search" },
  { tagName: "DIV", isContentEditable: true },
];

function setUp(...keys: string[]) {
  const keyboard = new Keyboard();
  const ran: string[] = [];
  const prevented: string[] = [];
  const stop = keyboard.listen(() => [{ keys, description: "", run: (_, key) => ran.push(key) }]);
  const press = (key: string, focus: Parameters<typeof keysKeptBy>[0] = BODY, repeat = false) => {
    const event = { ...PLAIN, key, repeat, preventDefault: () => void prevented.push(key) };
    keyboard.press(event as KeyboardEvent, keysKeptBy(focus));
  };
  return { keyboard, ran, prevented, stop, press };
}

it.each(TEXT_FIELDS)("leaves every key to %o", (field) => {
  const { ran, prevented, press } = setUp("Space", "B", "/", "Backspace", "Escape");
  for (const key of [" ", "b", "/", "Backspace", "Escape"]) press(key, field);
  expect([ran, prevented]).toEqual([[], []]);
});

it.each([SLIDER, TAB, { tagName: "SELECT" }])("leaves only the arrows to %o", (control) => {
  const { ran, press } = setUp("Space", "B", "ArrowLeft");
  for (const key of [" ", "b", "ArrowLeft"]) press(key, control);
  expect(ran).toEqual(["Space", "B"]);
});

it.each([BODY, SLIDER, TAB, ...TEXT_FIELDS])("knows that Space is held in %o", (focus) => {
  const { keyboard, press } = setUp();
  press(" ", focus);
  keyboard.release({ key: "b" });
  expect(keyboard.isSpaceHeld.get()).toBe(true);
  keyboard.release({ key: " " });
  expect(keyboard.isSpaceHeld.get()).toBe(false);
});

it("runs a held key once, and nothing for a page that has gone", () => {
  const { ran, prevented, stop, press } = setUp("B");
  press("b");
  press("b", BODY, true);
  stop();
  press("b");
  expect([ran, prevented]).toEqual([["B"], ["b", "b"]]);
});

it("gives a key to the first shortcut that applies in each table", () => {
  const { keyboard, ran, press } = setUp("Escape");
  keyboard.listen(() =>
    ["resting", "first", "second"].map((name) => ({
      keys: ["Escape"],
      description: name,
      applies: () => name !== "resting",
      run: () => ran.push(name),
    })),
  );
  press("Escape");
  expect(ran).toEqual(["Escape", "first"]);
});
