import { rectToPane, visibleRect, type Camera } from "./camera";
import { overlap, type Rect, type Size } from "./geometry";
import { levelFor, tilesIn, type Picture, type TilePlace } from "./pyramid";
import type { TileCache } from "./tileCache";
import { lookupTable, shade, type GreyWindow, type Samples } from "./tone";

export type PictureState = "loading" | "sharp" | "failed";

/** From this many screen pixels per film pixel, pixels are shown as squares and not blended. */
const CRISP_FROM = 2;

interface ShadedTile {
  canvas: HTMLCanvasElement;
  table: Uint8Array | null;
}

/** Draws one channel, or all three, of a picture. Coarser tiles stand in for those still loading. */
export class PictureLayer {
  /** Only the last frame's tiles, which bounds memory while a pan reuses nearly all of them. */
  #shaded = new Map<string, ShadedTile>();
  #window: GreyWindow = { low: NaN, high: NaN };
  #table: Uint8Array = new Uint8Array();
  readonly #scratch: Uint32Array<ArrayBuffer>;
  #level: number;

  constructor(
    private readonly picture: Picture,
    private readonly channel: number | null,
    private readonly cache: TileCache,
    private readonly onChange: () => void,
  ) {
    this.#scratch = new Uint32Array(picture.tileSize ** 2);
    this.#level = picture.levels - 1;
  }

  /** `camera` and `pane` are in device pixels. */
  draw(context: CanvasRenderingContext2D, camera: Camera, pane: Size, window: GreyWindow) {
    if (window.low !== this.#window.low || window.high !== this.#window.high) {
      this.#window = window;
      this.#table = lookupTable(window, this.picture.channels === 1 ? 0xffff : 0xff);
    }
    const area = visibleRect(camera, pane);
    this.#level = levelFor(this.picture, camera.scale);
    const wanted = tilesIn(this.picture, this.#level, area);
    const overview = tilesIn(this.picture, this.picture.levels - 1, area);
    const urls = [...overview, ...wanted].map((place) => place.url);
    this.cache.want(this, urls, this.onChange);

    const available = new Map<string, TilePlace>();
    for (const place of wanted) {
      const best = this.#bestAvailable(place);
      if (best) available.set(best.url, best);
    }
    const shaded = new Map<string, ShadedTile>();
    context.imageSmoothingEnabled = camera.scale < CRISP_FROM;
    for (const place of [...available.values()].sort((a, b) => b.level - a.level)) {
      const tile = this.#shade(place);
      shaded.set(place.url, tile);
      // Whole device pixels, or hairlines would show between tiles and pass for cracks.
      const { x, y, width, height } = rectToPane(camera, pane, place.area);
      const [left, top] = [snapped(x), snapped(y)];
      context.drawImage(
        tile.canvas,
        left,
        top,
        snapped(x + width) - left,
        snapped(y + height) - top,
      );
    }
    this.#shaded = shaded;
    return this.#stateOf(wanted.filter((place) => !available.has(place.url)));
  }

  /** Adds the shown samples within `area` to a histogram. */
  sample = (area: Rect, counts: Uint32Array): void => {
    const { channels } = this.picture;
    const [firstChannel, stride] = this.channel === null ? [0, 1] : [this.channel, channels];
    for (const wanted of tilesIn(this.picture, this.#level, area)) {
      const place = this.#bestAvailable(wanted);
      const part = overlap(wanted.area, area);
      if (!place || !part) continue;
      const samples = this.#samples(place);
      const step = 2 ** place.level;
      const [x, y] = [part.x - place.area.x, part.y - place.area.y];
      const left = Math.floor(x / step);
      const right = Math.min(Math.ceil((x + part.width) / step), place.width);
      const bottom = Math.min(Math.ceil((y + part.height) / step), place.height);
      for (let row = Math.floor(y / step); row < bottom; row++) {
        const end = (row * place.width + right) * channels;
        for (
          let at = (row * place.width + left) * channels + firstChannel;
          at < end;
          at += stride
        ) {
          counts[samples[at]!]!++;
        }
      }
    }
  };

  dispose(): void {
    this.cache.release(this);
  }

  #stateOf(missing: TilePlace[]): PictureState {
    if (missing.length === 0) return "sharp";
    return missing.some((place) => this.cache.hasFailed(place.url)) ? "failed" : "loading";
  }

  #bestAvailable(wanted: TilePlace): TilePlace | undefined {
    for (let level = wanted.level; level < this.picture.levels; level++) {
      const [place] = tilesIn(this.picture, level, wanted.area);
      if (place && this.cache.get(place.url)) return place;
    }
    return undefined;
  }

  #samples(place: TilePlace): Samples {
    const bytes = this.cache.get(place.url)!;
    return this.picture.channels === 1 ? new Uint16Array(bytes) : new Uint8Array(bytes);
  }

  #shade(place: TilePlace): ShadedTile {
    const { width, height } = place;
    const tile = this.#shaded.get(place.url) ?? {
      canvas: Object.assign(document.createElement("canvas"), { width, height }),
      table: null,
    };
    if (tile.table !== this.#table) {
      const pixels = this.#scratch.subarray(0, width * height);
      shade(this.#samples(place), this.channel, this.#table, pixels);
      const bytes = new Uint8ClampedArray(pixels.buffer, 0, pixels.byteLength);
      tile.canvas.getContext("2d")!.putImageData(new ImageData(bytes, width, height), 0, 0);
      tile.table = this.#table;
    }
    return tile;
  }
}

/** Rounds so that two tiles agree on their shared edge even when it falls on a half pixel. */
function snapped(position: number): number {
  return Math.round(position + 1e-6);
}
