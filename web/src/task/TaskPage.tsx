import { FileClock } from "lucide-react";
import { PlanView } from "../approvals/PlanView";
import { QuestionCard } from "../approvals/QuestionCard";
import type { Task } from "../board/types";
import { words as boardWords } from "../board/words";
import { navigate, url, useData, useParameter, useWords } from "../core";
import { Empty, Frame, Loaded, Notice, Tabs } from "../ui";
import { Actions } from "./Actions";
import { deliverablesOf, Files, materialOf } from "./Files";
import { Graph } from "./Graph";
import { taskLink } from "./links";
import { Prose } from "./Prose";
import { withParts, wholesOf, type Whole } from "./steps";
import { StepTable } from "./StepTable";
import { StepView } from "./StepView";
import { Summary } from "./Summary";
import { words } from "./words";
import "./task.css";

function Outcome({ task }: { task: Task }) {
  const w = useWords(words);
  const files = deliverablesOf(task);
  const material = materialOf(task).map(({ path }) => path);
  const hasEnded = ["done", "failed", "cancelled"].includes(task.status);
  // A result that was also saved as the task's one file need not be read twice.
  const isSaved = files.length === 1 && files[0]?.path.endsWith("/answer.md");
  return (
    <>
      {task.result && !isSaved && (
        <Prose task={task.task} text={task.result} claims={task.claims} material={material} />
      )}
      {task.notes.map((note, at) => (
        <Notice key={at} tone="warning">
          {note}
        </Notice>
      ))}
      <Files task={task} files={files} />
      {!task.result && !files.length && (
        <Empty icon={FileClock} title={hasEnded ? w.nothingMade : w.nothingYet}>
          {!hasEnded && w.nothingYetHint}
        </Empty>
      )}
    </>
  );
}

function Sections({ task, steps }: { task: Task; steps: Whole[] }) {
  const w = useWords(words);
  const [id] = useParameter("step");
  const [file] = useParameter("file");
  const [named] = useParameter("tab");
  const part = task.steps.find((each) => each.id === id);
  const step = steps.find((each) => each.id === id) ?? (part && withParts(part));
  const material = materialOf(task);
  const tabs = [
    { id: "result", label: w.result, count: deliverablesOf(task).length },
    { id: "steps", label: w.steps, count: steps.length },
    ...(material.length ? [{ id: "material", label: w.material, count: material.length }] : []),
    ...(task.facts ? [{ id: "facts", label: w.facts }] : []),
  ];
  const tab = id
    ? "steps"
    : file.startsWith("inbox/")
      ? "material"
      : (tabs.find((each) => each.id === named)?.id ?? "result");
  return (
    <>
      <Tabs
        label={w.sections}
        tabs={tabs}
        value={tab}
        onChange={(chosen) => navigate(taskLink(task.task, { tab: chosen }), { replace: true })}
      />
      {tab === "result" && <Outcome task={task} />}
      {tab === "steps" &&
        (step ? <StepView key={step.id} task={task} step={step} /> : <StepTable task={task} steps={steps} />)}
      {tab === "material" && <Files task={task} files={material} />}
      {tab === "facts" && <pre className="code">{JSON.stringify(task.facts, null, 2)}</pre>}
    </>
  );
}

function Body({ task }: { task: Task }) {
  const [current] = useParameter("step");
  const steps = wholesOf(task.steps);
  return (
    <>
      <Summary task={task} />
      {task.approvals.map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
      {task.has_open_plan && !task.approvals.length && (
        <section className="card stack">
          <PlanView task={task.task} />
        </section>
      )}
      {steps.length > 1 && <Graph task={task} steps={steps} current={current} />}
      <Sections task={task} steps={steps} />
    </>
  );
}

export function TaskPage({ name }: { name: string }) {
  const board = { title: useWords(boardWords).board, to: "/tasks" };
  const task = useData<Task>(url`/api/tasks/${name}`, { on: (event) => event.task === name });
  return (
    <Frame title={name} parent={board} actions={task.data && <Actions task={task.data} />}>
      <Loaded from={task}>{(data) => <Body task={data} />}</Loaded>
    </Frame>
  );
}
