import { NotebookPen } from "lucide-react";
import { useState } from "react";
import { query, url, useData, useParameter, useWords } from "../core";
import { Ago, Avatar, Empty, Loaded, Select, ShowMore } from "../ui";
import type { Project } from "./types";
import { words } from "./words";

interface Log {
  place: number;
  step: string;
  member: string;
  time: string;
  text: string;
}

/** After its date, each line of a log is a label and its text. */
function Lines({ text }: { text: string }) {
  const lines = text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => /^(?:([^:：]{1,24})[:：] ?)?(.*)$/s.exec(line) ?? []);
  return (
    <dl className="mail-log">
      {lines.map(([, label, rest], at) => (
        <div key={at}>
          <dt className="faint">{label}</dt>
          <dd className="plain-text">{rest}</dd>
        </div>
      ))}
    </dl>
  );
}

function Page({ task, member, before }: { task: string; member: string; before?: number }) {
  const w = useWords(words);

  const [next, setNext] = useState<Log[]>();
  const source = useData<{ logs: Log[]; more: boolean }>(
    url`/api/projects/${task}/logs` + query({ member, before }),
    {
      on: (event) => !before && event.task === task && event.type === "ended",
    },
  );
  return (
    <Loaded from={source}>
      {({ logs, more }) => (
        <>
          {[...logs.filter((log) => log.place > (next?.[0]?.place ?? 0)), ...(next ?? [])].map((log) => (
            <article key={log.step} className="card stack">
              <header className="row">
                <Avatar name={log.member} />
                <b>{log.member}</b>
                <span className="small faint grow">{log.step}</span>
                <Ago time={log.time} />
              </header>
              <Lines text={log.text} />
            </article>
          ))}
          {next && <Page task={task} member={member} before={next.at(-1)?.place} />}
          {more && !next && <ShowMore onClick={() => setNext(logs)} />}
          {logs.length === 0 && (
            <Empty icon={NotebookPen} title={w.noLogs}>
              {w.noLogsHint}
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Logs({ project }: { project: Project }) {
  const w = useWords(words);
  const [member, setMember] = useParameter("member");
  const members = project.members
    .filter((each) => !each.human)
    .map(({ id, name }) => ({ value: id, label: name }));
  return (
    <div className="frame-column narrow stack">
      <div className="row">
        <Select
          aria-label={w.member}
          value={member}
          onChange={setMember}
          options={[{ value: "", label: w.anyMember }, ...members]}
        />
      </div>
      <Page key={member} task={project.task} member={member} />
    </div>
  );
}
