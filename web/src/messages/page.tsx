import { MessagesSquare, Pause, Scale } from "lucide-react";
import { useState } from "react";
import { formatCount, Link, query, url, useData, useLimit, useWords, type Page } from "../core";
import { Ago, Badge, Frame, ListButton, ShowMore, Split, SplitList } from "../ui";
import { Filters } from "./Filters";
import { Flow } from "./Flow";
import { NewProject } from "./NewProject";
import { ProjectView } from "./ProjectView";
import { mailEvents, type ListedProject } from "./types";
import { words } from "./words";
import "./messages.css";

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

  const [search, setSearch] = useState("");
  const [limit, showMore] = useLimit(50);
  const { data, error } = useData<{ projects: ListedProject[]; more: boolean }>(
    `/api/projects${query({ search, limit })}`,
    { on: [...mailEvents, "held"], keep: true },
  );
  return (
    <SplitList
      search={{ label: w.searchProjects, value: search, onChange: setSearch }}
      action={<NewProject isSmall />}
      error={error}
    >
      <Link className="entry" to="/messages" aria-current={current ? undefined : "page"}>
        <MessagesSquare />
        {w.all}
      </Link>
      {Boolean(data?.projects.length) && <h2 className="faint">{w.projects}</h2>}
      {data?.projects.map((project) => (
        <ProjectEntry key={project.task} project={project} isCurrent={project.task === current} />
      ))}
      {data?.more && <ShowMore onClick={showMore} />}
    </SplitList>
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
