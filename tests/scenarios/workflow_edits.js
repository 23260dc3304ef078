// Seeded random edits through the workflow editor's own modules, which must keep every value and every comment.
// Reads a JSON list of templates on standard input, and prints the texts that came of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { edit, read } from "../../web/src/workflows/document";
import * as graph from "../../web/src/workflows/graph";
import { kindNames, put } from "../../web/src/workflows/template";

const AWKWARD = [
  "007",
  "1.50",
  "true",
  "no",
  "~",
  "a: b",
  "# c",
  " d ",
  "e\nf\n",
  "${x}",
  "'",
  '"',
  "- g",
  "*h",
  "中文",
  3,
  0.5,
  false,
  ["a, b"],
  { k: [{ l: "]" }] },
];

let seed = 1;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
const pick = (items) => items[below(items.length)];

function randomChange({ steps }) {
  const [one, other] = [below(steps.length), below(steps.length)];
  const [kind, key, value] = [pick(kindNames), pick(["when", "brief", "args", "for_each"]), pick(AWKWARD)];
  const name = `renamed_${seed}`;
  return pick([
    (template) => graph.addStep(template, kind, { after: one, before: [other] }),
    (template) => graph.setLink(template, { from: one, to: other }, seed % 2 === 0),
    (template) => graph.renameStep(template, one, name),
    (template) => (template.steps[one][key] = value),
    (template) => put(template, "description", value),
  ]);
}

const comments = (text) => text.match(/# Note \d+/g)?.sort();
const results = [];
for (const original of JSON.parse(readFileSync(0, "utf8"))) {
  assert.equal(
    edit(original, () => {}),
    original,
  );
  for (let round = 0; round < 3; round++) {
    let text = original;
    for (let count = 0; count < 8; count++) {
      const expected = read(text).template;
      const change = randomChange(expected);
      change(expected);
      text = edit(text, change);
      assert.deepEqual(read(text).template, expected, text);
      assert.deepEqual(comments(text), comments(original), text);
    }
    results.push(text);
  }
}
console.log(JSON.stringify(results));
