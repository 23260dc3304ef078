// What stands in for content that is absent, on its way or refused.
import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useWords, type Data } from "../core";
import type { Tone } from "./Badge";
import { Button } from "./Button";
import { commonWords } from "./words";

export function Empty(props: { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="state">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children && <p className="muted">{props.children}</p>}
      {props.action}
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry?: () => void }) {
  const w = useWords(commonWords);
  return (
    <Empty
      icon={CircleAlert}
      title={w.failed}
      action={retry && <Button onClick={retry}>{w.tryAgain}</Button>}
    >
      {message}
    </Empty>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label={useWords(commonWords).loading}>
      <LoaderCircle className="spin" />
    </div>
  );
}

/** Draws `children` with the data once there is some. */
export function Loaded<T>({ from, children }: { from: Data<T>; children: (data: T) => ReactNode }) {
  if (from.data !== undefined) return children(from.data);
  return from.error ? <Failure message={from.error.message} retry={from.refresh} /> : <Loading />;
}

const icons = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = icons[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div className="grow plain-text">{children}</div>
      {action}
    </div>
  );
}
