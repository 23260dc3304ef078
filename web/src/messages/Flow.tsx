// The messages that pass the filters, oldest at the top. Each stretch between two cuts keeps itself fresh.
import { CheckCheck, MessagesSquare, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { query, useAccount, useData, useWords } from "../core";
import { Button, Confirm, Empty, Loaded } from "../ui";
import { useFilter, type Filter } from "./Filters";
import { markMessages, MessageView } from "./MessageView";
import { mailEvents, type Message } from "./types";
import { words } from "./words";

interface FlowProps {
  task?: string;
  onReply?: (message: Message) => void;
  whenEmpty?: ReactNode;
}

interface StretchProps extends FlowProps {
  filter: Filter;
  since?: number;
  before?: number;
  onEarlier: (place: number) => void;
}

function MarkAll({ messages }: { messages: Message[] }) {
  const w = useWords(words);

  if (useAccount().kind === "viewer") return null;
  return (
    <Confirm
      title={w.markAll}
      submit={{ label: w.markRead, run: () => markMessages(messages, true) }}
      button={(ask) => (
        <Button icon={CheckCheck} onClick={ask}>
          {w.markAll}
        </Button>
      )}
    >
      {w.markAllHint}
    </Confirm>
  );
}

function Stretch({ task, filter, since, before, onEarlier, onReply, whenEmpty }: StretchProps) {
  const w = useWords(words);
  const source = useData<{ messages: Message[]; more: boolean }>(
    `/api/messages${query({ ...filter, since, before, limit: since ? 1000 : 50 })}`,
    {
      on: (event) => mailEvents.includes(event.type) && (!task || event.task === task),
      keep: true,
    },
  );
  const isFiltered = Object.entries(filter).some(([name, value]) => value && name !== "task");
  const nothing = isFiltered ? (
    <Empty icon={SearchX} title={w.noMatch} />
  ) : (
    <Empty icon={MessagesSquare} title={w.none} action={whenEmpty}>
      {w.noneHint}
    </Empty>
  );
  return (
    <Loaded from={source}>
      {({ messages, more }) => (
        <>
          {more && !since && (
            <Button onClick={() => onEarlier(messages.at(-1)?.place ?? 0)}>{w.earlier}</Button>
          )}
          {[...messages].reverse().map((message) => (
            <MessageView key={message.msg_id} message={message} onReply={onReply} />
          ))}
          {messages.length > 1 && filter.unread && <MarkAll messages={messages} />}
          {messages.length === 0 && !since && !before && nothing}
        </>
      )}
    </Loaded>
  );
}

export function Flow({ children, ...props }: FlowProps & { children?: ReactNode }) {
  const w = useWords(words);
  const filter = useFilter(props.task);
  const [loaded, setLoaded] = useState({ of: "", cuts: [] as number[] });
  const cuts = loaded.of === query(filter) ? loaded.cuts : [];
  const onEarlier = (place: number) => setLoaded({ of: query(filter), cuts: [place, ...cuts] });
  return (
    <div className="feed">
      <div className="feed-column mail-flow" role="log" aria-label={w.messages}>
        {[undefined, ...cuts].map((since, at) => (
          <Stretch
            key={cuts[at] ?? 0}
            {...props}
            filter={filter}
            since={since}
            before={cuts[at]}
            onEarlier={onEarlier}
          />
        ))}
        {children}
      </div>
    </div>
  );
}
