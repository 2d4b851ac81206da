import { expect, it } from "vitest";

import { adjusted, autoWindow, lookupTable, shade } from "./tone";

it("tells apart 16-bit values that share their high byte", () => {
  const table = lookupTable({ low: 40000, high: 40051 }, 0xffff);
  const pixels = new Uint32Array(4);
  shade(Uint16Array.of(0, 40001, 40002, 65535), 0, table, pixels);
  expect([...pixels]).toEqual([0xff000000, 0xff050505, 0xff0a0a0a, 0xffffffff]);
});

it("shows a recipe's own values, in colour or one channel in grey", () => {
  const table = lookupTable(adjusted({ low: 0, high: 255 }, { brightness: 0, contrast: 0 }), 0xff);
  const samples = Uint8Array.of(1, 2, 3, 250, 127, 128);
  const pixels = new Uint32Array(2);
  shade(samples, null, table, pixels);
  expect([...new Uint8Array(pixels.buffer)]).toEqual([1, 2, 3, 255, 250, 127, 128, 255]);
  shade(samples, 1, table, pixels);
  expect([...new Uint8Array(pixels.buffer)]).toEqual([2, 2, 2, 255, 127, 127, 127, 255]);
});

it("brightens by lowering the window, and adds contrast by narrowing it", () => {
  const own = { low: 100, high: 300 };
  expect(adjusted(own, { brightness: 0.25, contrast: 1 })).toEqual({ low: 100, high: 200 });
});

it("has a window for a flat area, and none for no area", () => {
  expect(autoWindow(Uint32Array.of(0, 0, 9, 0))).toEqual({ low: 1, high: 3 });
  expect(autoWindow(new Uint32Array(4))).toBeNull();
});
