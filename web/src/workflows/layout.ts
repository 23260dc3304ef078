// Where the cards stand. A template holds no positions, so they are worked out from its order.

import type { XYPosition } from "@xyflow/react";
import { layOut } from "../ui";
import { TRIGGER, type Link, type Place } from "./graph";

export const CARD = { width: 248, height: 54 };
const GAP = 38;

export type Positions = Map<number, XYPosition>;

export function arrange(count: number, links: Link[]): Positions {
  const indexes = Array.from({ length: count + 1 }, (_, at) => TRIGGER + at);
  return layOut(indexes, links, { box: CARD, betweenRows: GAP, withinRow: 28 }).places;
}

/** What a drop at `point` means: into the link that it is on, or else a new branch from the nearest card. */
export function placeAt(point: XYPosition, positions: Positions, links: Link[]): Place {
  const centre = (index: number) => {
    const { x = 0, y = 0 } = positions.get(index) ?? {};
    return { x: x + CARD.width / 2, y: y + CARD.height / 2 };
  };
  const isOn = ({ from, to }: Link) => {
    const [a, b] = [centre(from), centre(to)];
    return Math.abs((a.x + b.x) / 2 - point.x) < CARD.width / 3 && Math.abs((a.y + b.y) / 2 - point.y) < GAP;
  };
  const link = links.find(isOn);
  if (link) return { after: link.from, before: [link.to] };
  const distance = (index: number) => Math.hypot(centre(index).x - point.x, centre(index).y + GAP - point.y);
  const [after = TRIGGER] = [...positions.keys()].sort((a, b) => distance(a) - distance(b));
  return { after, before: [] };
}
