// Places boxes of one size in rows, so that each link leads on to a later row.
import { graphlib, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

interface Spacing {
  box: { width: number; height: number };
  betweenRows: number;
  withinRow: number;
  /** The rows stand side by side. */
  isSideways?: boolean;
}

/** Each box's top left corner, and for each link the corners of the lanes kept for it in the rows that it skips. */
export function layOut<Id extends string | number>(
  ids: Id[],
  links: { from: Id; to: Id }[],
  spacing: Spacing,
) {
  const { box, betweenRows: ranksep, withinRow: nodesep, isSideways } = spacing;
  const graph = new graphlib.Graph().setGraph({ rankdir: isSideways ? "LR" : "TB", ranksep, nodesep });
  const nodes = ids.map((id) => ({ id, ...box, x: 0, y: 0 }));
  const edges = links.map((link) => ({ link, points: [] as Point[] }));
  // The prefix keeps an id from naming a member of Object.
  for (const node of nodes) graph.setNode(`#${node.id}`, node);
  for (const edge of edges) graph.setEdge(`#${edge.link.from}`, `#${edge.link.to}`, edge);
  layout(graph);
  const corner = ({ x, y }: Point) => ({ x: x - box.width / 2, y: y - box.height / 2 });
  const reach = (axis: keyof Point) => Math.max(0, ...nodes.map((node) => node[axis]));
  return {
    places: new Map(nodes.map((node) => [node.id, corner(node)])),
    lanes: edges.map(({ points }) =>
      points
        .slice(2, -2)
        .filter((_, at) => at % 2 === 0)
        .map(corner),
    ),
    width: reach("x") + box.width / 2,
    height: reach("y") + box.height / 2,
  };
}
