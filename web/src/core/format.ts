// Numbers and times in the panel's language, for components that follow it through `useWords`.
import { language, locale } from "./words";

export type Moment = string | number | Date;

/** From ISO 8601 text or Unix seconds. */
const toDate = (moment: Moment) => new Date(typeof moment === "number" ? moment * 1000 : moment);

const withUnit = (amount: number, unit: string, digits = 0) =>
  amount.toLocaleString(locale(), {
    style: "unit",
    unit,
    unitDisplay: "narrow",
    maximumFractionDigits: digits,
  });

export const formatNumber = (amount: number) => amount.toLocaleString(locale());

/** 12,345 as "12.3K" or "1.2万". */
export const formatCount = (amount: number) =>
  amount.toLocaleString(locale(), { notation: "compact", maximumFractionDigits: 1 });

export function formatBytes(bytes: number) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toLocaleString(locale(), { maximumFractionDigits: 1 })} ${units[power]}`;
}

export function formatDuration(ms: number) {
  if (ms < 1000) return withUnit(ms, "millisecond");
  if (ms < 59_500) return withUnit(ms / 1000, "second", ms < 10_000 ? 1 : 0);
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${withUnit(minutes, "minute")} ${withUnit(seconds % 60, "second")}`;
  return `${withUnit(Math.floor(minutes / 60), "hour")} ${withUnit(minutes % 60, "minute")}`;
}

export const formatTime = (moment: Moment) =>
  toDate(moment).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

const spans = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "5m ago", and the date after a week. */
export function formatAgo(moment: Moment, now = Date.now()) {
  const seconds = (now - toDate(moment).getTime()) / 1000;
  if (seconds > 7 * 86_400) return toDate(moment).toLocaleDateString(locale(), { dateStyle: "medium" });
  const span = spans.find(([, size]) => seconds >= size);
  if (!span) return { en: "just now", zh: "刚刚" }[language.get()];
  return new Intl.RelativeTimeFormat(locale(), { numeric: "auto", style: "narrow" }).format(
    -Math.floor(seconds / span[1]),
    span[0],
  );
}
