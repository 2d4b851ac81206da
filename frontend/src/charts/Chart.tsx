import { lazy, type ReactNode, Suspense } from "react";

import styles from "./Chart.module.css";
import type { LineStyle } from "./lineStyle";

const Plot = lazy(() => import("./Plot"));

export interface Line {
  label: string;
  style: LineStyle;
  values: (number | null)[];
}

export interface ChartData {
  xLabel: string;
  yLabel: string;
  x: number[];
  lines: Line[];
  /** "unit" fixes both axes to 0..1; "epochs" has whole numbers on x. */
  scale: "unit" | "epochs";
}

interface ChartProps extends ChartData {
  title: string;
  note?: string;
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
