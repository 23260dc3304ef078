// A step's events, as its journal has them.
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Report, Usage } from "../board/types";
import { formatDuration, formatNumber, formatTime, useWords, wordFor } from "../core";
import type { Tone } from "../ui";
import { words } from "./words";

interface Call {
  name: string;
  arguments?: string;
}

export interface StepEvent {
  seq: number;
  time: string;
  type: string;
  attempt?: number;
  messages?: { role: string; content?: unknown }[];
  content?: string;
  reasoning?: string;
  calls?: Call[];
  model?: string;
  usage?: Usage;
  ms?: number;
  tool?: string;
  status?: string;
  text?: string;
  report?: Report;
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** Each argument under its name, so that code and prose keep their lines. */
export function argumentsText(json: string) {
  try {
    return Object.entries(JSON.parse(json) as object)
      .map(([name, value]) => `${name}:${asText(value).includes("\n") ? "\n" : " "}${asText(value)}`)
      .join("\n");
  } catch {
    return json;
  }
}

/** Its content is drawn only once it is opened, as a prompt can be long. */
function Fold(props: { title: string; gist?: string; aside?: string; tone?: Tone; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="event" data-tone={props.tone} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        <ChevronRight />
        <strong>{props.title}</strong>
        <span className="grow truncate faint">{props.gist?.slice(0, 200)}</span>
        <span className="small faint number">{props.aside}</span>
      </summary>
      {isOpen && <div className="stack">{props.children}</div>}
    </details>
  );
}

function Block({ label, text }: { label?: string; text?: string }) {
  return text ? (
    <div>
      {label && <h4 className="small faint">{label}</h4>}
      <pre className="code">{text}</pre>
    </div>
  ) : null;
}

function Prompt({ event: { messages = [] } }: { event: StepEvent }) {
  const w = useWords(words);
  if (!messages.length) return null;
  return (
    <Fold title={w.prompt} gist={asText(messages.at(-1)?.content ?? "")}>
      {messages.map(({ role, content }, at) => (
        <Block key={at} label={wordFor(w.speakers, role)} text={asText(content ?? "")} />
      ))}
    </Fold>
  );
}

function Reply({ event }: { event: StepEvent }) {
  const w = useWords(words);
  const { usage, calls = [] } = event;
  const counts = [usage?.prompt, usage?.cached, usage?.generated].map((count) =>
    formatNumber(count ?? 0),
  ) as [string, string, string];
  const gist = [event.content, ...calls.map((call) => `${call.name} ${call.arguments ?? ""}`)].join(" ");
  const aside = usage && `${counts[0]} + ${w.tokens(counts[2])} · ${formatDuration(event.ms ?? 0)}`;
  return (
    <Fold title={usage ? w.reply : w.byCode} gist={usage && gist} aside={aside} tone={usage && "accent"}>
      {usage && (
        <p className="small muted">
          {event.model} · {w.usage(...counts)}
        </p>
      )}
      <Block label={w.reasoning} text={event.reasoning} />
      <Block text={event.content} />
      {calls.map((call, at) => (
        <Block key={at} label={call.name} text={argumentsText(call.arguments ?? "")} />
      ))}
    </Fold>
  );
}

function Result({ event }: { event: StepEvent }) {
  const text = event.text || event.report?.result || event.report?.failed;
  return (
    <Fold
      title={event.tool ?? ""}
      gist={text}
      aside={formatDuration(event.ms ?? 0)}
      tone={event.status === "done" ? "success" : "danger"}
    >
      <Block text={text || asText(event.report ?? event.status)} />
    </Fold>
  );
}

function Other({ event }: { event: StepEvent }) {
  const w = useWords(words);
  const { status, failed, result } = event.report ?? {};
  return (
    <Fold
      title={wordFor(w.events, event.type)}
      gist={event.text ?? failed ?? result}
      tone={status && status !== "done" ? "danger" : undefined}
    >
      <Block text={event.text ?? asText(event)} />
    </Fold>
  );
}

function Started({ event }: { event: StepEvent }) {
  return (
    <h3 className="event-attempt row small muted">
      {useWords(words).attempt(event.attempt ?? 1)}
      <span className="faint">{formatTime(event.time)}</span>
    </h3>
  );
}

const views = new Map([
  ["started", Started],
  ["prompt", Prompt],
  ["reply", Reply],
  ["result", Result],
]);

export function Transcript({ events }: { events: StepEvent[] }) {
  // The result says all that its call does, unless the call is still under way or has its own arguments.
  const shown = events.filter(
    (event, at) => event.type !== "call" || "arguments" in event || at === events.length - 1,
  );
  return (
    <div className="events">
      {shown.map((event) => {
        const View = views.get(event.type) ?? Other;
        return <View key={event.seq} event={event} />;
      })}
    </div>
  );
}
