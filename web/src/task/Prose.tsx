// Markdown of a task, in which each figure, quotation and cited place can be pressed.
import { useMemo, useState, type ReactNode } from "react";
import { Markdown } from "../ui";
import { fileAddress, resolve, shortName, taskLink } from "./links";
import { Sources, type Sought } from "./Sources";

interface ProseProps {
  task: string;
  text: string;
  /** As the server found them in the text. */
  claims: string[];
  /** The document's own path, which its links start from. */
  path?: string;
  /** The paths of the task's material. */
  material?: string[];
}

const CONTEXT = 200;

const anyOf = (texts: string[]) =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .join("|") || "(?!)";

/** A claim as it reads once Markdown's marks are gone. */
const asShown = (claim: string) => claim.replace(/^> */, "").replace(/\\([!-/:-@[-`{-~])/g, "$1");
const isYear = (claim: string) => /^(19|20)\d\d$/.test(claim);

function finder(claims: string[], material: string[]) {
  const byText = new Map(claims.filter((claim) => !isYear(claim)).map((claim) => [asShown(claim), claim]));
  const isFigure = (text: string) => /^.{0,3}\d[^"”」』’]*$/.test(text) && text.length < 30;
  const texts = [...byText.keys()];
  const pattern = new RegExp(
    [
      `(?:inbox/)?(?<name>${anyOf(material.map(shortName))})(?:, line | 第 |:)(?<line>\\d+)(?: 行)?`,
      "[\\w-]+/[^\\s,，]+\\.\\w+:\\d+",
      anyOf(texts.filter((text) => !isFigure(text))),
      `(?<![\\w.:/]|\\d[,-])(?:${anyOf(texts.filter(isFigure))})(?![\\d月日]|[.,:/-]\\d)`,
    ].join("|"),
    "g",
  );
  return (text: string) =>
    [...text.matchAll(pattern)].map(({ 0: shown, index, groups }) => {
      const place = groups?.name && { file: `inbox/${groups.name}`, line: Math.max(Number(groups.line), 1) };
      return { index, sought: { shown, ...(place || { claim: byText.get(shown) ?? shown }) } };
    });
}

/** Not a button, because a long quotation must wrap with its sentence. */
function Claim({ sought, open }: { sought: Sought; open: (sought: Sought) => void }) {
  const press = (element: HTMLElement) => {
    const around = element.closest<HTMLElement>("tr, li, p")?.innerText ?? "";
    const start = Math.max(around.indexOf(sought.shown) - CONTEXT / 2, 0);
    // A long quotation places itself, and fills the address enough.
    const context = sought.shown.length < CONTEXT ? around.slice(start, start + CONTEXT) : "";
    open("claim" in sought ? { ...sought, context } : sought);
  };
  return (
    <span
      className="claim"
      role="button"
      tabIndex={0}
      onClick={(event) => press(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        press(event.currentTarget);
      }}
    >
      {sought.shown}
    </span>
  );
}

export function Prose({ task, text, claims, path = "outbox/", material }: ProseProps) {
  const [sought, setSought] = useState<Sought>();
  const names = material?.join("\n");
  const body = useMemo(() => {
    const find = finder(claims, names?.split("\n").filter(Boolean) ?? []);
    const decorate = (run: string) => {
      const nodes: ReactNode[] = [];
      let done = 0;
      for (const found of find(run)) {
        nodes.push(
          run.slice(done, found.index),
          <Claim key={found.index} sought={found.sought} open={setSought} />,
        );
        done = found.index + found.sought.shown.length;
      }
      return [...nodes, run.slice(done)];
    };
    return (
      <Markdown
        text={text}
        decorate={decorate}
        image={(name) => fileAddress(task, resolve(path, name))}
        link={(name) => taskLink(task, { file: resolve(path, name) })}
      />
    );
  }, [task, text, claims, path, names]);
  return (
    <>
      {body}
      {sought && <Sources task={task} sought={sought} onClose={() => setSought(undefined)} />}
    </>
  );
}
