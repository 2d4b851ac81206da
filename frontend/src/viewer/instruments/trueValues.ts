import { useEffect, useReducer } from "react";

import { tileCache } from "../filmPictures";
import { lengthOf, type Line, type Point } from "../geometry";
import { type Picture, samplesOf, tilesIn } from "../rendering/pyramid";

/** A pointer that is only passing over a tile should not fetch it. */
const REST_MS = 100;

/**
 * Each channel's values at some points on the film, or null until they have come.
 * They are read at full resolution, since a zoomed-out pane holds only averages.
 */
export function useTrueValues(picture: Picture, points: Point[]): number[][] | null {
  const [, reread] = useReducer((count: number) => count + 1, 0);
  const { patch, tileSize } = picture;
  const pixels = points.map(({ x, y }) => ({
    x: Math.min(Math.floor(x), picture.width - 1),
    y: Math.min(Math.floor(y), picture.height - 1),
  }));
  const keyOf = ({ x, y }: Point) => `${Math.floor(x / tileSize)} ${Math.floor(y / tileSize)}`;
  const onePerTile = patch ? [] : new Map(pixels.map((pixel) => [keyOf(pixel), pixel])).values();
  const places = [...onePerTile].flatMap((at) =>
    tilesIn(picture, 0, { ...at, width: 1, height: 1 }),
  );
  const urls = places.map(({ url }) => url).join(" ");
  const tiles = new Map(
    places.map(({ url, area }) => {
      const tile = tileCache.get(url);
      return [keyOf(area), tile && { area, samples: samplesOf(picture, tile) }];
    }),
  );
  const isMissing = [...tiles.values()].includes(undefined);

  useEffect(() => {
    if (!isMissing) return;
    const owner = {};
    const timer = setTimeout(() => {
      tileCache.want(owner, urls.split(" "), reread);
      // A pane may have fetched them meanwhile.
      reread();
    }, REST_MS);
    return () => {
      clearTimeout(timer);
      tileCache.release(owner);
    };
  }, [urls, isMissing]);

  const channels = Array.from({ length: picture.channels }, (): number[] => []);
  for (const pixel of pixels) {
    const source = patch ?? tiles.get(keyOf(pixel));
    if (!source) return null;
    const [x, y] = [pixel.x - source.area.x, pixel.y - source.area.y];
    if (x < 0 || y < 0 || x >= source.area.width || y >= source.area.height) return null;
    const at = (y * source.area.width + x) * channels.length;
    channels.forEach((values, channel) => values.push(source.samples[at + channel]!));
  }
  return channels;
}

/** At most a pixel apart, so that a hairline crack across the line can't fall between two. */
export function pointsAlong(line: Line): Point[] {
  const { from, to } = line;
  const steps = Math.max(Math.ceil(lengthOf(line)), 1);
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: from.x + ((to.x - from.x) * step) / steps,
    y: from.y + ((to.y - from.y) * step) / steps,
  }));
}
