// The steps as a graph. It keeps no state of the template's: each gesture becomes a change to the draft.
import {
  Background,
  ControlButton,
  Controls,
  MarkerType,
  ReactFlow,
  useReactFlow,
  useStore,
  type Edge,
  type NodeChange,
  type XYPosition,
} from "@xyflow/react";
import { LayoutGrid } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState, type DragEvent, type KeyboardEvent } from "react";
import { useWords } from "../core";
import type { Editing } from "./Design";
import { followersOf, linksOf, removeStep, setLink, TRIGGER, type Link, type Place } from "./graph";
import { arrange, CARD, placeAt, type Positions } from "./layout";
import { nodeTypes, type CardNode } from "./Nodes";
import { fieldsOf, kindNames, nameOf, type Step } from "./template";
import { words } from "./words";

export const DRAGGED_KIND = "application/x-cadre-step";
const SMALLEST_ZOOM = 0.6;
const MANY = 12;
/** Past this, cards out of sight are not drawn, so Tab reaches only those near the view. */
const MOST_DRAWN = 100;

const linkOf = ({ source, target }: { source: string; target: string }): Link => ({
  from: Number(source),
  to: Number(target),
});

/** The arrangement, under wherever the user has dragged cards since the order last changed. */
function usePositions(steps: Step[]) {
  const shape = JSON.stringify(linksOf(steps));
  const links = useMemo(() => JSON.parse(shape) as Link[], [shape]);
  const arranged = useMemo(() => arrange(steps.length, links), [steps.length, links]);
  const [moved, setMoved] = useState<{ over?: Positions; to: Positions }>({ to: new Map() });
  const positions = moved.over === arranged ? moved.to : arranged;
  return {
    links,
    positions,
    move: (index: number, to: XYPosition) =>
      setMoved({ over: arranged, to: new Map(positions).set(index, to) }),
    tidy: () => setMoved({ to: new Map() }),
  };
}

function cardsOf({ template, selected, mistakeOf, countOf }: Editing, positions: Positions, target?: Place) {
  return [...positions].map(([index, position]): CardNode => ({
    id: String(index),
    type: index === TRIGGER ? "trigger" : "step",
    position,
    ...CARD,
    measured: CARD,
    selected: index === selected,
    deletable: index !== TRIGGER,
    ariaLabel: index === TRIGGER ? "trigger" : nameOf(template.steps[index]),
    data: {
      fields: template.steps[index] ?? fieldsOf(template.trigger),
      mistake: mistakeOf(index),
      count: countOf(nameOf(template.steps[index])),
      isTarget: target?.after === index && target.before.length === 0,
    },
  }));
}

function edgesOf(steps: Step[], links: Link[], chosen?: string, target?: Place) {
  return links.map(({ from, to }): Edge => ({
    id: `${from}>${to}`,
    source: String(from),
    target: String(to),
    ariaLabel: `${nameOf(steps[from])} → ${nameOf(steps[to])}`,
    selected: chosen === `${from}>${to}` || (target?.after === from && target.before[0] === to),
    deletable: from !== TRIGGER,
    focusable: false,
    markerEnd: { type: MarkerType.ArrowClosed, color: "var(--faint)", width: 14, height: 14 },
  }));
}

function useDropping({ add }: Editing, positions: Positions, links: Link[]) {
  const { screenToFlowPosition } = useReactFlow();
  const [target, setTarget] = useState<Place>();
  const placeOf = (event: DragEvent) =>
    placeAt(screenToFlowPosition({ x: event.clientX, y: event.clientY }), positions, links);
  const handlers = {
    onDragOver: (event: DragEvent) => {
      if (!event.dataTransfer.types.includes(DRAGGED_KIND)) return;
      event.preventDefault();
      setTarget(placeOf(event));
    },
    onDragLeave: () => setTarget(undefined),
    onDrop: (event: DragEvent) => {
      const kind = kindNames.find((name) => name === event.dataTransfer.getData(DRAGGED_KIND));
      setTarget(undefined);
      if (kind) add(kind, placeOf(event));
    },
  };
  return { target, handlers };
}

