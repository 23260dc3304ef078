// One step: its report, what was said and called, and what it changed.
import { ArrowLeft, RotateCcw } from "lucide-react";
import { useState } from "react";
import { StatusBadge } from "../board/Status";
import type { Task } from "../board/types";
import { api, formatDuration, formatNumber, query, url, useData, useWords } from "../core";
import { Button, Confirm, IconLink, Loaded, Markdown, Notice, Role, Tabs } from "../ui";
import { taskLink } from "./links";
import { stateOf, useStepName, withParts, type Whole } from "./steps";
import { StepTable } from "./StepTable";
import { Transcript, type StepEvent } from "./Transcript";
import { words } from "./words";

interface Change {
  path: string;
  attempt: number;
  diff: string;
}
interface Detail {
  events: StepEvent[];
  changes: Change[];
}
interface StepProps {
  task: Task;
  step: Whole;
}

const MOST_DIFF_LINES = 1500;
const tones: Record<string, string> = { "+": "success", "-": "danger", "@": "accent" };

function Diff({ change }: { change: Change }) {
  const w = useWords(words);
  const lines = change.diff
    .replace(/^--- .*\n\+\+\+ .*\n/, "")
    .trimEnd()
    .split("\n");
  return (
    <section className="stack">
      <h3 className="row">
        {change.path}
        <span className="small faint">{w.attempt(change.attempt)}</span>
      </h3>
      <div className="diff lines">
        {lines.slice(0, MOST_DIFF_LINES).map((line, at) => (
          <div key={at} data-tone={tones[line.charAt(0)]}>
            <span>{line}</span>
          </div>
        ))}
      </div>
      {lines.length > MOST_DIFF_LINES && <p className="small faint">{w.textCut}</p>}
    </section>
  );
}

function ReportView({ step }: { step: Whole }) {
  const w = useWords(words);
  const { report } = step;
  const parts = (["failed", "result", "evidence", "uncertainty", "next"] as const).filter((part) =>
    report?.[part]?.trim(),
  );
  const isWritten = step.kind !== "plan" && step.kind !== "deliver";
  return (
    <dl className="report">
      {step.brief && (
        <>
          <dt>{w.brief}</dt>
          <dd className="plain-text">{step.brief}</dd>
        </>
      )}
      {parts.map((part) => [
        <dt key={part}>{w.reportParts[part]}</dt>,
        <dd key={`${part}.text`}>
          {isWritten ? (
            <Markdown text={report?.[part] ?? ""} />
          ) : (
            <p className="plain-text">{report?.[part]}</p>
          )}
        </dd>,
      ])}
    </dl>
  );
}

function Redo({ task, step }: StepProps) {
  const w = useWords(words);

  if (!task.may_change || step.kind !== "work" || !step.attempts || task.status === "running") return null;
  const run = () => api.post(url`/api/tasks/${task.task}/retry`, { step: step.id });
  return (
    <Confirm
      title={w.redo}
      submit={{ label: w.redoNow, run }}
      button={(ask) => (
        <Button icon={RotateCcw} onClick={ask}>
          {w.redo}
        </Button>
      )}
    >
      {w.redoHint}
    </Confirm>
  );
}

function Heading({ task, step }: StepProps) {
  const w = useWords(words);
  const nameOf = useStepName();
  const facts = step.started
    ? [step.worker, formatDuration(step.ms), step.tokens ? w.tokens(formatNumber(step.tokens)) : w.noModel]
    : [];
  return (
    <header className="row wrap">
      <IconLink
        icon={ArrowLeft}
        label={w.allSteps}
        to={taskLink(task.task, step.part_of ? { step: step.part_of } : { tab: "steps" })}
      />
      <h2>{nameOf(step)}</h2>
      <StatusBadge status={stateOf(task, step, step.parts)} />
      {step.role && <Role name={step.role} />}
      <span className="step-facts small faint">{facts.filter(Boolean).join(" · ")}</span>
      <Redo task={task} step={step} />
    </header>
  );
}

export function StepView({ task, step }: StepProps) {
  const w = useWords(words);
  const [view, setView] = useState(
    step.report || !step.started ? "report" : step.parts.length ? "parts" : "transcript",
  );
  const detail = useData<Detail>(url`/api/tasks/${task.task}/step` + query({ id: step.id }), {
    on: (event) => event.task === task.task && (event.step ?? step.id) === step.id,
  });
  const tabs = [
    { id: "report", label: w.report },
    { id: "transcript", label: w.transcript },
    { id: "changes", label: w.changes, count: detail.data?.changes.length },
    ...(step.parts.length ? [{ id: "parts", label: w.parts, count: step.parts.length }] : []),
  ];
  const transcript = ({ events }: Detail) =>
    events.length ? <Transcript events={events} /> : <p className="muted">{w.notStarted}</p>;
  const diffs = ({ changes }: Detail) =>
    changes.length ? (
      changes.map((change, at) => <Diff key={at} change={change} />)
    ) : (
      <p className="muted">{w.noChanges}</p>
    );
  return (
    <section className="step card stack" aria-label={step.id}>
      <Heading task={task} step={step} />
      {step.unplaced && <Notice tone="warning">{step.unplaced}</Notice>}
      <Tabs label={w.stepViews} tabs={tabs} value={view} onChange={setView} />
      {view === "report" && <ReportView step={step} />}
      {view === "transcript" && <Loaded from={detail}>{transcript}</Loaded>}
      {view === "changes" && <Loaded from={detail}>{diffs}</Loaded>}
      {view === "parts" && <StepTable task={task} steps={step.parts.map((part) => withParts(part))} />}
    </section>
  );
}
