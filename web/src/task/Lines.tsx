import { useEffect, useRef } from "react";

/** Numbered lines, with those from `from` to `to` marked and brought into sight. */
export function Lines({
  text,
  first = 1,
  from = 0,
  to = from,
  isNumbered = true,
}: {
  text: string;
  first?: number;
  from?: number;
  to?: number;
  isNumbered?: boolean;
}) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = element.current;
    const marked = box?.querySelector<HTMLElement>("[data-marked=true]");
    if (box && marked) box.scrollTop = marked.offsetTop - box.clientHeight / 3;
  }, [text, from]);
  return (
    <div ref={element} className="lines">
      {text
        .trimEnd()
        .split("\n")
        .map((line, at) => (
          <div
            key={at}
            data-line={isNumbered ? first + at : undefined}
            data-marked={first + at >= from && first + at <= to}
          >
            <span>{line || " "}</span>
          </div>
        ))}
    </div>
  );
}
