// The top of the task page: what was asked, and how it stands.
import { Lock, Workflow } from "lucide-react";
import { useEffect, useState } from "react";
import { StatusBadge } from "../board/Status";
import { tokensOf, type Step, type Task } from "../board/types";
import { formatCount, formatDuration, Link, url, useWords } from "../core";
import { Ago, Avatar, Badge, Folded, Notice, useRoles } from "../ui";
import { taskLink } from "./links";
import { useStepName } from "./steps";
import { words } from "./words";

const MOST_AT_WORK = 4;
const LONGEST_TITLE = 160;

function Request({ task }: { task: Task }) {
  const request = task.request?.trim() || task.workflow || task.task;
  const [first = "", ...rest] = request.split("\n");
  const hasTitle = first.length <= LONGEST_TITLE;
  const body = hasTitle ? rest.join("\n").trim() : request;

  return (
    <div className="task-request stack">
      {hasTitle && <h2>{first.replace(/^#+ /, "")}</h2>}
      {body && (
        <div className="muted">
          <Folded text={body} />
        </div>
      )}
    </div>
  );
}

function Facts({ task }: { task: Task }) {
  const w = useWords(words);
  const { calls, cost } = task.usage;
  const ms = task.steps.reduce((sum, step) => sum + (step.ms ?? 0), 0);
  const spent = [
    formatDuration(ms),
    ...(calls ? [w.calls(calls), w.tokens(formatCount(tokensOf(task.usage)))] : [w.noModel]),
  ];
  return (
    <div className="task-facts row wrap small muted">
      <span role="status">
        <StatusBadge status={task.status} />
      </span>
      {task.private && <Badge icon={Lock}>{w.private}</Badge>}
      {task.workflow && (
        <Link to={url`/workflows/${task.workflow}`}>
          <Badge icon={Workflow}>{task.workflow}</Badge>
        </Link>
      )}
      {task.opened && <Ago time={task.opened} />}
      {ms > 0 && (
        <span className="faint">
          {spent.join(" · ")}
          {cost ? ` · ${w.cost(cost.toPrecision(3))}` : ""}
        </span>
      )}
      {task.parent && (
        <span>
          {w.partOf} <Link to={taskLink(task.parent)}>{task.parent}</Link>
        </span>
      )}
      {task.awaits?.map((run) => (
        <span key={run}>
          {w.waitsFor} <Link to={taskLink(run)}>{run}</Link>
        </span>
      ))}
      {task.way === "project" && <Link to={url`/messages/${task.task}`}>{w.messages}</Link>}
      {task.way === "conversation" && <Link to={url`/chat/${task.task}`}>{w.thread}</Link>}
    </div>
  );
}

/** A slow model can be silent for minutes, so the clock shows that the step is still under way. */
function AtWork({ task }: { task: Task }) {
  const w = useWords(words);
  const { titleOf } = useRoles();
  const nameOf = useStepName();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const steps = task.steps.filter((step) => step.state === "running").slice(0, MOST_AT_WORK);
  const seconds = ({ ms = 0, heard = "" }: Step) =>
    Math.max(Math.round((ms + now - Date.parse(heard)) / 1000) || 0, 1);
  return steps.map((step) => (
    <Link key={step.id} className="task-at-work row" to={taskLink(task.task, { step: step.id })}>
      <Avatar name={titleOf(step.role ?? "Cadre")} />
      <span className="truncate">{w.atWork(titleOf(step.role ?? "Cadre"), nameOf(step))}</span>
      <span className="small faint number">{formatDuration(1000 * seconds(step))}</span>
    </Link>
  ));
}

export function Summary({ task }: { task: Task }) {
  const w = useWords(words);
  return (
    <>
      <Request task={task} />
      {task.changes.map((change, at) => (
        <p key={at} className="task-change plain-text">
          <span className="faint">{w.revision}</span>
          {change}
        </p>
      ))}
      <Facts task={task} />
      {task.status === "running" && <AtWork task={task} />}
      {task.reason && <Notice tone={task.status === "failed" ? "danger" : "warning"}>{task.reason}</Notice>}
    </>
  );
}
