import { Inbox } from "lucide-react";
import { useState } from "react";
import { Card } from "../board/Card";
import type { Question, TaskList } from "../board/types";
import { formatNumber, Link, url, useData, useWords, type Page } from "../core";
import { Ago, Badge, Button, commonWords, Empty, Frame, Loaded } from "../ui";
import { QuestionCard } from "./QuestionCard";
import { words } from "./words";

interface Waiting {
  total: number;
  approvals: (Question & { time: number; title: string })[];
}

const PAGE = 30;
const LAST_LIMIT = 1000;
const on = ["asked", "decided", "opened", "closed", "retried", "paused", "resumed", "settled"];

function Count() {
  const total = useData<Waiting>("/api/approvals?limit=0", { on }).data?.total;
  return total ? <Badge tone="warning">{formatNumber(total)}</Badge> : null;
}

function Entry({ question }: { question: Waiting["approvals"][number] }) {
  const aside = (
    <>
      <Link className="question-task small truncate" to={url`/tasks/${question.task}`} title={question.title}>
        {question.task}
        <span className="muted"> {question.title}</span>
      </Link>
      <Ago time={question.time} />
    </>
  );
  return <QuestionCard question={question} aside={aside} />;
}

function Approvals() {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [limit, setLimit] = useState(PAGE);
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
      {approvals.length < Math.min(total, LAST_LIMIT) && (
        <Button onClick={() => setLimit(Math.min(limit + PAGE, LAST_LIMIT))}>{common.more}</Button>
      )}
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
