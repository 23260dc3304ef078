// Stacked bars by uPlot, in the panel's colours and as wide as their container.
import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { shownTheme, useStore } from "../core";

interface ChartProps {
  label: string;
  /** A name for each place along the bottom, such as a day. */
  places: string[];
  series: { label: string; values: number[] }[];
  format: (value: number) => string;
}

const HEIGHT = 220;

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** Each bar reaches the sum of those up to it, and the taller are drawn first. */
function columns({ places, series }: ChartProps): uPlot.AlignedData {
  const upTo = (last: number) =>
    places.map((_, at) => series.slice(0, last + 1).reduce((sum, each) => sum + (each.values[at] ?? 0), 0));
  return [places.map((_, at) => at), ...series.map((_, index) => upTo(index)).reverse()];
}

function barsOf({ series, format }: ChartProps) {
  return series.map(({ label, values }, index): uPlot.Series => ({
    label,
    fill: token(`--series-${index + 1}`),
    stroke: token(`--series-${index + 1}`),
    width: 0,
    paths: uPlot.paths.bars?.({ size: [0.7, 44] }),
    points: { show: false },
    value: (_plot, _value, _series, at) => (at === null ? "" : format(values[at] ?? 0)),
  }));
}

function axesOf({ places, format }: ChartProps): uPlot.Axis[] {
  const axis = { stroke: token("--faint"), font: `11px ${token("--font")}`, ticks: { show: false } };
  return [
    {
      ...axis,
      size: 28,
      space: 64,
      incrs: [1, 2, 5, 7, 14, 30, 60, 120, 365],
      grid: { show: false },
      values: (_plot, ticks) => ticks.map((at) => places[at] ?? ""),
    },
    {
      ...axis,
      size: 58,
      grid: { stroke: token("--line"), width: 1 },
      values: (_plot, ticks) => ticks.map(format),
    },
  ];
}

function draw(chart: ChartProps, box: HTMLElement) {
  const { places } = chart;
  const options: uPlot.Options = {
    width: box.clientWidth,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { time: false, range: [-0.5, places.length - 0.5] },
      y: { range: (_plot, _min, max) => [0, max * 1.08 || 1] },
    },
    axes: axesOf(chart),
    series: [{ label: " ", value: (_plot, at) => places[at] ?? "" }, ...barsOf(chart).reverse()],
  };
  return new uPlot(options, columns(chart), box);
}

export function Chart(chart: ChartProps) {
  const element = useRef<HTMLDivElement>(null);
  const picture = JSON.stringify([chart, useStore(shownTheme)]);
  const drawIn = useEffectEvent((box: HTMLElement) => draw(chart, box));
  useEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    const plot = drawIn(box);
    const observer = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT }));
    observer.observe(box);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [picture]);
  return <div ref={element} className="chart" role="img" aria-label={chart.label} />;
}
