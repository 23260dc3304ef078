// Where a figure, a quotation or a cited place leads.
import { Calculator, FileText } from "lucide-react";
import { Link, query, url, useData, useWords } from "../core";
import { Dialog, Lines, Loaded, Notice } from "../ui";
import { fileAddress, shortName, taskLink } from "./links";
import { argumentsText } from "./Transcript";
import { words } from "./words";

export interface Text {
  text: string;
  first_line: number;
  is_cut: boolean;
  claims: string[];
}

interface Source {
  kind: "computed" | "reused" | "material" | "found";
  text: string;
  first_line: number;
  line: number;
  last_line: number;
  path?: string;
  step?: string;
  tool?: string;
  arguments?: string;
  inputs?: string[];
  evidence?: string;
}

/** A claim to trace, or a line of the material. */
export type Sought = { shown: string } & (
  { claim: string; context?: string } | { file: string; line: number }
);

const excerpt = (source: Source) => ({
  text: source.text,
  first: source.first_line,
  from: source.line,
  to: source.last_line,
});

function Computed({ task, source }: { task: string; source: Source }) {
  const w = useWords(words);
  return (
    <section className="stack">
      <h3 className="row wrap">
        <Calculator className="faint" />
        <span className="grow">
          {source.kind === "reused" ? w.events.reused : w.computed(source.tool ?? "")}
        </span>
        <Link to={taskLink(task, { step: source.step })}>{w.openStep(source.step ?? "")}</Link>
      </h3>
      {!!source.inputs?.length && (
        <p className="row wrap muted">
          {w.from}
          {source.inputs.slice(0, 8).map((file) => (
            <Link key={file} to={taskLink(task, { file })}>
              {shortName(file)}
            </Link>
          ))}
        </p>
      )}
      {source.evidence && <p className="plain-text muted">{source.evidence}</p>}
      {source.arguments && <pre className="code">{argumentsText(source.arguments)}</pre>}
      <Lines {...excerpt(source)} isNumbered={false} />
    </section>
  );
}

function Passage({ task, source }: { task: string; source: Source }) {
  const w = useWords(words);
  return (
    <section className="stack">
      <h3 className="row wrap">
        <FileText className="faint" />
        {shortName(source.path ?? "")}
        <span className="grow faint">{w.line(source.line)}</span>
        {source.kind === "material" && (
          <Link to={taskLink(task, { file: source.path, line: source.line })}>{w.openFile}</Link>
        )}
      </h3>
      <Lines {...excerpt(source)} />
    </section>
  );
}

function Traced({ task, claim, context }: { task: string; claim: string; context?: string }) {
  const w = useWords(words);
  const found = useData<{ sources: Source[] }>(url`/api/tasks/${task}/sources` + query({ claim, context }));
  const show = (source: Source, at: number) =>
    source.step ? (
      <Computed key={at} task={task} source={source} />
    ) : (
      <Passage key={at} task={task} source={source} />
    );
  return (
    <Loaded from={found}>
      {({ sources }) => (sources.length ? sources.map(show) : <Notice tone="warning">{w.noSource}</Notice>)}
    </Loaded>
  );
}

function Cited({ task, file, line }: { task: string; file: string; line: number }) {
  const text = useData<Text>(fileAddress(task, file, "text") + query({ line }));
  return (
    <Loaded from={text}>
      {(data) => (
        <Passage task={task} source={{ ...data, kind: "material", path: file, line, last_line: line }} />
      )}
    </Loaded>
  );
}

export function Sources({ task, sought, onClose }: { task: string; sought: Sought; onClose: () => void }) {
  const w = useWords(words);
  return (
    <Dialog title={w.source} wide onClose={onClose}>
      <div
        className="sources stack"
        onClick={(event) => event.target instanceof HTMLAnchorElement && onClose()}
      >
        <p className="sources-claim plain-text">{sought.shown}</p>
        {"claim" in sought ? <Traced task={task} {...sought} /> : <Cited task={task} {...sought} />}
      </div>
    </Dialog>
  );
}
