import {
  Ban,
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Clock3,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import { useWords } from "../core";
import { Badge, type Tone } from "../ui";
import type { Status, StepState } from "./types";
import { words } from "./words";

export const looks: Record<Status | StepState, { icon: LucideIcon; tone: Tone }> = {
  new: { icon: CircleDashed, tone: "neutral" },
  pending: { icon: CircleDashed, tone: "neutral" },
  idle: { icon: Circle, tone: "neutral" },
  running: { icon: LoaderCircle, tone: "accent" },
  waiting: { icon: Clock3, tone: "warning" },
  paused: { icon: CirclePause, tone: "warning" },
  done: { icon: CircleCheck, tone: "success" },
  failed: { icon: CircleX, tone: "danger" },
  cancelled: { icon: Ban, tone: "neutral" },
};

export function StatusIcon({ status, isStill }: { status: Status | StepState; isStill?: boolean }) {
  const { icon: Icon, tone } = looks[status];
  const className = status === "running" && !isStill ? "status-icon spin" : "status-icon";
  return (
    <Icon className={className} data-tone={tone} role="img" aria-label={useWords(words).statuses[status]} />
  );
}

export function StatusBadge({ status }: { status: Status | StepState }) {
  return <Badge {...looks[status]}>{useWords(words).statuses[status]}</Badge>;
}
