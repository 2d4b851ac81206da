import { expect, it } from "vitest";

import { resample } from "./resampling";
import { adjusted, autoWindow, lookupTable, type Samples, shade } from "./tone";

/** One row of `count` pixels, as RGBA bytes on a screen `width` wide. */
function shown(
  samples: Samples,
  count: number,
  channel: number | null,
  table: Uint8Array,
  width = count,
) {
  const screen = { width, height: 1, values: new Int32Array(width) };
  const target = { x: 0, y: 0, width, height: 1 };
  resample({ samples, width: count, height: 1 }, channel, target, true, screen);
  const pixels = new Int32Array(width);
  shade(screen.values, channel === null, table, pixels);
  return [...new Uint8Array(pixels.buffer)];
}

it("tells apart 16-bit values that share their high byte", () => {
  const table = lookupTable({ low: 40000, high: 40051 }, 0xffff);
  const bytes = shown(Uint16Array.of(0, 40001, 40002, 65535), 4, 0, table);
  expect(bytes.filter((_, index) => index % 4 === 0)).toEqual([0, 5, 10, 255]);
});

it("shows a recipe's own values, in colour or one channel in grey", () => {
  const table = lookupTable(adjusted({ low: 0, high: 255 }, { brightness: 0, contrast: 0 }), 0xff);
  const samples = Uint8Array.of(1, 2, 3, 250, 127, 128);
  expect(shown(samples, 2, null, table)).toEqual([1, 2, 3, 255, 250, 127, 128, 255]);
  expect(shown(samples, 2, 1, table)).toEqual([2, 2, 2, 255, 127, 127, 127, 255]);
});

it("averages pixels when zoomed out, and skips none", () => {
  const table = lookupTable({ low: 0, high: 255 }, 0xff);
  expect(shown(Uint8Array.of(0, 255, 10, 200, 255, 30), 2, null, table, 1)).toEqual([
    100, 255, 20, 255,
  ]);
  const deep = lookupTable({ low: 65280, high: 65535 }, 0xffff);
  expect(shown(Uint16Array.of(65535, 65335), 2, 0, deep, 1)).toEqual([155, 155, 155, 255]);
});

it("bends and inverts the greys within the window", () => {
  const table = lookupTable({ low: 1, high: 5 }, 6, { gamma: 2, isInverted: true });
  expect([...table]).toEqual([255, 255, 127, 75, 34, 0, 0]);
});

it("brightens by lowering the window, and adds contrast by narrowing it", () => {
  const own = { low: 100, high: 300 };
  expect(adjusted(own, { brightness: 0.25, contrast: 1 })).toEqual({ low: 100, high: 200 });
});

it("has a window for a flat area, and none for no area", () => {
  expect(autoWindow(Uint32Array.of(0, 0, 9, 0))).toEqual({ low: 1, high: 3 });
  expect(autoWindow(new Uint32Array(4))).toBeNull();
});
