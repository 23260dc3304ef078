// The top of the task page: what was asked, and how it stands.
import { Lock, Workflow } from "lucide-react";
import { useState } from "react";
import { StatusBadge } from "../board/Status";
import { tokensOf, type Task } from "../board/types";
import { formatCount, formatDuration, Link, query, url, useWords } from "../core";
import { Ago, Badge, Button, commonWords, Markdown, Notice } from "../ui";
import { taskLink } from "./links";
import { words } from "./words";

const LONGEST_TITLE = 160;
const LONGEST_UNFOLDED = 500;

function Request({ task }: { task: Task }) {
  const common = useWords(commonWords);
  const [isUnfolded, setUnfolded] = useState(false);
  const request = task.request?.trim() || task.workflow || task.task;
  const [first = "", ...rest] = request.split("\n");
  const hasTitle = first.length <= LONGEST_TITLE;
  const body = hasTitle ? rest.join("\n").trim() : request;
  const isFolded = !isUnfolded && (body.length > LONGEST_UNFOLDED || rest.length > 8);
  return (
    <div className="task-request stack">
      {hasTitle && <h2>{first.replace(/^#+ /, "")}</h2>}
      {body && (
        <div className="muted" data-folded={isFolded}>
          <Markdown text={body} />
        </div>
      )}
      {isFolded && (
        <div>
          <Button variant="ghost" onClick={() => setUnfolded(true)}>
            {common.more}
          </Button>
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
      {task.way === "project" && <Link to={`/messages${query({ project: task.task })}`}>{w.messages}</Link>}
      {task.way === "conversation" && <Link to={url`/chat/${task.task}`}>{w.thread}</Link>}
    </div>
  );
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
      {task.reason && <Notice tone={task.status === "failed" ? "danger" : "warning"}>{task.reason}</Notice>}
    </>
  );
}
