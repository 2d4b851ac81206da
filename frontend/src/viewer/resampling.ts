import type { Rect, Size } from "./geometry";
import type { Samples } from "./tone";

/** Interleaved samples, row by row. */
export interface Block extends Size {
  samples: Samples;
}

/** One value a screen pixel: a grey, three 8-bit channels as 0xBBGGRR, or -1 for no picture. */
export interface Screen extends Size {
  values: Int32Array;
}

/** Weights count 128ths, which keeps every product within 31 bits. */
const WHOLE = 128;

/** For each screen pixel along one axis: two source offsets, and the weight of the second. */
interface Taps {
  first: number;
  near: Int32Array;
  far: Int32Array;
  weights: Int32Array;
}

/**
 * Stretches a block over `target`, in whole screen pixels. Only what is on screen is read, so the
 * cost follows the pane's size and not the tiles'. `channel` is null for all three.
 */
export function resample(
  { samples, width, height }: Block,
  channel: number | null,
  target: Rect,
  blends: boolean,
  screen: Screen,
): void {
  const step = samples.length / (width * height);
  const columns = tapsFor(target.x, target.width, screen.width, width, step, blends);
  const rows = tapsFor(target.y, target.height, screen.height, height, width * step, blends);
  const isBlended = blends && (target.width !== width || target.height !== height);
  const { values } = screen;
  const count = columns.near.length;
  for (let row = 0; row < rows.near.length; row++) {
    const to = (rows.first + row) * screen.width + columns.first;
    const upper = rows.near[row]! + (channel ?? 0);
    if (isBlended) {
      const blend = channel === null ? blendColours : blendGreys;
      const lower = rows.far[row]! + (channel ?? 0);
      blend(samples, upper, lower, rows.weights[row]!, columns, values, to);
    } else if (row > 0 && rows.near[row] === rows.near[row - 1]) {
      values.copyWithin(to, to - screen.width, to - screen.width + count);
    } else if (channel === null) {
      for (let column = 0; column < count; column++) {
        const at = upper + columns.near[column]!;
        values[to + column] = samples[at]! | (samples[at + 1]! << 8) | (samples[at + 2]! << 16);
      }
    } else {
      for (let column = 0; column < count; column++) {
        values[to + column] = samples[upper + columns.near[column]!]!;
      }
    }
  }
}

function tapsFor(
  start: number,
  span: number,
  screenSide: number,
  sourceSide: number,
  stride: number,
  blends: boolean,
): Taps {
  const first = Math.max(start, 0);
  const count = Math.max(Math.min(start + span, screenSide) - first, 0);
  const [near, far, weights] = [
    new Int32Array(count),
    new Int32Array(count),
    new Int32Array(count),
  ];
  for (let index = 0; index < count; index++) {
    const centre = ((first + index - start + 0.5) * sourceSide) / span;
    const position = blends ? Math.max(centre - 0.5, 0) : centre;
    const whole = Math.floor(position);
    near[index] = whole * stride;
    far[index] = Math.min(whole + 1, sourceSide - 1) * stride;
    weights[index] = Math.round((position - whole) * WHOLE);
  }
  return { first, near, far, weights };
}

function blendGreys(
  samples: Samples,
  upper: number,
  lower: number,
  down: number,
  { near, far, weights }: Taps,
  values: Int32Array,
  to: number,
): void {
  const up = WHOLE - down;
  for (let column = 0; column < near.length; column++) {
    const left = samples[upper + near[column]!]! * up + samples[lower + near[column]!]! * down;
    const right = samples[upper + far[column]!]! * up + samples[lower + far[column]!]! * down;
    values[to + column] = ((left << 7) + (right - left) * weights[column]! + 0x2000) >> 14;
  }
}

/** Red and blue share one multiplication. */
function blendColours(
  samples: Samples,
  upper: number,
  lower: number,
  down: number,
  { near, far, weights }: Taps,
  values: Int32Array,
  to: number,
): void {
  for (let column = 0; column < near.length; column++) {
    const a = upper + near[column]!;
    const b = upper + far[column]!;
    const c = lower + near[column]!;
    const d = lower + far[column]!;
    const right = weights[column]!;
    const ofD = (right * down) >> 7;
    const ofB = right - ofD;
    const ofC = down - ofD;
    const ofA = WHOLE - right - ofC;
    const redBlue =
      (samples[a]! | (samples[a + 2]! << 16)) * ofA +
      (samples[b]! | (samples[b + 2]! << 16)) * ofB +
      (samples[c]! | (samples[c + 2]! << 16)) * ofC +
      (samples[d]! | (samples[d + 2]! << 16)) * ofD;
    const green =
      samples[a + 1]! * ofA + samples[b + 1]! * ofB + samples[c + 1]! * ofC + samples[d + 1]! * ofD;
    values[to + column] = (((redBlue + 0x400040) >> 7) & 0xff00ff) | (((green + 0x40) >> 7) << 8);
  }
}
