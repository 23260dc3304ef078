import { useState } from "react";
import { useWords } from "../core";
import { Markdown } from "./Markdown";
import { commonWords } from "./words";

const MOST_CHARACTERS = 600;
const MOST_LINES = 10;

/** Markdown of which only the start shows, if it is long. */
export function Folded({ text }: { text: string }) {
  const w = useWords(commonWords);
  const [isOpen, setOpen] = useState(false);
  if (text.length <= MOST_CHARACTERS && text.split("\n").length <= MOST_LINES)
    return <Markdown text={text} />;
  return (
    <div className="folded" data-open={isOpen}>
      <Markdown text={text} />
      <button type="button" className="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? w.showLess : w.showAll}
      </button>
    </div>
  );
}
