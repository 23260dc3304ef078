// The editor's state is the YAML text itself. A change is made to the values, carried into the syntax tree, and
// merged into the text, so that comments, unknown keys and the layout of untouched lines all stay.
import { diff3Merge } from "node-diff3";
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Document,
  type ScalarTag,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { textOf } from "../core/values";
import { isFields, type Fields, type Template } from "./template";

/** As for Cadre, only what JSON would read as a number is one: 007 and no are text. */
const literal: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => value === null || typeof value === "number" || typeof value === "boolean",
  test: /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null|~|)$/,
  resolve: (source): unknown => (["", "~"].includes(source) ? null : JSON.parse(source)),
  stringify: ({ source, value }) => source ?? JSON.stringify(value),
};

const parse = (text: string, lineCounter?: LineCounter) =>
  parseDocument(text, { schema: "failsafe", customTags: [literal], stringKeys: true, lineCounter });

/** Null unless the steps can be drawn. */
function templateOf(document: Document): Template | null {
  try {
    const value: unknown = document.errors.length ? null : document.toJS({ maxAliasCount: 0 });
    return isFields(value) && Array.isArray(value.steps) && value.steps.every(isFields)
      ? (value as Template)
      : null;
  } catch {
    return null;
  }
}

function stepNodes(document: Document): unknown[] {
  const steps = document.get("steps");
  return isSeq(steps) ? steps.items : [];
}

export interface Reading {
  template: Template | null;
  /** The index of the step that a line is in, or -1. */
  stepAt: (line: number) => number;
}

export function read(text: string): Reading {
  const lines = new LineCounter();
  const document = parse(text, lines);
  const holds = (line: number) => (node: unknown) => {
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    return lines.linePos(start).line <= line && line <= lines.linePos(end - 1).line;
  };
  return { template: templateOf(document), stepAt: (line) => stepNodes(document).findIndex(holds(line)) };
}

interface Carrying {
  document: Document;
  /** The node that each step came from, wherever it has moved. */
  origins: Map<unknown, unknown>;
}

function carryMembers(carrying: Carrying, map: YAMLMap, fields: Fields) {
  map.items = map.items.filter(({ key }) => Object.hasOwn(fields, String(key)));
  for (const [key, value] of Object.entries(fields)) {
    const pair = map.items.find((each) => String(each.key) === key);
    if (pair) pair.value = carry(carrying, pair.value, value);
    else map.items.push(carrying.document.createPair(key, carry(carrying, undefined, value)));
  }
}

function carryItems(carrying: Carrying, list: YAMLSeq, values: unknown[]) {
  const isSpaced = list.items.some((item) => isNode(item) && item.spaceBefore);
  const unused = [...list.items];
  list.items = values.map((value, index) => {
    const same = unused.findIndex((item) => isScalar(item) && item.value === value);
    const origin = carrying.origins.get(value) ?? (same < 0 ? undefined : unused.splice(same, 1)[0]);
    const item = carry(carrying, origin, value);
    if (isNode(item) && isSpaced && item !== list.items[index]) item.spaceBefore = index > 0;
    return item;
  });
}

function nodeFor(carrying: Carrying, old: unknown, value: unknown) {
  const node = carrying.document.createNode(isFields(value) ? {} : Array.isArray(value) ? [] : value);
  if (isSeq(node) && Array.isArray(value)) node.flow = !value.some(isFields);
  if (!isNode(old)) return node;
  const { comment, commentBefore, spaceBefore } = old;
  const style = isScalar(old) && typeof value === "string" && old.value !== "" ? { type: old.type } : {};
  return Object.assign(node, { comment, commentBefore, spaceBefore }, style);
}

/** The node that says `value`: `old` itself, as far as it can be kept. */
function carry(carrying: Carrying, old: unknown, value: unknown): unknown {
  const fits = isMap(old)
    ? isFields(value)
    : isSeq(old)
      ? Array.isArray(value)
      : isScalar(old) && old.value === value;
  const node = fits ? old : nodeFor(carrying, old, value);
  if (isMap(node) && isFields(value) && node.items.length === 0 && textOf(value) !== "{}") node.flow = false;
  if (isMap(node) && isFields(value)) carryMembers(carrying, node, value);
  if (isSeq(node) && Array.isArray(value)) carryItems(carrying, node, value);
  if (isCollection(node) && node.items.length === 0) node.flow = true;
  return node;
}

/** Writes a document with the indentation that `text` has. */
function writerFor(text: string) {
  const indent = /^[^\s#-].*:[ \t]*\n( +)[^\s#-]/m.exec(text)?.[1]?.length ?? 2;
  const indentSeq = !/^-\s/m.test(text);
  return (document: Document) =>
    document.toString({ indent, indentSeq, lineWidth: 0, flowCollectionPadding: false });
}

/** Where an edit touches lines that the writer would space otherwise, those that it left keep their spacing. */
function respelled({ a: own, o: before, b: after }: { a: string[]; o: string[]; b: string[] }) {
  const bare = (line: string) => line.replace(/(?<=\S) +/g, "");
  const spellings = new Map(own.map((line) => [bare(line), line]));
  return after.map((line) => (before.includes(line) ? (spellings.get(bare(line)) ?? line) : line));
}

/** `change` alters the template in place. A text that cannot be drawn is left as it is. */
export function edit(text: string, change: (template: Template) => void): string {
  const document = parse(text);
  const template = templateOf(document);
  if (!template) return text;
  const write = writerFor(text);
  const before = write(document);
  const origins = new Map(stepNodes(document).map((node, index) => [template.steps[index], node]));
  change(template);
  carry({ document, origins }, document.contents, template);
  const after = write(document);
  const merged = diff3Merge(text.split("\n"), before.split("\n"), after.split("\n"))
    .flatMap((region) => region.ok ?? (region.conflict ? respelled(region.conflict) : []))
    .join("\n");
  const reread = parse(merged);
  return reread.errors.length === 0 && write(reread) === write(parse(after)) ? merged : after;
}
