// The organisation chart. A member may have two superiors, so it is a graph; a phone gets it as a nested list.
import dagre from "@dagrejs/dagre";
import { useMemo } from "react";
import { useWords } from "../core";
import { Avatar } from "../ui";
import type { Member } from "./types";
import { words } from "./words";

const WIDTH = 196;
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

function layOut(members: Member[]) {
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 14, ranksep: GAP, marginx: 2, marginy: 2 });
  const places = new Map(members.map(({ id }) => [id, { width: WIDTH, height: HEIGHT, x: 0, y: 0 }]));
  const keyOf = (id: string) => `#${id}`;
  places.forEach((place, id) => graph.setNode(keyOf(id), place));
  const links = members.flatMap(({ id, superiors }) =>
    superiors.map((above, rank) => ({ id, above, isSecond: rank > 0 })),
  );
  links.forEach(({ id, above }) => graph.setEdge(keyOf(above), keyOf(id), {}));
  dagre.layout(graph);
  const all = [...places.values()];
  const lines = links.map(({ id, above, isSecond }) => {
    const [from, to] = [places.get(above), places.get(id)];
    const edge = graph.edge(keyOf(above), keyOf(id)) as { points: { x: number; y: number }[] };
    // The line keeps to the lane that the layout left for it, and turns only between rows.
    const turns = edge.points.slice(1, -1).filter((_, at) => at % 2 === 0);
    const lanes = turns.map(
      ({ y }, at) =>
        `V${y}H${edge.points[2 * at + 2]?.y === edge.points.at(-1)?.y ? to?.x : edge.points[2 * at + 2]?.x}`,
    );
    return { isSecond, path: `M${from?.x} ${from?.y}${lanes.join("")}V${to?.y}` };
  });
  return {
    places,
    lines,
    width: Math.max(...all.map(({ x }) => x)) + WIDTH / 2 + 2,
    height: Math.max(...all.map(({ y }) => y)) + HEIGHT / 2 + 2,
  };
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
