// uPlot in the panel's colours, as wide as its container.
import { useEffect, useRef } from "react";
import uPlot from "uplot";
import { formatCount, shownTheme, useStore } from "../core";

export interface ChartProps {
  label: string;
  /** A name for each place along the bottom, such as a day. */
  places: string[];
  series: { label: string; values: number[] }[];
  /** Bars are stacked. */
  kind?: "bars" | "lines";
  height?: number;
  format?: (value: number) => string;
}

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** Each bar reaches the sum of those up to it, and the taller are drawn first. */
function columns({ places, series, kind }: Required<ChartProps>): uPlot.AlignedData {
  const upTo = (last: number) =>
    places.map((_, at) => series.slice(0, last + 1).reduce((sum, each) => sum + (each.values[at] ?? 0), 0));
  const drawn = series.map((each, index) => (kind === "bars" ? upTo(index) : each.values));
  return [places.map((_, at) => at), ...drawn.reverse()];
}

function options(
  { places, series, kind, height, format }: Required<ChartProps>,
  width: number,
): uPlot.Options {
  const axis = { stroke: token("--faint"), font: `11px ${token("--font")}`, ticks: { show: false } };
  const drawn = series.map(({ label, values }, index): uPlot.Series => {
    const colour = token(`--series-${(index % 6) + 1}`);
    const look =
      kind === "bars"
        ? { fill: colour, width: 0, paths: uPlot.paths.bars?.({ size: [0.7, 44] }), points: { show: false } }
        : { width: 2 };
    return {
      label,
      stroke: colour,
      ...look,
      value: (_plot, _value, _series, at) => (at === null ? "" : format(values[at] ?? 0)),
    };
  });
  return {
    width,
    height,
    cursor: { y: false, drag: { x: false }, points: { show: kind === "lines" && undefined } },
    scales: {
      x: { time: false, range: [-0.5, places.length - 0.5] },
      y: { range: (_plot, _min, max) => [0, max * 1.08 || 1] },
    },
    axes: [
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
    ],
    series: [{ label: " ", value: (_plot, at) => places[at] ?? "" }, ...drawn.reverse()],
  };
}

export function Chart({
  label,
  places,
  series,
  kind = "bars",
  height = 220,
  format = formatCount,
}: ChartProps) {
  const element = useRef<HTMLDivElement>(null);
  const theme = useStore(shownTheme);
  useEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    const chart = { label, places, series, kind, height, format };
    const plot = new uPlot(options(chart, box.clientWidth), columns(chart), box);
    const observer = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height }));
    observer.observe(box);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [label, places, series, kind, height, format, theme]);
  return <div ref={element} className="chart" role="img" aria-label={label} />;
}
