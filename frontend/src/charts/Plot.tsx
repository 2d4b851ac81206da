import "uplot/dist/uPlot.min.css";

import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";

import { formatScore } from "../ui/format";
import type { ChartData } from "./Chart";
import styles from "./Chart.module.css";
import { LineSwatch } from "./LineSwatch";

const EPOCH_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500];

export default function Plot(data: ChartData) {
  const frame = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  // Pages that poll pass equal data again and again; only a real change should redraw.
  const dataJson = JSON.stringify(data);

  useEffect(() => {
    const element = frame.current!;
    const plot = draw(JSON.parse(dataJson) as ChartData, element, setHovered);
    const observer = new ResizeObserver(() => plot.setSize(sizeOf(element)));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [dataJson]);

  const { x, xLabel, yLabel, lines, scale } = data;
  const shown = hovered ?? (scale === "epochs" ? x.length - 1 : null);
  return (
    <>
      <div
        ref={frame}
        role="img"
        aria-label={`${yLabel} against ${xLabel}`}
        className={styles.plot}
      />
      <ul className={styles.legend}>
        {lines.map((line, index) => (
          <li key={index}>
            <LineSwatch style={line.style} /> {line.label}
            <span className={styles.value}>
              {shown !== null && formatScore(line.values[shown])}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

function sizeOf(element: HTMLElement) {
  return { width: element.clientWidth, height: element.clientHeight };
}

function draw(data: ChartData, element: HTMLElement, onHover: (index: number | null) => void) {
  const css = getComputedStyle(element);
  const font = `12px ${css.fontFamily}`;
  const axis: uPlot.Axis = {
    font,
    labelFont: font,
    labelSize: 18,
    stroke: css.getPropertyValue("--colour-muted"),
    grid: { stroke: css.getPropertyValue("--colour-line"), width: 1 },
    ticks: { show: false },
  };
  const isUnit = data.scale === "unit";
  const options: uPlot.Options = {
    ...sizeOf(element),
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: (_, first, last) => [first, Math.max(last, first + 1)] },
      y: { range: (_, __, most) => [0, isUnit ? 1.01 : most * 1.08 || 1] },
    },
    axes: [
      { ...axis, label: data.xLabel, size: 24, incrs: isUnit ? [0.2, 0.5] : EPOCH_TICKS },
      { ...axis, label: data.yLabel, size: 46 },
    ],
    series: [
      {},
      ...data.lines.map(({ style }) => ({
        stroke: style.colour,
        dash: style.dash.map((length) => length * devicePixelRatio),
        width: 2,
        spanGaps: true,
        points: { show: !isUnit && data.x.length <= 20, fill: style.colour },
      })),
    ],
    hooks: { setCursor: [(plot) => onHover(plot.cursor.idx ?? null)] },
  };
  return new uPlot(options, [data.x, ...data.lines.map((line) => line.values)], element);
}
