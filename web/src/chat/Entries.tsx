// What stands in a thread: the person's words, the role's replies, and the workers' results.
import { RotateCcw, Wrench, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { StatusBadge } from "../board/Status";
import { api, Link, url, useAccount, useWords } from "../core";
import { Ago, Avatar, CopyButton, IconButton, Markdown, Notice, useAction, useRoles } from "../ui";
import { Files } from "./Files";
import type { Call, Entry, Reply, Report, Run } from "./types";
import { words } from "./words";

function Calls({ calls }: { calls: Call[] }) {
  const w = useWords(words);
  if (calls.length === 0) return null;
  return (
    <details className="chat-calls small muted">
      <summary className="row">
        <Wrench />
        {w.calls(calls.length)}
        <span className="faint truncate">{[...new Set(calls.map((call) => call.tool))].join(", ")}</span>
      </summary>
      <pre className="code">{calls.map((call) => `${call.tool} ${call.arguments}`).join("\n")}</pre>
    </details>
  );
}

function Spoken({ name, calls, children }: { name: string; calls: Call[]; children: ReactNode }) {
  return (
    <article className="chat-reply">
      <Avatar name={name} size={28} />
      <div className="stack grow">
        <b>{name}</b>
        <Calls calls={calls} />
        {children}
      </div>
    </article>
  );
}

export function Streaming({ name, text, calls }: { name: string; text: string; calls: Call[] }) {
  const w = useWords(words);
  return (
    <div aria-busy>
      <Spoken name={name} calls={calls}>
        {text && <Markdown text={text} />}
        <span className="chat-dots" role="status" aria-label={w.thinking}>
          <i />
          <i />
          <i />
        </span>
      </Spoken>
    </div>
  );
}

interface EntryProps {
  thread: string;
  name: string;
  onAgain?: () => void;
}

function ReplyView({ reply, thread, name, onAgain }: EntryProps & { reply: Reply }) {
  const w = useWords(words);
  if (!reply.text.trim() && !reply.failed && reply.files.length === 0) return null;
  return (
    <Spoken name={name} calls={reply.calls}>
      {reply.text && <Markdown text={reply.text} />}
      {reply.failed && <Notice tone="warning">{reply.failed}</Notice>}
      <Files task={thread} paths={reply.files} />
      <div className="chat-actions row">
        <CopyButton text={reply.text} />
        {onAgain && <IconButton icon={RotateCcw} label={w.again} onClick={onAgain} />}
        <Ago time={reply.time} />
      </div>
    </Spoken>
  );
}

function RunHead({ run, children }: { run: Run; children: ReactNode }) {
  const name = useRoles().titleOf(run.worker);
  const canOpen = useAccount().kind !== "device";
  return (
    <header className="row">
      <Avatar name={name} />
      <b>{name}</b>
      <span className="grow truncate muted" title={run.work}>
        {run.work}
      </span>
      {canOpen && (
        <Link className="small number wide-only" to={url`/tasks/${run.run}`}>
          {run.run}
        </Link>
      )}
      {children}
    </header>
  );
}

function ReportView({ report }: { report: Report }) {
  return (
    <article className="chat-run card stack">
      <RunHead run={report}>
        <StatusBadge status={report.status} />
      </RunHead>
      {report.text && <Markdown text={report.text} />}
      {report.notes.map((note, at) => (
        <p key={at} className="small muted plain-text">
          {note}
        </p>
      ))}
      <Files task={report.run} paths={report.files} />
    </article>
  );
}

export function RunView({ run }: { run: Run }) {
  const w = useWords(words);
  const cancel = useAction(() => api.post(url`/api/tasks/${run.run}/cancel`));
  const canCancel = useAccount().kind !== "device";
  return (
    <article className="chat-run card">
      <RunHead run={run}>
        <StatusBadge status="running" />
        {canCancel && (
          <IconButton icon={X} label={w.cancelRun} busy={cancel.busy} onClick={() => cancel.run()} />
        )}
      </RunHead>
    </article>
  );
}

export const EntryView = memo(function EntryView({ entry, ...rest }: EntryProps & { entry: Entry }) {
  switch (entry.kind) {
    case "said":
      return (
        <article className="chat-said stack">
          <p className="plain-text">{entry.text}</p>
          <Files task={rest.thread} paths={entry.files} />
        </article>
      );
    case "reply":
      return <ReplyView reply={entry} {...rest} />;
    case "report":
      return <ReportView report={entry} />;
    case "note":
      return <Notice>{entry.text}</Notice>;
  }
});
