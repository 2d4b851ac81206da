import { lazy, type ReactNode, Suspense } from "react";

import styles from "./Chart.module.css";
import type { LineStyle } from "./lineStyle";

const Plot = lazy(() => import("./Plot"));

export interface Line {
  label: string;
  style: LineStyle;
  values: (number | null)[];
  /** Stands back from the line that the page is about. */
  isThin?: boolean;
}

export interface ChartData {
  xLabel: string;
  yLabel: string;
  x: number[];
  lines: Line[];
  /** "unit" fixes both axes to 0..1; "epochs" has whole numbers on x; "wide" has y in 0..1 and
   * an x that is logarithmic away from zero. */
  scale: "unit" | "epochs" | "wide";
}

export interface PlotProps extends ChartData {
  /** The index of a point to ring on the first line. */
  marked?: number;
  /** A click, with the nearest point and line. */
  onPick?: (point: number, line: number) => void;
}

interface ChartProps extends PlotProps {
  title: string;
  note?: ReactNode;
}

export function Chart({ title, note, ...data }: ChartProps) {
  return (
    <figure className={styles.chart}>
      <figcaption className="row">
        <h3>{title}</h3>
        <span className="muted small">{note}</span>
      </figcaption>
      <Suspense fallback={<div className={styles.plot} />}>
        <Plot {...data} />
      </Suspense>
    </figure>
  );
}

export function ChartGrid({ children }: { children: ReactNode }) {
  return <div className={styles.grid}>{children}</div>;
}
