// The organisation chart. A member may have two superiors, so it is a graph; a phone gets it as a nested list.
import dagre from "@dagrejs/dagre";
import { useMemo } from "react";
import { useWords } from "../core";
import { Avatar } from "../ui";
import type { Member } from "./types";
import { words } from "./words";

const WIDTH = 216;
const HEIGHT = 56;
const GAP = 44;
/** No member's id can be this. */
const YOU = "@";

interface ChartProps {
  members: Member[];
  onChoose?: (member: Member) => void;
}

/** Members with no superior report to the user, who then stands at the top. */
function withUser(members: Member[], name: string): Member[] {
  const isAdrift = (member: Member) => !member.human && member.superiors.length === 0;
  if (!members.some(isAdrift)) return members;
  const you = { id: YOU, name, post: "", level: 0, superiors: [], human: true, lead: false };
  return [you, ...members.map((member) => (isAdrift(member) ? { ...member, superiors: [YOU] } : member))];
}

interface Point {
  x: number;
  y: number;
}

/** The line keeps to the lane that the layout left for it in each row, and turns only between rows. */
function lineThrough(stops: Point[]) {
  return stops.map(({ x, y }, at) => (at ? `V${y - (HEIGHT + GAP) / 2}H${x}V${y}` : `M${x} ${y}`)).join("");
}

/** Someone with a row to themselves stands over the middle of those below. */
function centre(members: Member[], places: Map<string, Point>, lanes: Point[]) {
  const taken = [...places.values(), ...lanes];
  for (const [id, place] of [...places].sort(([, a], [, b]) => b.y - a.y)) {
    const below = members.flatMap((member) =>
      member.superiors[0] === id ? (places.get(member.id)?.x ?? []) : [],
    );
    if (below.length > 0 && !taken.some((other) => other !== place && other.y === place.y))
      place.x = (Math.min(...below) + Math.max(...below)) / 2;
  }
}

function layOut(members: Member[]) {
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 14, ranksep: GAP, marginx: 2, marginy: 2 });
  const places = new Map(members.map(({ id }) => [id, { width: WIDTH, height: HEIGHT, x: 0, y: 0 }]));
  const keyOf = (id: string) => `#${id}`;
  const links = members.flatMap(({ id, superiors }) =>
    superiors.map((above, rank) => ({ id, above, isSecond: rank > 0, edge: { points: [] as Point[] } })),
  );
  places.forEach((place, id) => graph.setNode(keyOf(id), place));
  [...links].reverse().forEach(({ id, above, edge }) => graph.setEdge(keyOf(above), keyOf(id), edge));
  dagre.layout(graph);
  const lanesOf = (points: Point[]) => points.slice(2, -2).filter((_, at) => at % 2 === 0);
  centre(
    members,
    places,
    links.flatMap(({ edge }) => lanesOf(edge.points)),
  );
  const lines = links.map(({ id, above, isSecond, edge }) => ({
    isSecond,
    path: lineThrough([places.get(above) ?? [], lanesOf(edge.points), places.get(id) ?? []].flat()),
  }));
  const reach = (side: keyof Point) => Math.max(...[...places.values()].map((place) => place[side])) + 2;
  return { places, lines, width: reach("x") + WIDTH / 2, height: reach("y") + HEIGHT / 2 };
}

function Card({ member, note, onChoose }: { member: Member; note?: string } & Pick<ChartProps, "onChoose">) {
  const w = useWords(words);
  const about = [member.post || (member.human && member.id !== YOU && w.human), note]
    .filter(Boolean)
    .join(" · ");
  return (
    <button
      type="button"
      className="team-node row"
      data-lead={member.lead}
      data-human={member.human}
      disabled={!onChoose || member.id === YOU}
      title={about}
      onClick={() => onChoose?.(member)}
    >
      <Avatar name={member.name} size={32} />
      <span className="grow">
        <b className="truncate">{member.name}</b>
        <span className="small faint truncate">{about}</span>
      </span>
      {member.level > 0 && <span className="small faint">{w.level(member.level)}</span>}
    </button>
  );
}

function Branch({ members, above, onChoose }: ChartProps & { above?: string }) {
  const w = useWords(words);
  const below = members.filter((member) => member.superiors[0] === above);
  if (below.length === 0) return null;
  return (
    <ul>
      {below.map((member) => {
        const second = members.find(({ id }) => id === member.superiors[1]);
        return (
          <li key={member.id}>
            <Card member={member} note={second && w.alsoReports(second.name)} onChoose={onChoose} />
            <Branch members={members} above={member.id} onChoose={onChoose} />
          </li>
        );
      })}
    </ul>
  );
}

export function Chart({ members, onChoose }: ChartProps) {
  const w = useWords(words);
  const all = useMemo(() => withUser(members, w.you), [members, w.you]);
  const { places, lines, width, height } = useMemo(() => layOut(all), [all]);
  return (
    <section aria-label={w.tabs[""]}>
      <div className="team-chart wide-only">
        <div style={{ width, height }}>
          <svg width={width} height={height} aria-hidden>
            {lines.map(({ path, isSecond }, at) => (
              <path key={at} d={path} strokeDasharray={isSecond ? "4 4" : undefined} />
            ))}
          </svg>
          {all.map((member) => {
            const { x = 0, y = 0 } = places.get(member.id) ?? {};
            return (
              <div key={member.id} style={{ left: x - WIDTH / 2, top: y - HEIGHT / 2, width: WIDTH }}>
                <Card member={member} onChoose={onChoose} />
              </div>
            );
          })}
        </div>
      </div>
      <div className="team-tree phone-only">
        <Branch members={all} onChoose={onChoose} />
      </div>
    </section>
  );
}
