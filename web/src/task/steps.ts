// Steps as the task page shows them: each with its parts, and with their time and tokens in its own.
import { tokensOf, type Step, type StepState, type Task } from "../board/types";
import { useWords, wordFor } from "../core";
import { words } from "./words";

export interface Whole extends Step {
  parts: Step[];
  tokens: number;
  ms: number;
}

/** A step that had begun when its task stopped is no longer at work. */
export function stateOf(task: Task, step: Step, parts: Step[] = []): StepState | "paused" | "cancelled" {
  const state =
    step.state === "pending" && parts.some((part) => part.state !== "pending") ? "running" : step.state;
  if (state !== "running" && state !== "waiting") return state;
  if (task.status === "cancelled" || task.status === "failed") return "cancelled";
  return state === "running" && task.status !== "running" ? "paused" : state;
}

export function withParts(step: Step, parts: Step[] = []): Whole {
  const sum = (amount: (each: Step) => number) =>
    [step, ...parts].reduce((total, each) => total + amount(each), 0);
  return { ...step, parts, tokens: sum((each) => tokensOf(each.usage)), ms: sum((each) => each.ms ?? 0) };
}

export function wholesOf(steps: Step[]): Whole[] {
  const parts = new Map(steps.map((step) => [step.id, [] as Step[]]));
  for (const step of steps) parts.get(step.part_of ?? "")?.push(step);
  return steps.filter((step) => !step.part_of).map((step) => withParts(step, parts.get(step.id)));
}

/** The steps that every plan has are named in the panel's language. */
export function useStepName() {
  const { kinds } = useWords(words);
  return (step: Step) => (step.id === (step.kind ?? step.id) ? wordFor(kinds, step.id) : step.id);
}
