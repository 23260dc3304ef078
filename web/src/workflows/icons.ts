import {
  BellRing,
  Clock,
  FileText,
  FolderInput,
  Hand,
  MousePointerClick,
  ShieldCheck,
  Sparkles,
  Users,
  Variable,
  Webhook,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import type { Kind } from "./template";

/** Each kind's icon, and the number of its colour among the series. */
export const looks: Record<Kind, { icon: LucideIcon; series: number }> = {
  tool: { icon: Wrench, series: 5 },
  think: { icon: Sparkles, series: 6 },
  write: { icon: FileText, series: 6 },
  team: { icon: Users, series: 6 },
  ask: { icon: Hand, series: 3 },
  check: { icon: ShieldCheck, series: 2 },
  set: { icon: Variable, series: 2 },
  notify: { icon: BellRing, series: 4 },
};

const triggerIcons = { manual: MousePointerClick, webhook: Webhook, cron: Clock, file: FolderInput };
export type TriggerType = keyof typeof triggerIcons;
export const triggerTypes = Object.keys(triggerIcons) as TriggerType[];
export const triggerTypeOf = (given: unknown) => triggerTypes.find((type) => type === given) ?? "manual";
export const triggerLook = (given: unknown) => ({ icon: triggerIcons[triggerTypeOf(given)], series: 1 });
