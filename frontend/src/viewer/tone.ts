import { clamp } from "./geometry";

/** The sample values that are shown as black and as white. */
export interface GreyWindow {
  low: number;
  high: number;
}

/** A window relative to a film's own one, so that sliders suit any bit depth and exposure. */
export interface Adjustment {
  /** Shift, in widths of the film's own window. */
  brightness: number;
  /** Doublings of contrast. */
  contrast: number;
}

export type Samples = Uint8Array | Uint16Array;

/** Share of pixels at each end that auto-window lets clip: lead letters, dead pixels, captions. */
const CLIPPED_SHARE = 0.005;

export function adjusted(own: GreyWindow, { brightness, contrast }: Adjustment): GreyWindow {
  const ownWidth = Math.max(own.high - own.low, 1);
  const level = own.low + ownWidth * (0.5 - brightness);
  const width = ownWidth / 2 ** contrast;
  return { low: level - width / 2, high: level + width / 2 };
}

export function adjustmentFor(own: GreyWindow, wanted: GreyWindow): Adjustment {
  const ownWidth = Math.max(own.high - own.low, 1);
  return {
    brightness: 0.5 - ((wanted.low + wanted.high) / 2 - own.low) / ownWidth,
    contrast: Math.log2(ownWidth / Math.max(wanted.high - wanted.low, 1)),
  };
}

/** The screen grey for every sample value from 0 to `maxValue`. */
export function lookupTable({ low, high }: GreyWindow, maxValue: number): Uint8Array {
  const table = new Uint8Array(maxValue + 1);
  const gain = 255 / (high - low);
  for (let value = 0; value <= maxValue; value++) {
    table[value] = clamp(Math.round((value - low) * gain), 0, 255);
  }
  return table;
}

/**
 * Fills little-endian RGBA `pixels` from interleaved samples: in grey from one channel,
 * or in colour from all three when `channel` is null.
 */
export function shade(
  samples: Samples,
  channel: number | null,
  table: Uint8Array,
  pixels: Uint32Array,
): void {
  const count = pixels.length;
  if (channel === null) {
    for (let pixel = 0, at = 0; pixel < count; pixel++, at += 3) {
      const red = table[samples[at]!]!;
      const green = table[samples[at + 1]!]!;
      const blue = table[samples[at + 2]!]!;
      pixels[pixel] = 0xff000000 | (blue << 16) | (green << 8) | red;
    }
    return;
  }
  const step = samples.length / count;
  for (let pixel = 0, at = channel; pixel < count; pixel++, at += step) {
    pixels[pixel] = 0xff000000 | (table[samples[at]!]! * 0x010101);
  }
}

/** The window that spans a histogram's bulk, or null if the histogram is empty. */
export function autoWindow(counts: Uint32Array): GreyWindow | null {
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total === 0) return null;
  const valueAt = (share: number) => {
    let seen = 0;
    return counts.findIndex((count) => (seen += count) > share * total);
  };
  const low = valueAt(CLIPPED_SHARE);
  const high = valueAt(1 - CLIPPED_SHARE);
  return high > low ? { low, high } : { low: low - 1, high: high + 1 };
}
