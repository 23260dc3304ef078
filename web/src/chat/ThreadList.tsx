import { Lock, SquarePen } from "lucide-react";
import { Fragment, useState } from "react";
import { Link, query, url, useData, useWords } from "../core";
import { Avatar, Button, Checkbox, commonWords, SearchBox } from "../ui";
import type { ListedThread } from "./types";
import { useTitle, words } from "./words";

const PAGE = 50;
const MOST = 1000;

function dayOf({ updated }: ListedThread) {
  const days = (new Date().setHours(0, 0, 0, 0) - new Date(updated).getTime()) / 86_400_000;
  return days <= 0 ? "today" : days <= 7 ? "week" : "earlier";
}

function Threads({ threads, current }: { threads: ListedThread[]; current?: string }) {
  const w = useWords(words);
  const title = useTitle();
  const days = threads.map(dayOf);
  return threads.map((thread, at) => (
    <Fragment key={thread.thread}>
      {days[at] !== days[at - 1] && <h2 className="faint">{w.days[dayOf(thread)]}</h2>}
      <Link
        className="entry"
        to={url`/chat/${thread.thread}`}
        aria-current={thread.thread === current ? "page" : undefined}
      >
        <Avatar name={title(thread.role)} />
        <span className="grow truncate">{thread.title || w.untitled}</span>
        {thread.private && <Lock className="faint" aria-label={w.private} />}
      </Link>
    </Fragment>
  ));
}

export function ThreadList({ current }: { current?: string }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [search, setSearch] = useState("");
  const [archived, setArchived] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useData<{ threads: ListedThread[]; more: boolean }>(
    `/api/threads${query({ search, archived, limit })}`,
    { on: ["said", "reported", "filed"], keep: true },
  );
  return (
    <>
      <div className="split-head row">
        <SearchBox
          className="grow"
          label={w.searchChats}
          maxLength={200}
          value={search}
          onChange={setSearch}
        />
        <Link className="button ghost square" to="/chat" aria-label={w.newChat} title={w.newChat}>
          <SquarePen />
        </Link>
      </div>
      <div className="split-items">
        <Threads threads={data?.threads ?? []} current={current} />
        {error && <p className="field-error">{error.message}</p>}
        {data?.threads.length === 0 && <p className="faint">{search || archived ? w.noMatch : w.noChats}</p>}
        {data?.more && limit < MOST && (
          <Button variant="ghost" onClick={() => setLimit(Math.min(2 * limit, MOST))}>
            {common.more}
          </Button>
        )}
      </div>
      <div className="split-foot small muted">
        <Checkbox label={w.showArchived} checked={archived} onChange={setArchived} />
      </div>
    </>
  );
}
