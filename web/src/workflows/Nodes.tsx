// What the canvas draws for the trigger and for each step.
import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { CircleAlert, GitBranch, Repeat, type LucideIcon } from "lucide-react";
import type { CSSProperties } from "react";
import { textOf, useWords } from "../core";
import { Badge } from "../ui";
import { looks, triggerLook, triggerTypeOf } from "./icons";
import { gistOf, kindOf, nameOf, type Fields } from "./template";
import { words } from "./words";

export type CardNode = Node<{ fields: Fields; mistake?: string; count?: number; isTarget: boolean }>;

export function Mark({ icon: Icon, series }: { icon: LucideIcon; series: number }) {
  return (
    <span className="flow-mark" style={{ "--hue": `var(--series-${series})` } as CSSProperties}>
      <Icon />
    </span>
  );
}

function TriggerNode({ data: { fields, isTarget }, isConnectable }: NodeProps<CardNode>) {
  const w = useWords(words);
  return (
    <div className="flow-card trigger row" data-target={isTarget}>
      <Mark {...triggerLook(fields.type)} />
      <div className="grow">
        <strong className="truncate">{w.triggers[triggerTypeOf(fields.type)]}</strong>
        <span className="small faint truncate">
          {textOf(fields.event ?? fields.cron ?? fields.folder) || w.trigger}
        </span>
      </div>
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}

function StepNode({ data: { fields: step, mistake, count, isTarget }, isConnectable }: NodeProps<CardNode>) {
  const w = useWords(words);
  const kind = kindOf(step);
  return (
    <div className="flow-card row" data-faulty={mistake !== undefined} data-target={isTarget} title={mistake}>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      <Mark {...looks[kind]} />
      <div className="grow">
        <strong className="truncate">{nameOf(step)}</strong>
        <span className="small faint truncate">{gistOf(step) || w.kinds[kind]}</span>
      </div>
      <span className="flow-signs faint">
        {"when" in step && (
          <span title={`${w.when}: ${textOf(step.when)}`}>
            <GitBranch />
          </span>
        )}
        {"for_each" in step && (
          <span title={`${w.forEach}: ${textOf(step.for_each)}`}>
            <Repeat />
          </span>
        )}
        {mistake !== undefined && <CircleAlert className="flow-fault" />}
      </span>
      {count ? (
        <span className="flow-count" title={w.instancesHere(count)}>
          <Badge tone="accent">{count}</Badge>
        </span>
      ) : null}
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}

export const nodeTypes = { trigger: TriggerNode, step: StepNode };
