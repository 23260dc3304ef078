import { MessagesSquare, Pause, Scale } from "lucide-react";
import { useState } from "react";
import { ListButton, Split } from "../chat/Split";
import { formatCount, Link, query, url, useData, useWords, type Page } from "../core";
import { Ago, Badge, Button, commonWords, Frame, SearchBox } from "../ui";
import { Filters } from "./Filters";
import { Flow } from "./Flow";
import { NewProject } from "./NewProject";
import { ProjectView } from "./ProjectView";
import { mailEvents, type ListedProject } from "./types";
import { words } from "./words";
import "./messages.css";

const MOST = 1000;

function ProjectEntry({ project, isCurrent }: { project: ListedProject; isCurrent: boolean }) {
  const w = useWords(words);
  return (
    <Link className="entry" to={url`/messages/${project.task}`} aria-current={isCurrent ? "page" : undefined}>
      <div className="grow">
        <div className="truncate">{project.title}</div>
        <div className="small faint truncate">
          {project.task} · <Ago time={project.updated} />
        </div>
      </div>
      {project.paused && <Pause className="faint" aria-label={w.paused} />}
      {project.conflicts > 0 && <Scale className="mail-warning" aria-label={w.conflicts} />}
      {project.unread > 0 && (
        <Badge tone="accent">
          {formatCount(project.unread)}
          <span className="unseen">{w.unread}</span>
        </Badge>
      )}
    </Link>
  );
}

function Projects({ current }: { current?: string }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(50);
  const { data } = useData<{ projects: ListedProject[]; more: boolean }>(
    `/api/projects${query({ search, limit })}`,
    { on: [...mailEvents, "held"], keep: true },
  );
  return (
    <>
      <div className="split-head row">
        <SearchBox
          className="grow"
          label={w.searchProjects}
          maxLength={200}
          value={search}
          onChange={setSearch}
        />
        <NewProject isSmall />
      </div>
      <div className="split-items">
        <Link className="entry" to="/messages" aria-current={current ? undefined : "page"}>
          <MessagesSquare />
          {w.all}
        </Link>
        {Boolean(data?.projects.length) && <h2 className="faint">{w.projects}</h2>}
        {data?.projects.map((project) => (
          <ProjectEntry key={project.task} project={project} isCurrent={project.task === current} />
        ))}
        {data?.more && limit < MOST && (
          <Button variant="ghost" onClick={() => setLimit(Math.min(2 * limit, MOST))}>
            {common.more}
          </Button>
        )}
      </div>
    </>
  );
}

function View({ parts: [task] }: { parts: string[] }) {
  const w = useWords(words);
  return (
    <Split label={w.projects} list={<Projects current={task} />}>
      {task ? (
        <ProjectView key={task} task={task} />
      ) : (
        <Frame title={w.all} width="full" actions={<ListButton label={w.projects} />}>
          <Filters />
          <Flow whenEmpty={<NewProject />} />
        </Frame>
      )}
    </Split>
  );
}

export const messagesPage: Page = {
  path: "/messages",
  title: { en: words.en.messages, zh: words.zh.messages },
  icon: MessagesSquare,
  order: 40,
  kinds: ["admin", "operator", "viewer"],
  View,
};
