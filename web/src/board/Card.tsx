import { Paperclip, Workflow } from "lucide-react";
import { Link, url, useWords } from "../core";
import { useStepName } from "../task/steps";
import { Ago, Badge, Progress, Role } from "../ui";
import { StatusIcon } from "./Status";
import type { TaskEntry } from "./types";
import { words } from "./words";

/** Who is at work on it, or the step at which it is held up. */
function Standing({ task }: { task: TaskEntry }) {
  const nameOf = useStepName();
  const step = task.current.find((each) => each.state === "running") ?? task.current[0];
  if (!step || task.status === "done" || task.status === "cancelled") return null;
  return (
    <span className="row small muted">
      {step.role && <Role name={step.role} />}
      {step.role && "·"}
      <span className="truncate faint">{nameOf(step)}</span>
    </span>
  );
}

export function Card({ task }: { task: TaskEntry }) {
  const w = useWords(words);
  return (
    <Link className="board-card" to={url`/tasks/${task.task}`}>
      <span className="row">
        <StatusIcon status={task.status} />
        <span className="grow truncate small faint">{task.task}</span>
        <Ago time={task.updated} />
      </span>
      <span className="board-title">{task.title || task.workflow || task.task}</span>
      {task.reason && (
        <span className="board-reason small" data-tone={task.status === "failed" ? "danger" : "warning"}>
          {task.reason}
        </span>
      )}
      <Standing task={task} />
      {task.status === "running" && task.steps > 1 && (
        <Progress value={task.steps_done / task.steps} label={w.stepsDone(task.steps_done, task.steps)} />
      )}
      <span className="board-marks row wrap">
        {task.questions > 0 && <Badge tone="warning">{w.needsYou}</Badge>}
        {task.workflow && !task.title.startsWith(task.workflow) && (
          <Badge icon={Workflow}>{task.workflow}</Badge>
        )}
        {task.files > 0 && <Badge icon={Paperclip}>{w.files(task.files)}</Badge>}
      </span>
    </Link>
  );
}
