import { FolderOpen, LoaderCircle, Pause, Play, Users } from "lucide-react";
import { useState } from "react";
import { QuestionCard } from "../approvals/QuestionCard";
import { StatusBadge } from "../board/Status";
import { api, Link, query, url, useAccount, useData, useParameter, useWords } from "../core";
import { Button, Frame, ListButton, Loaded, Notice, Tabs, useAction } from "../ui";
import { Conflicts } from "./Conflicts";
import { Filters } from "./Filters";
import { Flow } from "./Flow";
import { Logs } from "./Logs";
import { Speak, type Envelope } from "./Speak";
import type { Message, Project } from "./types";
import { words } from "./words";

function Mail({ project }: { project: Project }) {
  const w = useWords(words);
  const canAct = useAccount().kind !== "viewer";
  const [envelope, setEnvelope] = useState<Envelope>({});
  const reply = (message: Message) => {
    setEnvelope({ from: message.to_id, to: message.from_id });
    document.querySelector<HTMLElement>(".composer textarea")?.focus();
  };
  return (
    <>
      <Filters task={project.task} />
      <Flow task={project.task} onReply={reply}>
        {project.members
          .filter((member) => member.working)
          .map(({ id, name }) => (
            <p key={id} className="mail-working row muted">
              <LoaderCircle className="spin" />
              {w.working(name)}
            </p>
          ))}
        {project.approvals.map((question) => (
          <QuestionCard key={question.id} question={question} />
        ))}
        {project.paused && <Notice tone="warning">{w.pausedHint}</Notice>}
        {!project.paused && project.reason && <Notice tone="danger">{project.reason}</Notice>}
      </Flow>
      {canAct && <Speak project={project} envelope={envelope} onChange={setEnvelope} />}
    </>
  );
}

function Actions({ project: { task, status, paused } }: { project: Project }) {
  const w = useWords(words);
  const { kind } = useAccount();
  const isStill = paused || status === "paused";
  const hold = useAction(() => api.put(url`/api/projects/${task}/paused`, { paused: !isStill }));
  return (
    <>
      <span className="wide-only row">
        <StatusBadge status={status} />
      </span>
      {kind !== "viewer" && (
        <Button icon={isStill ? Play : Pause} busy={hold.busy} onClick={() => hold.run()}>
          {isStill ? w.resume : w.pause}
        </Button>
      )}
    </>
  );
}

function Tools({ project, tab, onTab }: { project: Project; tab: string; onTab: (tab: string) => void }) {
  const w = useWords(words);
  const canSeeTeam = useAccount().kind !== "operator";
  const tabs = [
    { id: "", label: w.messages, count: project.messages },
    { id: "logs", label: w.logs },
    { id: "conflicts", label: w.conflicts, count: project.conflicts.length },
  ];
  const links = [
    { to: url`/tasks/${project.task}`, label: w.task, Icon: FolderOpen },
    { to: `/team/file${query({ path: `tasks/${project.task}/team.md` })}`, label: w.teamFile, Icon: Users },
  ];
  return (
    <div className="mail-tools row grow">
      <div className="grow">
        <Tabs label={w.views} tabs={tabs} value={tab} onChange={onTab} />
      </div>
      {links.slice(0, canSeeTeam ? 2 : 1).map(({ to, label, Icon }) => (
        <Link key={to} className="button ghost" to={to} aria-label={label}>
          <Icon />
          <span className="wide-only">{label}</span>
        </Link>
      ))}
    </div>
  );
}

export function ProjectView({ task }: { task: string }) {
  const w = useWords(words);
  const [tab, setTab] = useParameter("tab");
  const source = useData<Project>(url`/api/projects/${task}`, {
    on: (event) => event.task === task && event.type !== "progress",
  });
  const known = source.data;
  const Shown = tab === "logs" ? Logs : tab === "conflicts" ? Conflicts : Mail;
  return (
    <Frame
      title={known?.goal.slice(0, 200) ?? task}
      width="full"
      actions={
        <>
          {known && <Actions project={known} />}
          <ListButton label={w.projects} />
        </>
      }
      tools={known && <Tools project={known} tab={tab} onTab={setTab} />}
    >
      <Loaded from={source}>{(project) => <Shown project={project} />}</Loaded>
    </Frame>
  );
}
