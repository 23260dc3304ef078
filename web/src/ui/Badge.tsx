// Small marks: a state, a person, a share, a time.
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { createStore, formatAgo, formatTime, language, useStore, type Moment } from "../core";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export function Badge({
  tone = "neutral",
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** A name's first letter, in a colour that the name always has. The factor gives the built-in roles one each. */
export function Avatar({ name, size = 20 }: { name: string; size?: number }) {
  const letters = [...name];
  const series = (letters.reduce((sum, letter) => (sum * 578 + letter.charCodeAt(0)) % 9973, 0) % 6) + 1;
  const style = { width: size, height: size, fontSize: size / 2, "--hue": `var(--series-${series})` };
  return (
    <span className="avatar" style={style} title={name} aria-hidden>
      {letters[0]?.toUpperCase()}
    </span>
  );
}

/** `value` is from 0 to 1. */
export function Progress({ value, label }: { value: number; label: string }) {
  const percent = Math.round(100 * Math.min(value, 1));
  return (
    <div className="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={{ width: `${percent}%` }} />
    </div>
  );
}

const now = createStore(Date.now());
setInterval(() => now.set(Date.now()), 30_000);

export function Ago({ time }: { time: Moment }) {
  useStore(language);
  return (
    <time className="small faint number" title={formatTime(time)}>
      {formatAgo(time, useStore(now))}
    </time>
  );
}
