import { expect, it } from "vitest";

import { keyName } from "./shortcuts";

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
