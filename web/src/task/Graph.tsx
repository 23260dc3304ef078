// The steps from left to right. It is a picture that scrolls with the page, so it neither pans nor zooms.
import { Handle, Position, ReactFlow, type Edge, type Node, type NodeProps } from "@xyflow/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { looks, StatusIcon } from "../board/Status";
import type { Task } from "../board/types";
import { Link, useWords } from "../core";
import { layOut, Role } from "../ui";
import { taskLink } from "./links";
import { stateOf, useStepName, type Whole } from "./steps";
import { words } from "./words";

const NODE = { width: 136, height: 56 };
const MARGIN = 20;
const MOST_STEPS = 60;
const SMALLEST_ZOOM = 0.82;

type StepNode = Node<{ task: Task; step: Whole; isCurrent: boolean }>;

function StepBox({ data: { task, step, isCurrent } }: NodeProps<StepNode>) {
  const nameOf = useStepName();
  const state = stateOf(task, step, step.parts);
  const done = step.parts.filter((part) => part.state === "done").length;
  return (
    <Link
      className="graph-step"
      to={taskLink(task.task, { step: step.id })}
      title={step.id}
      data-state={state}
      data-tone={looks[state].tone}
      aria-current={isCurrent || undefined}
    >
      <Handle type="target" position={Position.Left} />
      <span className="row">
        <StatusIcon status={state} />
        <span className="grow truncate">{nameOf(step)}</span>
        {step.parts.length > 0 && (
          <span className="small faint number">
            {done}/{step.parts.length}
          </span>
        )}
      </span>
      {step.role && (
        <span className="small">
          <Role name={step.role} size={15} />
        </span>
      )}
      <Handle type="source" position={Position.Right} />
    </Link>
  );
}

const nodeTypes = { step: StepBox };
const still = {
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  panOnDrag: false,
  zoomOnScroll: false,
  zoomOnPinch: false,
  zoomOnDoubleClick: false,
  preventScrolling: false,
  panActivationKeyCode: null,
  proOptions: { hideAttribution: true },
};

/** Leaves out each edge that a longer path implies. */
function edgesOf(after: Map<string, string[]>): Edge[] {
  const ancestors = (id: string, found = new Set<string>()) => {
    for (const before of after.get(id) ?? []) if (!found.has(before)) ancestors(before, found.add(before));
    return found;
  };
  return [...after].flatMap(([target, sources]) => {
    const implied = new Set(sources.flatMap((source) => [...ancestors(source)]));
    return sources
      .filter((source) => after.has(source) && !implied.has(source))
      .map((source) => ({ id: `${source}>${target}`, source, target }));
  });
}

/** `order` is [[id, the ids that it comes after]] as JSON, so that only a new shape is laid out anew. */
function arrange(order: string) {
  const after = new Map(JSON.parse(order) as [string, string[]][]);
  const edges = edgesOf(after);
  const links = edges.map(({ source, target }) => ({ from: source, to: target }));
  const laid = layOut([...after.keys()], links, {
    box: NODE,
    betweenRows: 26,
    withinRow: 14,
    isSideways: true,
  });
  return { edges, places: laid.places, width: laid.width + 2 * MARGIN, height: laid.height + 2 * MARGIN };
}

export function Graph({ task, steps, current }: { task: Task; steps: Whole[]; current: string }) {
  const w = useWords(words);
  const shown = steps.slice(-MOST_STEPS);
  const order = JSON.stringify(shown.map((step) => [step.id, step.after ?? []]));
  const { edges, places, width, height } = useMemo(() => arrange(order), [order]);
  const element = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(width);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect.width));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const zoom = Math.min(1, Math.max(room / width, SMALLEST_ZOOM));
  const busy = shown.find((step) => step.id === current) ?? shown.find((step) => step.state !== "done");
  const focus = (places.get(busy?.id ?? "")?.x ?? 0) * zoom - room / 3;
  useEffect(() => void element.current?.scrollTo({ left: focus }), [focus]);
  const nodes = shown.map((step): StepNode => ({
    id: step.id,
    type: "step",
    ...NODE,
    measured: NODE,
    position: places.get(step.id) ?? { x: 0, y: 0 },
    data: { task, step, isCurrent: step.id === current },
  }));
  return (
    <div ref={element} className="graph" role="group" aria-label={w.graph}>
      <div style={{ width: Math.floor(width * zoom), height: Math.floor(height * zoom) }}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          viewport={{ x: MARGIN * zoom, y: MARGIN * zoom, zoom }}
          {...still}
        />
      </div>
    </div>
  );
}
