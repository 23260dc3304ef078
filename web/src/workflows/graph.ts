// Changes to the order of steps. A step is named by its index, and the trigger by TRIGGER.
import { fieldsOf, isFields, kinds, listOf, nameOf, type Kind, type Step, type Template } from "./template";

export const TRIGGER = -1;

/** A step that does not say what it requires comes after the one above it. */
export function requirements(steps: Step[]): string[][] {
  return steps.map((step, index) =>
    step.requires !== undefined && step.requires !== null
      ? listOf(step.requires)
      : index
        ? [nameOf(steps[index - 1])]
        : [],
  );
}

export interface Link {
  from: number;
  to: number;
}

export function linksOf(steps: Step[]): Link[] {
  const places = new Map(steps.map((step, index) => [nameOf(step), index]));
  return requirements(steps).flatMap((names, to) =>
    (names.length ? [...new Set(names)].flatMap((name) => places.get(name) ?? []) : [TRIGGER]).map(
      (from) => ({ from, to }),
    ),
  );
}

/** The step and all that wait for it, directly or not. */
export function followersOf(steps: Step[], index: number) {
  const links = linksOf(steps);
  const found = new Set([index]);
  for (const each of found) for (const { from, to } of links) if (from === each) found.add(to);
  return found;
}

/** Runs `change` on what each step requires, and then writes "requires" only where the order does not say it. */
function reorder({ steps }: Template, change: (requires: Map<Step, string[]>) => void) {
  const before = requirements(steps);
  const requires = new Map(steps.map((step, index) => [step, before[index] ?? []]));
  change(requires);
  requirements(steps).forEach((present, index) => {
    const step = steps[index] ?? {};
    const wanted = [...new Set(requires.get(step))];
    if (wanted.join() !== present.join()) step.requires = wanted;
  });
}

function unusedName(steps: Step[], kind: Kind) {
  const taken = new Set(steps.map(nameOf));
  let number = 1;
  while (taken.has(`${kind}_${number}`)) number++;
  return `${kind}_${number}`;
}

/** Where a new step goes: after one step, and before those of its followers that are listed. */
export interface Place {
  after: number;
  before: number[];
}

/** The new step's index is `place.after + 1`. */
export function addStep(template: Template, kind: Kind, place: Place) {
  const { steps } = template;
  const added = { step: unusedName(steps, kind), ...structuredClone(kinds[kind]) };
  const leader = nameOf(steps[place.after]);
  reorder(template, (requires) => {
    for (const follower of steps.filter((_, index) => place.before.includes(index)))
      requires.set(follower, [
        ...(requires.get(follower) ?? []).filter((name) => name !== leader),
        added.step,
      ]);
    requires.set(added, place.after === TRIGGER ? [] : [leader]);
    steps.splice(place.after + 1, 0, added);
  });
}

/** Its followers then wait for what it waited for. */
export function removeStep(template: Template, index: number) {
  reorder(template, (requires) => {
    const [removed = {}] = template.steps.splice(index, 1);
    const inherited = requires.get(removed) ?? [];
    for (const [step, names] of requires)
      requires.set(
        step,
        names.flatMap((name) => (name === nameOf(removed) ? inherited : name)),
      );
  });
}

export function setLink(template: Template, { from, to }: Link, isLinked: boolean) {
  const leader = nameOf(template.steps[from]);
  const follower = template.steps[to] ?? {};
  reorder(template, (requires) => {
    const others = (requires.get(follower) ?? []).filter((name) => name !== leader);
    if (from !== TRIGGER) requires.set(follower, isLinked ? [...others, leader] : others);
    else if (isLinked) requires.set(follower, []);
  });
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (isFields(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
  return typeof value === "string" ? change(value) : value;
}

/** Renames it in "requires" and in the steps' expressions too. The checker reports any other mention. */
export function renameStep({ steps }: Template, index: number, name: string) {
  const old = nameOf(steps[index]);
  // A quotation, a field after its dot and a function's name are matched whole, and so never equal `old`.
  const inExpression = (text: string) =>
    text.replace(/'[^']*'|"[^"]*"|\.?[\p{L}\p{N}_]+\(?/gu, (word) => (word === old ? name : word));
  const inFilling = (text: string) => text.replace(/(?<!\$)\$\{('[^']*'|[^}'])*\}/g, inExpression);
  for (const step of steps)
    for (const [key, value] of Object.entries(step))
      step[key] = mapTexts(
        value,
        ["requires", "when", "for_each", "uses"].includes(key) ? inExpression : inFilling,
      );
  fieldsOf(steps[index]).step = name;
}
