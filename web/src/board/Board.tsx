import { Plus, SearchX, SquareKanban } from "lucide-react";
import { useRef, useState } from "react";
import {
  arrowKeys,
  formatNumber,
  query,
  useAccount,
  useData,
  useParameter,
  useShortcut,
  useWords,
} from "../core";
import { Button, commonWords, DropArea, Empty, Frame, Loaded, SearchBox, Tabs } from "../ui";
import { Card } from "./Card";
import { Composer } from "./Composer";
import { StatusIcon } from "./Status";
import type { Status, TaskList } from "./types";
import { words } from "./words";

const FIRST_LIMIT = 25;
const LAST_LIMIT = 1000;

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

function Columns({ list, showMore }: { list: TaskList; showMore?: () => void }) {
  const w = useWords(words);
  const common = useWords(commonWords);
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
        <div className="board-cards">
          {tasks.map((task) => (
            <Card key={task.task} task={task} />
          ))}
          {tasks.length < count &&
            (showMore ? (
              <Button variant="ghost" onClick={showMore}>
                {common.more}
              </Button>
            ) : (
              <p className="small faint">{w.searchForMore}</p>
            ))}
        </div>
      </section>
    );
  });
  return (
    <div className="board" onKeyDown={arrowKeys(".board-card")}>
      {shown}
    </div>
  );
}

function Filters() {
  const w = useWords(words);
  const [text, setText] = useParameter("q");
  const [way, setWay] = useParameter("way");
  const search = useRef<HTMLInputElement>(null);
  useShortcut("/", () => search.current?.focus());
  return (
    <>
      <Tabs
        label={w.kind}
        tabs={Object.entries(w.ways).map(([id, label]) => ({ id, label }))}
        value={way}
        onChange={setWay}
      />
      <SearchBox
        ref={search}
        className="board-search"
        label={w.search}
        maxLength={200}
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
  const [limit, setLimit] = useState(FIRST_LIMIT);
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
  const showMore = limit < LAST_LIMIT ? () => setLimit(Math.min(limit * 3, LAST_LIMIT)) : undefined;
  const empty = q ? (
    <Empty icon={SearchX} title={w.noMatch}>
      {w.noMatchHint}
    </Empty>
  ) : (
    <Empty icon={SquareKanban} title={w.empty} action={create}>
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
      {dropped && <Composer dropped={dropped} onClose={() => setDropped(undefined)} />}
    </Frame>
  );
}
