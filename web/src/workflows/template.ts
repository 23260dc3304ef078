// A template as plain values. It may be unsound while it is being edited, so no member's type is trusted.
import { textOf } from "../core/values";

export type Fields = Record<string, unknown>;
export type Step = Fields;
export interface Template extends Fields {
  steps: Step[];
}

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

/** One item stands for a list of one, as it does for the checker. */
export const listOf = (value: unknown) => [value ?? []].flat().map(textOf);

export const nameOf = (step: Step | undefined) => textOf(step?.step);

/** Each kind of step, with the keys that a new one starts with. */
export const kinds = {
  tool: { tool: "" },
  think: { brief: "" },
  write: { brief: "", outputs: ["outbox/report.md"] },
  team: { brief: "", team: [] },
  ask: { ask: "" },
  check: { check: [] },
  set: { set: {} },
  notify: { notify: "" },
};
export type Kind = keyof typeof kinds;
export const kindNames = Object.keys(kinds) as Kind[];

export function kindOf(step: Step): Kind {
  const own = (["tool", "set", "ask", "notify", "team"] as const).find((key) => key in step);
  return own ?? ("outputs" in step ? "write" : "check" in step && !("brief" in step) ? "check" : "think");
}

/** What the step does, in its own words. */
export function gistOf(step: Step) {
  const listed = [...Object.keys(fieldsOf(step.set)), ...listOf(step.check)].join(", ");
  return textOf(step.tool ?? step.brief ?? step.ask ?? step.notify ?? listed);
}

export const isEmpty = (value: unknown) => ["", "[]", "{}"].includes(textOf(value));

/** Sets a key, or removes it where the value says nothing. */
export function put(fields: Fields, key: string, value: unknown) {
  if (isEmpty(value)) delete fields[key];
  else fields[key] = value;
}
