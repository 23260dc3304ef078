import { Lock, Server, ServerOff } from "lucide-react";
import { useEffect } from "react";
import { useData, useWords, type Page } from "../core";
import { Badge, Empty, Frame, Loaded, Notice, Table, type Column } from "../ui";
import { words } from "./words";

interface Worker {
  name: string;
  labels: string[];
  private: boolean;
  slots: number;
  busy: number;
}

interface Fleet {
  /** Absent on one machine. */
  url?: string;
  trouble?: string;
  strangers: number;
  workers: Worker[];
}

/** Workers come and go with no event in any task, and report this often. */
const REFRESH_MS = 2000;

function WorkerTable({ workers }: { workers: Worker[] }) {
  const w = useWords(words);
  const labels = (worker: Worker) => (
    <span className="row wrap">
      {worker.labels.map((label) => (
        <Badge key={label}>{label}</Badge>
      ))}
      {worker.private && (
        <Badge tone="accent" icon={Lock}>
          {w.private}
        </Badge>
      )}
    </span>
  );
  const columns: Column<Worker>[] = [
    { title: w.name, cell: ({ name }) => <strong>{name}</strong> },
    { title: w.labels, cell: labels },
    { title: w.load, isNumber: true, cell: ({ busy, slots }) => w.busy(busy, slots) },
  ];
  return <Table label={w.title} columns={columns} rows={workers} />;
}

function Roster({ fleet: { url, trouble, strangers, workers } }: { fleet: Fleet }) {
  const w = useWords(words);
  if (!url)
    return (
      <Empty icon={Server} title={w.alone}>
        {w.aloneHint}
      </Empty>
    );
  if (trouble) return <Notice tone="danger">{trouble}</Notice>;
  return (
    <>
      {strangers > 0 && <Notice tone="warning">{w.strangers(strangers)}</Notice>}
      {workers.length ? (
        <>
          <p className="muted">{w.broker(url)}</p>
          <WorkerTable workers={workers} />
        </>
      ) : (
        <Empty icon={ServerOff} title={w.none}>
          {w.noneHint}
        </Empty>
      )}
    </>
  );
}

function WorkersPage() {
  const w = useWords(words);
  const fleet = useData<Fleet>("/api/workers");
  const { refresh } = fleet;
  useEffect(() => {
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return (
    <Frame title={w.title} width="narrow">
      <Loaded from={fleet}>{(data) => <Roster fleet={data} />}</Loaded>
    </Frame>
  );
}

export const workersPage: Page = {
  path: "/workers",
  title: { en: words.en.title, zh: words.zh.title },
  icon: Server,
  order: 135,
  kinds: ["admin", "viewer"],
  View: WorkersPage,
};
