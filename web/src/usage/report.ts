// What /api/usage answers, and how that becomes a chart.
import { formatCount, formatDuration, locale } from "../core";

export interface Figures {
  calls: number;
  prompt: number;
  cached: number;
  generated: number;
  ms: number;
  cost: number;
}

export interface Row extends Figures {
  name: string;
  title?: string;
  day?: string;
}

export interface Report {
  from: string;
  to: string;
  total: Figures;
  days: Row[];
  roles: Row[];
  models: Row[];
  tasks: Row[];
}

/** Prices are in whatever currency config.toml gives them. */
const formatCost = (cost: number) =>
  cost.toLocaleString(locale(), { minimumFractionDigits: 2, maximumFractionDigits: cost < 1 ? 4 : 2 });

export const measures = {
  tokens: { of: (row: Figures) => row.prompt + row.generated, format: formatCount },
  time: { of: (row: Figures) => row.ms, format: formatDuration },
  cost: { of: (row: Figures) => row.cost, format: formatCost },
};
export type Measure = keyof typeof measures;

const DAY_MS = 86_400_000;
const COLOURS = 6;

export function daysBetween(from: string, to: string) {
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  return Array.from({ length }, (_, at) =>
    new Date(Date.parse(from) + at * DAY_MS).toISOString().slice(0, 10),
  );
}

/** The greatest names each get a series, and the rest share the last colour. */
export function seriesOf(
  rows: Row[],
  days: string[],
  measure: Measure,
  names: { unnamed: string; others: string },
) {
  const byName = new Map<string, number[]>();
  for (const row of rows) {
    const values = byName.get(row.name) ?? days.map(() => 0);
    values[days.indexOf(row.day ?? "")] = measures[measure].of(row);
    byName.set(row.name, values);
  }
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const series = [...byName]
    .map(([name, values]) => ({ label: name || names.unnamed, values }))
    .sort((a, b) => sum(b.values) - sum(a.values));
  if (series.length <= COLOURS) return series;
  const rest = series.splice(COLOURS - 1);
  const values = days.map((_, at) => sum(rest.map((each) => each.values[at] ?? 0)));
  return [...series, { label: names.others, values }];
}
