// A column for each step, holding the instances that stand at it, and then one for each way of ending.
import { Inbox } from "lucide-react";
import { StatusBadge } from "../board/Status";
import type { Status } from "../board/types";
import { words as boardWords } from "../board/words";
import { formatNumber, Link, url, useWords, type Data } from "../core";
import { Ago, Empty, Loaded } from "../ui";
import type { Stage } from "./api";
import { nameOf, type Step } from "./template";
import { words } from "./words";

function Column({ stage }: { stage: Stage }) {
  const w = useWords(words);
  const title = stage.name || w.finishing;
  const { statuses } = useWords(boardWords);
  return (
    <section
      className="flow-stage"
      data-empty={stage.count === 0}
      aria-label={stage.is_open ? title : statuses[stage.name as Status]}
    >
      <h2 className="row">
        {stage.is_open ? (
          <span className="truncate">{title}</span>
        ) : (
          <StatusBadge status={stage.name as Status} />
        )}
        <span className="small faint number">{formatNumber(stage.count)}</span>
      </h2>
      {stage.instances.map(({ task, label, state, step, updated }) => (
        <Link key={task} className="card flow-instance" to={url`/tasks/${task}`}>
          <strong className="truncate">{label || task}</strong>
          {label && <span className="small faint truncate">{task}</span>}
          <span className="row">
            {stage.is_open && <StatusBadge status={state} />}
            {state === "failed" && <span className="small mono truncate">{step}</span>}
            <Ago time={updated} />
          </span>
        </Link>
      ))}
      {stage.count > stage.instances.length && (
        <p className="small faint">{w.andMore(stage.count - stage.instances.length)}</p>
      )}
    </section>
  );
}

/** An instance keeps the version that it started with, so it may stand at a step that is no longer there. */
function inOrder(steps: Step[], stages: Stage[]) {
  const own = [...new Set(steps.map(nameOf))].map(
    (name) =>
      stages.find((stage) => stage.is_open && stage.name === name) ?? {
        name,
        is_open: true,
        count: 0,
        instances: [],
      },
  );
  return [...own, ...stages.filter((stage) => !own.includes(stage))];
}

export function Instances({ steps, from }: { steps: Step[]; from: Data<{ stages: Stage[] }> }) {
  const w = useWords(words);
  return (
    <Loaded from={from}>
      {({ stages }) =>
        stages.length === 0 ? (
          <Empty icon={Inbox} title={w.noInstances}>
            {w.noInstancesHint}
          </Empty>
        ) : (
          <div className="flow-stages">
            {inOrder(steps, stages).map((stage) => (
              <Column key={`${stage.is_open} ${stage.name}`} stage={stage} />
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
