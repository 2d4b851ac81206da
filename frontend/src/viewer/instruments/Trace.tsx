import type { ReactNode } from "react";

import styles from "./Trace.module.css";

interface TraceProps {
  label: string;
  values: readonly number[];
  /** The values at the bottom and the top. */
  range: readonly [number, number];
  /** A stretch to mark, in shares of the width. */
  band?: readonly [number, number];
  /** Draws each value as a bar, and not as a point on a line. */
  bars?: boolean;
  /** The caption's parts, spread over its width. */
  children?: ReactNode;
}

/** A small plot with no axes, for profiles and histograms beside the film. */
export function Trace({ label, values, range: [low, high], band, bars, children }: TraceProps) {
  const width = Math.max(values.length - (bars ? 0 : 1), 1);
  const heights = values.map((value) => (98 - (96 * (value - low)) / (high - low || 1)).toFixed(1));
  const path = bars
    ? `M0 98${heights.map((y) => `V${y}h1`).join("")}V98`
    : heights.map((y, x) => `${x ? "L" : "M"}${x} ${y}`).join("");
  return (
    <figure className={styles.trace}>
      <svg role="img" aria-label={label} viewBox={`0 0 ${width} 100`} preserveAspectRatio="none">
        {band && <rect x={band[0] * width} width={(band[1] - band[0]) * width} height={100} />}
        <path d={path} className={bars ? styles.bars : styles.line} />
      </svg>
      <figcaption>{children}</figcaption>
    </figure>
  );
}

export function rangeOf(values: readonly number[]): [number, number] {
  return [
    values.reduce((least, value) => Math.min(least, value), Infinity),
    values.reduce((most, value) => Math.max(most, value), -Infinity),
  ];
}
