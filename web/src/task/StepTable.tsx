import { StatusIcon } from "../board/Status";
import type { Task } from "../board/types";
import { formatDuration, formatNumber, Link, useLimit, useWords } from "../core";
import { Role, ShowMore, Table, type Column } from "../ui";
import { shortName, taskLink } from "./links";
import { stateOf, useStepName, type Whole } from "./steps";
import { words } from "./words";

export function StepTable({ task, steps }: { task: Task; steps: Whole[] }) {
  const w = useWords(words);

  const nameOf = useStepName();
  const [limit, showMore] = useLimit(100, Infinity);
  const name = (step: Whole) => (
    <Link className="step-link row" to={taskLink(task.task, { step: step.id })}>
      <StatusIcon status={stateOf(task, step, step.parts)} />
      {nameOf(step)}
      {step.part_of && <span className="faint truncate">{shortName(step.inputs?.[0] ?? "")}</span>}
    </Link>
  );
  const columns: Column<Whole>[] = [
    { title: w.step, cell: name },
    {
      title: w.role,
      isWideOnly: true,
      cell: ({ role }) => role && <Role name={role} />,
    },
    { title: w.time, isNumber: true, cell: (step) => (step.started ? formatDuration(step.ms) : "") },
    {
      title: w.tokensColumn,
      isNumber: true,
      cell: (step) => (step.started ? formatNumber(step.tokens) : ""),
    },
  ];
  return (
    <>
      <Table label={w.steps} columns={columns} rows={steps.slice(0, limit)} rowKey={(step) => step.id} />
      {steps.length > limit && <ShowMore onClick={showMore} />}
    </>
  );
}