function useGestures(
  { template, change, selected, select }: Editing,
  move: (index: number, to: XYPosition) => void,
) {
  const [chosenEdge, chooseEdge] = useState<string>();
  const handlers = {
    onNodesChange: (changes: NodeChange<CardNode>[]) => {
      for (const each of changes) {
        if (each.type === "position" && each.position) move(Number(each.id), each.position);
        if (each.type === "select" && each.selected) select(Number(each.id));
      }
    },
    onEdgeClick: (_: unknown, edge: Edge) => {
      chooseEdge(edge.id);
      select(undefined);
    },
    onPaneClick: () => {
      chooseEdge(undefined);
      select(undefined);
    },
    isValidConnection: (ends: { source: string; target: string }) =>
      !followersOf(template.steps, linkOf(ends).to).has(linkOf(ends).from),
    onConnect: (ends: { source: string; target: string }) =>
      change((draft) => setLink(draft, linkOf(ends), true)),
    onBeforeDelete: ({ nodes: [node], edges: [edge] }: { nodes: CardNode[]; edges: Edge[] }) => {
      if (node) change((draft) => removeStep(draft, Number(node.id)));
      else if (edge) change((draft) => setLink(draft, linkOf(edge), false));
      handlers.onPaneClick();
      return Promise.resolve(false);
    },
  };
  return { chosenEdge: selected === undefined ? chosenEdge : undefined, handlers };
}

/** Keeps the graph in sight as it or the canvas changes size; where it is too large to read, its selected card. */
function useFitting(positions: Positions, selected?: number) {
  const { fitView } = useReactFlow();
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  const fit = useEffectEvent(() => {
    const depth = Math.max(...[...positions.values()].map(({ y }) => y)) + CARD.height;
    const isReadable = depth * SMALLEST_ZOOM < height;
    const centre = selected ?? (positions.size > MANY ? 2 : undefined);
    const nodes = isReadable || centre === undefined ? undefined : [{ id: String(centre) }];
    void fitView({ nodes, maxZoom: 1, padding: 0.1 });
  });
  useEffect(() => fit(), [positions.size, width, height]);
}

export function Canvas({ editing }: { editing: Editing }) {
  const w = useWords(words);
  const { template, canEdit } = editing;
  const { links, positions, move, tidy } = usePositions(template.steps);
  const dropping = useDropping(editing, positions, links);
  const gestures = useGestures(editing, move);
  useFitting(positions, editing.selected);
  const openOnEnter = ({ key, target }: KeyboardEvent) => {
    const id = target instanceof HTMLElement ? target.dataset.id : undefined;
    if (key === "Enter" && id) editing.open(Number(id));
  };
  return (
    <div className="flow-canvas" onKeyDown={openOnEnter} {...dropping.handlers}>
      <ReactFlow
        nodes={cardsOf(editing, positions, dropping.target)}
        edges={edgesOf(template.steps, links, gestures.chosenEdge, dropping.target)}
        nodeTypes={nodeTypes}
        nodesConnectable={canEdit}
        deleteKeyCode={canEdit ? ["Delete", "Backspace"] : null}
        multiSelectionKeyCode={null}
        selectionKeyCode={null}
        selectNodesOnDrag={false}
        connectionRadius={40}
        minZoom={0.15}
        onlyRenderVisibleElements={positions.size > MOST_DRAWN}
        panOnScroll
        proOptions={{ hideAttribution: true }}
        ariaLabelConfig={w.canvas}
        {...gestures.handlers}
      >
        <Background gap={18} />
        <Controls showInteractive={false} fitViewOptions={{ maxZoom: 1 }}>
          <ControlButton title={w.tidy} aria-label={w.tidy} onClick={tidy}>
            <LayoutGrid />
          </ControlButton>
        </Controls>
      </ReactFlow>
    </div>
  );
}
