import { Archive, ArchiveRestore, Lock, Pencil } from "lucide-react";
import { useRef, useState } from "react";
import { QuestionCard } from "../approvals/QuestionCard";
import { api, navigate, useAccount, useWords } from "../core";
import {
  Badge,
  Button,
  commonWords,
  Composer,
  Dialog,
  Field,
  Frame,
  IconButton,
  Input,
  ListButton,
  Loaded,
  Notice,
  useAction,
} from "../ui";
import { EntryView, RunView, Streaming } from "./Entries";
import { say, useThread } from "./thread";
import type { ChatRole, Thread } from "./types";
import { words } from "./words";

function Actions({ thread, path }: { thread: Thread; path: string }) {
  const w = useWords(words);
  const { save } = useWords(commonWords);
  const [title, setTitle] = useState<string>();
  const archive = useAction(async () => {
    await api.patch(path, { archived: !thread.archived });
    if (!thread.archived) navigate("/chat");
  });
  return (
    <>
      {thread.private && <Badge icon={Lock}>{w.private}</Badge>}
      <IconButton icon={Pencil} label={w.rename} onClick={() => setTitle(thread.title)} />
      <IconButton
        icon={thread.archived ? ArchiveRestore : Archive}
        label={thread.archived ? w.restore : w.archive}
        onClick={() => archive.run()}
      />
      {title !== undefined && (
        <Dialog
          title={w.rename}
          onClose={() => setTitle(undefined)}
          submit={{ label: save, run: () => api.patch(path, { title }) }}
        >
          <Field label={w.title}>
            <Input value={title} maxLength={200} onChange={setTitle} />
          </Field>
        </Dialog>
      )}
    </>
  );
}

function Waiting({ thread }: { thread: Thread }) {
  const w = useWords(words);
  if (useAccount().kind !== "admin")
    return thread.approvals.length > 0 && <Notice tone="warning">{w.waiting}</Notice>;
  return thread.approvals.map((question) => <QuestionCard key={question.id} question={question} />);
}

function Talk({
  thread,
  role,
  state,
}: {
  thread: Thread;
  role?: ChatRole;
  state: ReturnType<typeof useThread>;
}) {
  const w = useWords(words);
  const feed = useRef<HTMLDivElement>(null);
  const name = role?.title ?? thread.role;
  const send = async (text: string, files: File[]) => {
    await say(thread.thread, text, files);
    feed.current?.scrollTo({ top: 0 });
  };
  const earlier = useAction(async () => state.loadEarlier?.());
  const stop = useAction(() => api.post(`${state.path}/stop`));
  const [said, last] = state.entries.slice(-2);
  const again = useAction(async () => said && send(said.text, []));
  const canRepeat = !thread.replying && said?.kind === "said" && said.files.length === 0;
  return (
    <>
      <div ref={feed} className="feed">
        <div className="feed-column chat" role="log" aria-label={w.chat}>
          {state.loadEarlier && (
            <Button busy={earlier.busy} onClick={() => earlier.run()}>
              {w.earlier}
            </Button>
          )}
          {state.entries.map((entry) => (
            <EntryView
              key={entry.seq}
              entry={entry}
              thread={thread.thread}
              name={name}
              onAgain={canRepeat && entry === last ? () => void again.run() : undefined}
            />
          ))}
          {thread.replying && <Streaming name={name} text={state.streamed} calls={thread.calls} />}
          {thread.runs.map((run) => (
            <RunView key={run.run} run={run} />
          ))}
          <Waiting thread={thread} />
          {thread.problem && <Notice tone="danger">{thread.problem}</Notice>}
          {thread.archived && <Notice>{w.archived}</Notice>}
        </div>
      </div>
      <Composer
        draft={thread.thread}
        placeholder={w.messageTo(name)}
        takesFiles={role?.takes_files}
        onSend={send}
        onStop={thread.replying ? () => void stop.run() : undefined}
      >
        {role && (
          <span className="small faint truncate">
            {name} · {role.model}
          </span>
        )}
      </Composer>
    </>
  );
}

export function ThreadView({ name, roles }: { name: string; roles: ChatRole[] }) {
  const w = useWords(words);
  const state = useThread(name);
  const known = state.source.data;
  return (
    <Frame
      title={known?.title || w.chat}
      width="full"
      actions={
        <>
          {known && <Actions thread={known} path={state.path} />}
          <ListButton label={w.chats} />
        </>
      }
    >
      <Loaded from={state.source}>
        {(thread) => (
          <Talk thread={thread} role={roles.find((role) => role.name === thread.role)} state={state} />
        )}
      </Loaded>
    </Frame>
  );
}
