import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";

import { levelFor, type Picture, tilesIn } from "./pyramid";
import { TileCache } from "./tileCache";

describe("the pyramid", () => {
  const size = { width: 1025, height: 301 };
  const picture: Picture = {
    ...size,
    name: "film",
    baseUrl: "",
    version: "v",
    tileSize: 256,
    levels: 4,
    channels: 1,
  };

  it("never shows a level coarser than the screen", () => {
    expect([8, 1, 0.51, 0.5, 0.26, 0.001].map((scale) => levelFor(picture, scale))).toEqual([
      0, 0, 0, 1, 1, 3,
    ]);
  });

  it("cuts edge tiles short, rounding up", () => {
    const tiles = tilesIn(picture, 1, { x: 600, y: -50, width: 5000, height: 5000 });
    expect(tiles.map(({ url, width, height }) => [url, width, height])).toEqual([
      ["/1/1/0?v=v", 256, 151],
      ["/1/2/0?v=v", 1, 151],
    ]);
  });
});

describe("the tile cache", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());
  const pane = {};

  it("skips tiles that a pan has left behind", async () => {
    const fetchTile = vi.fn((url: string) => Promise.resolve(new ArrayBuffer(url.length)));
    const cache = new TileCache(fetchTile, 100);
    cache.want(pane, [..."abcdefgh"]);
    cache.want(pane, [..."az"]);
    await vi.runAllTimersAsync();
    expect(fetchTile.mock.calls.flat().join("")).toBe("abcdz");
  });

  it("drops the least recently used tile, but never one on show", async () => {
    const cache = new TileCache(() => Promise.resolve(new ArrayBuffer(10)), 30);
    const show = async (urls: string) => {
      cache.want(pane, [...urls]);
      await vi.runAllTimersAsync();
      return [..."abcdefgh"].filter((url) => cache.get(url)).join("");
    };
    await show("abc");
    cache.get("a");
    expect(await show("d")).toBe("acd");
    expect(await show("efgh")).toBe("efgh");
  });

  it("tries a failed tile again after a pause", async () => {
    const fetchTile = vi
      .fn()
      .mockRejectedValueOnce(new Error())
      .mockResolvedValue(new ArrayBuffer(1));
    const cache = new TileCache(fetchTile, 100);
    cache.want(pane, ["a"]);
    await vi.advanceTimersByTimeAsync(1000);
    expect([cache.hasFailed("a"), fetchTile.mock.calls.length]).toEqual([true, 1]);
    await vi.runAllTimersAsync();
    expect([cache.hasFailed("a"), cache.get("a")?.byteLength]).toEqual([false, 1]);
  });
});
