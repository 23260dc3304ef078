import { ChevronLeft, ChevronRight, CircleCheck, Newspaper } from "lucide-react";
import { Link, query, timeFormat, url, useData, useParameter, useWords, type Page } from "../core";
import { shortName } from "../task/links";
import { Badge, Button, Empty, Frame, IconButton, Input, Loaded } from "../ui";
import { words } from "./words";
import "./digest.css";

interface Run {
  task: string;
  request: string;
  finished: number;
  recovered: boolean;
  result: string;
  files: string[];
}

interface Digest {
  date: string;
  today: string;
  /** The nearest days that have runs. */
  earlier?: string;
  later?: string;
  count: number;
  runs: Run[];
}

const formatHour = timeFormat({ timeStyle: "short" });
const formatDay = timeFormat({ dateStyle: "full", timeZone: "UTC" });

function Entry({ run }: { run: Run }) {
  const w = useWords(words);
  return (
    <li className="digest-run">
      <time className="small faint number">{formatHour(run.finished)}</time>
      <Link className="card" to={url`/tasks/${run.task}`}>
        <span className="row">
          <CircleCheck />
          <strong className="grow truncate">{run.request.split("\n")[0] || run.task}</strong>
          {run.recovered && <Badge tone="warning">{w.recovered}</Badge>}
        </span>
        {run.result && <span className="muted plain-text">{run.result}</span>}
        <span className="small faint truncate">{[run.task, ...run.files.map(shortName)].join(" · ")}</span>
      </Link>
    </li>
  );
}

function Day({ digest: { date, count, runs, earlier }, go }: { digest: Digest; go: (date: string) => void }) {
  const w = useWords(words);
  if (count === 0)
    return (
      <Empty
        icon={Newspaper}
        title={w.none}
        action={earlier && <Button onClick={() => go(earlier)}>{w.seeEarlier}</Button>}
      >
        {w.noneHint}
      </Empty>
    );
  return (
    <>
      <header>
        <h2 className="digest-date">{formatDay(date)}</h2>
        <p className="muted">{w.finished(count)}</p>
      </header>
      <ol className="digest-runs stack">
        {runs.map((run) => (
          <Entry key={run.task} run={run} />
        ))}
      </ol>
      {count > runs.length && <p className="small faint">{w.latest(runs.length)}</p>}
    </>
  );
}

function DigestPage() {
  const w = useWords(words);
  const [date, go] = useParameter("date");
  const digest = useData<Digest>(`/api/digest${query({ date })}`, { on: ["closed", "settled"], keep: true });
  const { earlier, later, today, date: shown = "" } = digest.data ?? {};
  const tools = (
    <>
      <IconButton
        icon={ChevronLeft}
        label={w.earlier}
        disabled={!earlier}
        onClick={() => go(earlier ?? "")}
      />
      <Input
        className="digest-day"
        type="date"
        aria-label={w.date}
        value={date || shown}
        max={today}
        onChange={go}
      />
      <IconButton
        icon={ChevronRight}
        label={w.later}
        disabled={shown === today}
        onClick={() => go(later ?? "")}
      />
      <Button disabled={shown === today} onClick={() => go("")}>
        {w.today}
      </Button>
    </>
  );
  return (
    <Frame title={w.title} width="narrow" tools={tools}>
      <Loaded from={digest}>{(data) => <Day digest={data} go={go} />}</Loaded>
    </Frame>
  );
}

export const digestPage: Page = {
  path: "/digest",
  title: { en: words.en.title, zh: words.zh.title },
  icon: Newspaper,
  order: 50,
  kinds: ["admin", "operator", "viewer"],
  View: DigestPage,
};
