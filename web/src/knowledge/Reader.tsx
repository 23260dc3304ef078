// A document as the roles read it, opened at a line.
import { query, url, useData, useWords } from "../core";
import { Dialog, Loaded } from "../ui";
import { words } from "./words";

export interface Place {
  name: string;
  line?: number;
}

export const documentPath = (name: string) => url`/api/knowledge/files/${name.split("/")}`;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** `text`, with the words of the search marked. Short Latin words are too common to help. */
export function Marked({ text, wanted }: { text: string; wanted: string }) {
  const terms = [...segmenter.segment(wanted)]
    .map(({ segment }) => segment)
    .filter((term) => /^[\p{L}\p{N}]+$/u.test(term) && !/^([a-z]{1,2}|the|and|for)$/i.test(term));
  if (terms.length === 0) return text;
  const parts = text.split(new RegExp(`(${terms.join("|")})`, "iu"));
  return parts.map((part, at) => (at % 2 ? <mark key={at}>{part}</mark> : part));
}

const centre = (element: HTMLElement | null) => element?.scrollIntoView({ block: "center" });

export function Reader({
  place: { name, line },
  wanted,
  onClose,
}: {
  place: Place;
  wanted: string;
  onClose: () => void;
}) {
  const w = useWords(words);
  const excerpt = useData<{ text: string; first_line: number; lines: number }>(
    url`/api/knowledge/text/${name.split("/")}` + query({ line }),
  );
  return (
    <Dialog wide title={name} onClose={onClose}>
      <Loaded from={excerpt}>
        {({ text, first_line: first, lines }) => {
          const shown = text.split("\n");
          return (
            <div className="knowledge-text" tabIndex={0}>
              {shown.map((each, at) => (
                <p key={at} ref={first + at === line ? centre : undefined} aria-current={first + at === line}>
                  <span className="small faint number">{first + at}</span>
                  <span className="plain-text">
                    <Marked text={each} wanted={wanted} />
                  </span>
                </p>
              ))}
              {shown.length < lines && (
                <span className="small faint">{w.linesOf(first, first + shown.length - 1, lines)}</span>
              )}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
