// A document as the roles read it, opened at a line.
import { query, url, useData, useWords } from "../core";
import { Dialog, Lines, Loaded } from "../ui";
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
          const count = text.split("\n").length;
          return (
            <div className="knowledge-text stack">
              <Lines
                text={text}
                first={first}
                from={line}
                decorate={(each) => <Marked text={each} wanted={wanted} />}
              />
              {count < lines && <p className="small faint">{w.linesOf(first, first + count - 1, lines)}</p>}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
