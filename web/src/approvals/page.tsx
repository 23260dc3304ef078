import { Inbox } from "lucide-react";
import { Card } from "../board/Card";
import type { Question, TaskList } from "../board/types";
import { formatNumber, Link, url, useData, useLimit, useWords, type Page } from "../core";
import { Ago, Badge, Empty, Frame, Loaded, ShowMore } from "../ui";
import { QuestionCard } from "./QuestionCard";
import { words } from "./words";

interface Waiting {
  total: number;
  approvals: (Question & { time: number; title: string })[];
}

const on = ["asked", "decided", "opened", "closed", "retried", "paused", "resumed", "settled"];

function Count() {
  const total = useData<Waiting>("/api/approvals?limit=0", { on }).data?.total;
  return total ? <Badge tone="warning">{formatNumber(total)}</Badge> : null;
}

function Entry({ question }: { question: Waiting["approvals"][number] }) {
  const aside = (
    <div className="question-origin row">
      <Link className="question-task small truncate" to={url`/tasks/${question.task}`} title={question.title}>
        {question.task}
        <span className="muted"> {question.title}</span>
      </Link>
      <Ago time={question.time} />{" "}
    </div>
  );
  return <QuestionCard question={question} aside={aside} />;
}

function Approvals() {
  const w = useWords(words);

  const [limit, showMore] = useLimit(30);
  const waiting = useData<Waiting>(`/api/approvals?limit=${limit}`, { on, keep: true });
  const paused = useData<TaskList>("/api/tasks?status=paused", { on }).data?.tasks ?? [];
  const show = ({ total, approvals }: Waiting) => (
    <>
      {total + paused.length === 0 && (
        <Empty icon={Inbox} title={w.empty}>
          {w.emptyHint}
        </Empty>
      )}
      {approvals.map((question) => (
        <Entry key={question.id} question={question} />
      ))}
      {approvals.length < total && <ShowMore onClick={showMore} />}
      {paused.length > 0 && <h2>{w.paused}</h2>}
      {paused.map((task) => (
        <Card key={task.task} task={task} />
      ))}
    </>
  );
  return (
    <Frame title={w.approvals} width="narrow">
      <Loaded from={waiting}>{show}</Loaded>
    </Frame>
  );
}

export const approvalsPage: Page = {
  path: "/approvals",
  title: { en: words.en.approvals, zh: words.zh.approvals },
  icon: Inbox,
  order: 20,
  kinds: ["admin", "operator", "viewer"],
  View: Approvals,
  Count,
};
