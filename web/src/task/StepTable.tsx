import { useState } from "react";
import { StatusIcon } from "../board/Status";
import type { Task } from "../board/types";
import { formatDuration, formatNumber, Link, useWords } from "../core";
import { Avatar, Button, commonWords, Table, type Column } from "../ui";
import { shortName, taskLink } from "./links";
import { nameOf, stateOf, type Whole } from "./steps";
import { words } from "./words";

const PAGE = 100;

export function StepTable({ task, steps }: { task: Task; steps: Whole[] }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [limit, setLimit] = useState(PAGE);
  const name = (step: Whole) => (
    <Link className="step-link row" to={taskLink(task.task, { step: step.id })}>
      <StatusIcon status={stateOf(task, step, step.parts)} />
      {nameOf(w, step)}
      {step.part_of && <span className="faint truncate">{shortName(step.inputs?.[0] ?? "")}</span>}
    </Link>
  );
  const columns: Column<Whole>[] = [
    { title: w.step, cell: name },
    {
      title: w.role,
      isWideOnly: true,
      cell: ({ role }) =>
        role && (
          <span className="row">
            <Avatar name={role} size={18} />
            {role}
          </span>
        ),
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
      {steps.length > limit && <Button onClick={() => setLimit(limit * 4)}>{common.more}</Button>}
    </>
  );
}
