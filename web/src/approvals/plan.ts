// A plan's YAML as steps. Keys that the panel has no field for pass through unchanged.
import { parse } from "yaml";

export interface Plan {
  text: string;
  roles: string[];
}

export interface PlannedStep {
  id: string;
  role: string;
  brief: string;
  after?: string[];
  inputs?: string[];
  outputs?: string[];
}

export const lists = ["after", "inputs", "outputs"] as const;

function isStep(value: unknown): value is PlannedStep {
  const step = Object(value) as Record<string, unknown>;
  const isText = (member: unknown) => typeof member === "string";
  const isList = (member: unknown) => member === undefined || (Array.isArray(member) && member.every(isText));
  return [step.id, step.role, step.brief].every(isText) && lists.every((name) => isList(step[name]));
}

export function stepsOf(text: string): PlannedStep[] | undefined {
  try {
    const steps: unknown = parse(text);
    return Array.isArray(steps) && steps.every(isStep) ? steps : undefined;
  } catch {
    return undefined;
  }
}

/** Without the blank lines that typing leaves in its lists. */
export function tidied(step: PlannedStep): PlannedStep {
  const kept = lists.map((name) => [name, step[name]?.map((item) => item.trim()).filter(Boolean)] as const);
  return {
    ...step,
    ...Object.fromEntries(kept.map(([name, items]) => [name, items?.length ? items : undefined])),
  };
}
