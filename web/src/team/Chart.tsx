// The organisation chart. A member may have two superiors, so it is a graph; a phone gets it as a nested list.

import { useMemo } from "react";
import { useWords } from "../core";
import { Avatar, layOut, type Point } from "../ui";
import type { Member } from "./types";
import { words } from "./words";

const BOX = { width: 216, height: 56 };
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

/** The line keeps to the lane that the layout left for it in each row, and turns only between rows. */
function lineThrough(stops: Point[]) {
  const middles = stops.map(({ x, y }) => ({ x: x + BOX.width / 2, y: y + BOX.height / 2 }));
  return middles
    .map(({ x, y }, at) => (at ? `V${y - (BOX.height + GAP) / 2}H${x}V${y}` : `M${x} ${y}`))
    .join("");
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

function arrange(members: Member[]) {
  const links = members
    .flatMap(({ id, superiors }) => superiors.map((from, rank) => ({ from, to: id, isSecond: rank > 0 })))
    .reverse();
  const ids = members.map(({ id }) => id);
  const { places, lanes, ...size } = layOut(ids, links, { box: BOX, betweenRows: GAP, withinRow: 14 });
  centre(members, places, lanes.flat());
  const lines = links.map(({ from, to, isSecond }, at) => ({
    isSecond,
    path: lineThrough([places.get(from), lanes[at], places.get(to)].flatMap((stops) => stops ?? [])),
  }));
  return { places, lines, ...size };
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
  const { places, lines, width, height } = useMemo(() => arrange(all), [all]);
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
              <div key={member.id} style={{ left: x, top: y, width: BOX.width }}>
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
