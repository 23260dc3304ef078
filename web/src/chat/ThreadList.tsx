import { Lock, SquarePen } from "lucide-react";
import { Fragment, useState } from "react";
import { Link, query, url, useData, useLimit, useWords } from "../core";
import { Avatar, Checkbox, IconLink, ShowMore, SplitList, useRoles } from "../ui";
import type { ListedThread } from "./types";
import { words } from "./words";

function dayOf({ updated }: ListedThread) {
  const days = (new Date().setHours(0, 0, 0, 0) - new Date(updated).getTime()) / 86_400_000;
  return days <= 0 ? "today" : days <= 7 ? "week" : "earlier";
}

function Threads({ threads, current }: { threads: ListedThread[]; current?: string }) {
  const w = useWords(words);
  const { titleOf } = useRoles();
  const days = threads.map(dayOf);
  return threads.map((thread, at) => (
    <Fragment key={thread.thread}>
      {days[at] !== days[at - 1] && <h2 className="faint">{w.days[dayOf(thread)]}</h2>}
      <Link
        className="entry"
        to={url`/chat/${thread.thread}`}
        aria-current={thread.thread === current ? "page" : undefined}
      >
        <Avatar name={titleOf(thread.role)} />
        <span className="grow truncate">{thread.title || w.untitled}</span>
        {thread.private && <Lock className="faint" aria-label={w.private} />}
      </Link>
    </Fragment>
  ));
}

export function ThreadList({ current }: { current?: string }) {
  const w = useWords(words);

  const [search, setSearch] = useState("");
  const [archived, setArchived] = useState(false);
  const [limit, showMore] = useLimit(50);
  const { data, error } = useData<{ threads: ListedThread[]; more: boolean }>(
    `/api/threads${query({ search, archived, limit })}`,
    { on: ["said", "reported", "filed"], keep: true },
  );
  return (
    <>
      <SplitList
        search={{ label: w.searchChats, value: search, onChange: setSearch }}
        action={<IconLink icon={SquarePen} label={w.newChat} to="/chat" />}
        error={error}
      >
        <Threads threads={data?.threads ?? []} current={current} />
        {data?.threads.length === 0 && <p className="faint">{search || archived ? w.noMatch : w.noChats}</p>}
        {data?.more && <ShowMore onClick={showMore} />}
      </SplitList>
      <div className="split-foot small muted">
        <Checkbox label={w.showArchived} checked={archived} onChange={setArchived} />
      </div>
    </>
  );
}
