import { useEffect, useRef, type ReactNode } from "react";

interface LinesProps {
  text: string;
  first?: number;
  from?: number;
  to?: number;
  isNumbered?: boolean;
  decorate?: (line: string) => ReactNode;
}

/** Numbered lines, with those from `from` to `to` marked and brought into sight. */
export function Lines({ text, first = 1, from = 0, to = from, isNumbered = true, decorate }: LinesProps) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = element.current;
    const marked = box?.querySelector<HTMLElement>("[data-marked=true]");
    if (box && marked) box.scrollTop = marked.offsetTop - box.clientHeight / 3;
  }, [text, from]);
  return (
    <div ref={element} className="lines" tabIndex={0}>
      {text
        .trimEnd()
        .split("\n")
        .map((line, at) => (
          <div
            key={at}
            data-line={isNumbered ? first + at : undefined}
            data-marked={first + at >= from && first + at <= to}
          >
            <span>{line ? (decorate?.(line) ?? line) : " "}</span>
          </div>
        ))}
    </div>
  );
}
