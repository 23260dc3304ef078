import { Plus, SearchX, SquareKanban } from "lucide-react";
import { useRef, useState, type KeyboardEvent } from "react";
import {
  arrowKeys,
  formatNumber,
  Link,
  query,
  useAccount,
  useData,
  useLimit,
  useParameter,
  useShortcut,
  useWords,
} from "../core";
import { Button, DropArea, Empty, Frame, Loaded, SearchBox, ShowMore, Tabs } from "../ui";
import { Card } from "./Card";
import { NewTask } from "./NewTask";
import { StatusIcon } from "./Status";
import type { Status, TaskList } from "./types";
import { words } from "./words";

const columns: {
  name: keyof typeof words.en.columns;
  statuses: [Status, ...Status[]];
  isAlways?: boolean;
}[] = [
  { name: "open", statuses: ["new", "idle"] },
  { name: "working", statuses: ["running"], isAlways: true },
  { name: "waiting", statuses: ["waiting", "paused"], isAlways: true },
  { name: "done", statuses: ["done"], isAlways: true },
  { name: "stopped", statuses: ["failed", "cancelled"] },
];

/** Left and right go to the card that is as far down the next column with cards. */
function moveAcross(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey) return;
  const stacks = [...event.currentTarget.children]
    .map((column) => [...column.querySelectorAll<HTMLElement>(".board-card")])
    .filter((cards) => cards.length > 0);
  const places = stacks.map((cards) => cards.findIndex((card) => card === event.target));
  const own = places.findIndex((place) => place >= 0);
  const next = stacks[own + step];
  next?.[Math.min(places[own] ?? 0, next.length - 1)]?.focus();
  event.preventDefault();
}

function Columns({ list, showMore }: { list: TaskList; showMore?: () => void }) {
  const w = useWords(words);

  const shown = columns.map(({ name, statuses, isAlways }) => {
    const count = statuses.reduce((sum, status) => sum + (list.counts[status] ?? 0), 0);
    const tasks = list.tasks
      .filter((task) => statuses.includes(task.status))
      .sort((a, b) => b.updated - a.updated);
    if (!count && !isAlways) return null;
    return (
      <section key={name} className="board-column" data-empty={!count} aria-label={w.columns[name]}>
        <h2 className="row">
          <StatusIcon status={statuses[0]} isStill />
          {w.columns[name]}
          <span className="faint number">{formatNumber(count)}</span>
        </h2>
        <div className="board-cards" onKeyDown={arrowKeys(".board-card")}>
          {tasks.map((task) => (
            <Card key={task.task} task={task} />
          ))}
          {tasks.length < count &&
            (showMore ? <ShowMore onClick={showMore} /> : <p className="small faint">{w.searchForMore}</p>)}
        </div>
      </section>
    );
  });
  return (
    <div className="board" onKeyDown={moveAcross}>
      {shown}
    </div>
  );
}

function Filters() {
  const w = useWords(words);
  const [text, setText] = useParameter("q");
  const [way, setWay] = useParameter("way");
  const isAdmin = useAccount().kind === "admin";
  const search = useRef<HTMLInputElement>(null);
  useShortcut("/", () => search.current?.focus());
  return (
    <>
      <Tabs
        label={w.kind}
        tabs={Object.entries(w.ways)
          .filter(([id]) => isAdmin || id !== "conversation")
          .map(([id, label]) => ({ id, label }))}
        value={way}
        onChange={setWay}
      />
      <SearchBox
        ref={search}
        className="board-search"
        label={w.search}

        value={text}
        onChange={setText}
      />
    </>
  );
}

export function Board() {
  const w = useWords(words);
  const mayCreate = useAccount().kind === "admin";
  const q = useParameter("q")[0].trim();
  const [way] = useParameter("way");
  const [limit, showMore] = useLimit(25);
  const [dropped, setDropped] = useState<File[]>();
  const list = useData<TaskList>(`/api/tasks${query({ q, way, limit })}`, {
    on: (event) => !!event.task,
    keep: true,
  });
  const compose = (files: File[] = []) => mayCreate && setDropped(files);
  useShortcut("c", compose);
  const create = mayCreate && (
    <Button variant="primary" icon={Plus} title="C" onClick={() => compose()}>
      {w.newTask}
    </Button>
  );

  const empty = q ? (
    <Empty icon={SearchX} title={w.noMatch}>
      {w.noMatchHint}
    </Empty>
  ) : (
    <Empty
      icon={SquareKanban}
      title={w.empty}
      action={
        mayCreate && (
          <div className="row">
            <Link className="button" to="/start?step=example">
              {w.example}
            </Link>
            {create}
          </div>
        )
      }
    >
      {mayCreate ? w.emptyHint : w.emptyForOthers}
    </Empty>
  );
  return (
    <Frame title={w.board} width="full" actions={create} tools={<Filters />}>
      <DropArea className="board-drop" onFiles={compose}>
        <Loaded from={list}>
          {(data) => (data.tasks.length ? <Columns list={data} showMore={showMore} /> : empty)}
        </Loaded>
      </DropArea>
      {dropped && <NewTask dropped={dropped} onClose={() => setDropped(undefined)} />}
    </Frame>
  );
}
