import "uplot/dist/uPlot.min.css";

import { useEffect, useEffectEvent, useRef, useState } from "react";
import uPlot from "uplot";

import { formatScore } from "../ui/format";
import type { ChartData, PlotProps } from "./Chart";
import styles from "./Chart.module.css";
import { LineSwatch } from "./LineSwatch";

const EPOCH_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500];
const WIDE_TICKS = [0, 0.1, 0.2, 0.5, ...EPOCH_TICKS, 1000, 2000, 5000];
const ARCSINH = 4;

export default function Plot({ marked, onPick, ...data }: PlotProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  // Pages that poll pass equal data again and again; only a real change should redraw.
  const dataJson = JSON.stringify(data);

  const pick = useEffectEvent((plot: uPlot) => {
    const { idx, top } = plot.cursor;
    if (idx == null || top === undefined) return;
    const height = plot.posToVal(top, "y");
    const gaps = data.lines.map(({ values }) => Math.abs((values[idx] ?? Infinity) - height));
    onPick?.(idx, gaps.indexOf(Math.min(...gaps)));
  });

  useEffect(() => {
    const element = frame.current!;
    const plot = draw(JSON.parse(dataJson) as ChartData, element, setHovered, marked);
    plot.over.addEventListener("click", () => pick(plot));
    const observer = new ResizeObserver(() => plot.setSize(sizeOf(element)));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [dataJson, marked]);

  const { x, xLabel, yLabel, lines, scale } = data;
  const shown = hovered ?? marked ?? (scale === "epochs" ? x.length - 1 : null);
  return (
    <>
      <div
        ref={frame}
        role="img"
        aria-label={`${yLabel} against ${xLabel}`}
        className={styles.plot}
        data-pickable={onPick && ""}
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
        {hovered !== null && (
          <li>
            {xLabel} <span className={styles.value}>{Number(x[hovered]?.toPrecision(3))}</span>
          </li>
        )}
      </ul>
    </>
  );
}

function sizeOf(element: HTMLElement) {
  return { width: element.clientWidth, height: element.clientHeight };
}

function ring(point: number): uPlot.Plugin {
  const mark = Object.assign(document.createElement("div"), { className: styles.mark });
  const place = (plot: uPlot) => {
    mark.style.left = `${plot.valToPos(plot.data[0][point] ?? 0, "x")}px`;
    mark.style.top = `${plot.valToPos(plot.data[1]?.[point] ?? 0, "y")}px`;
    plot.over.append(mark);
  };
  return { hooks: { draw: place } };
}

function draw(
  data: ChartData,
  element: HTMLElement,
  onHover: (index: number | null) => void,
  marked: number | undefined,
) {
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
  const isUnit = data.scale !== "epochs";
  const isWide = data.scale === "wide";
  const ticks: uPlot.Axis = isWide
    ? {
        splits: (_, __, first, last) =>
          WIDE_TICKS.filter((at) => at >= first && at <= last && (last < 5 || at % 0.5 === 0)),
        filter: (_, splits) => splits,
      }
    : { incrs: isUnit ? [0.2, 0.5] : EPOCH_TICKS };
  const options: uPlot.Options = {
    ...sizeOf(element),
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: {
        time: false,
        distr: isWide ? ARCSINH : 1,
        range: (_, first, last) => [first, Math.max(last, first + 1)],
      },
      y: { range: (_, __, most) => [0, isUnit ? 1.01 : most * 1.08 || 1] },
    },
    axes: [
      { ...axis, label: data.xLabel, size: 24, ...ticks },
      { ...axis, label: data.yLabel, size: 46 },
    ],
    series: [
      {},
      ...data.lines.map(({ style, isThin }) => ({
        stroke: style.colour,
        dash: style.dash.map((length) => length * devicePixelRatio),
        width: isThin ? 1 : 2.25,
        spanGaps: true,
        points: { show: !isUnit && data.x.length <= 20, fill: style.colour },
      })),
    ],
    plugins: marked === undefined ? [] : [ring(marked)],
    hooks: { setCursor: [(plot) => onHover(plot.cursor.idx ?? null)] },
  };
  return new uPlot(options, [data.x, ...data.lines.map((line) => line.values)], element);
}
