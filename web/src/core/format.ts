// Numbers and times in the panel's language, for components that follow it through `useWords`.
import { language, locale, type Words } from "./words";

export type Moment = string | number | Date;

/** From ISO 8601 text or Unix seconds. */
const toDate = (moment: Moment) => new Date(typeof moment === "number" ? moment * 1000 : moment);

/** Making a formatter costs far more than using it, so each is made once for a language. */
function perLanguage<T>(make: (locale: string) => T) {
  const made: Partial<Words<T>> = {};
  return () => (made[language.get()] ??= make(locale()));
}

export function numberFormat(options?: Intl.NumberFormatOptions) {
  const formatter = perLanguage((name) => new Intl.NumberFormat(name, options));
  return (amount: number) => formatter().format(amount);
}

export function timeFormat(options: Intl.DateTimeFormatOptions) {
  const formatter = perLanguage((name) => new Intl.DateTimeFormat(name, options));
  return (moment: Moment) => formatter().format(toDate(moment));
}

export const formatNumber = numberFormat();

/** 12,345 as "12.3K" or "1.2万". */
export const formatCount = numberFormat({ notation: "compact", maximumFractionDigits: 1 });

const inTenths = numberFormat({ maximumFractionDigits: 1 });

export function formatBytes(bytes: number) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${inTenths(bytes / 1000 ** power)} ${units[power]}`;
}

const inUnit = (unit: string) =>
  numberFormat({ style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: 1 });
const inMs = inUnit("millisecond");
const inSeconds = inUnit("second");
const inMinutes = inUnit("minute");
const inHours = inUnit("hour");

export function formatDuration(ms: number) {
  if (ms < 1000) return inMs(Math.round(ms));
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return inSeconds(seconds < 10 ? ms / 1000 : seconds);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${inMinutes(minutes)} ${inSeconds(seconds % 60)}`;
  return `${inHours(Math.floor(minutes / 60))} ${inMinutes(minutes % 60)}`;
}

export const formatTime = timeFormat({ dateStyle: "medium", timeStyle: "short" });
const formatDate = timeFormat({ dateStyle: "medium" });
const relative = perLanguage(
  (name) => new Intl.RelativeTimeFormat(name, { numeric: "auto", style: "narrow" }),
);

const spans = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "5m ago", and the date after a week. */
export function formatAgo(moment: Moment, now = Date.now()) {
  const seconds = (now - toDate(moment).getTime()) / 1000;
  if (seconds > 7 * 86_400) return formatDate(moment);
  const span = spans.find(([, size]) => seconds >= size);
  if (!span) return { en: "just now", zh: "刚刚" }[language.get()];
  return relative().format(-Math.floor(seconds / span[1]), span[0]);
}
