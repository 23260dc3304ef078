// One question for a person, with the means to answer it.
import {
  Check,
  CircleHelp,
  Coins,
  FolderPen,
  ListChecks,
  PackageCheck,
  Pencil,
  ScanText,
  Terminal,
  Zap,
} from "lucide-react";
import { useState, type MouseEvent, type ReactNode } from "react";
import type { Question } from "../board/types";
import { api, Link, url, useWords } from "../core";
import { Badge, Button, Dialog, Editor, Input, toast, useAction } from "../ui";
import { PlanView } from "./PlanView";
import { words } from "./words";
import "./approvals.css";

const icons = {
  plan: ListChecks,
  delivery: PackageCheck,
  action: Zap,
  code: Terminal,
  folder: FolderPen,
  budget: Coins,
  reading: ScanText,
  help: CircleHelp,
};
type Kind = keyof typeof icons;
const kindOf = ({ kind }: Question) => (kind in icons ? (kind as Kind) : "help");

const decide = (question: Question, answer: object) => api.post(url`/api/approvals/${question.id}`, answer);

function CallEditor({ question, note, onClose }: { question: Question; note?: string; onClose: () => void }) {
  const w = useWords(words);
  const [text, setText] = useState(JSON.stringify(question.arguments, null, 2));
  const run = async () => {
    const edited: unknown = JSON.parse(text);
    if (edited?.constructor !== Object) throw new Error(w.notAnObject);
    await decide(question, { verdict: "approved", arguments: edited, note });
  };
  return (
    <Dialog title={w.editCall} wide onClose={onClose} submit={{ label: w.approveEdited, run }}>
      <Editor label={w.callArguments} value={text} onChange={setText} />
    </Dialog>
  );
}

function Answer({ question }: { question: Question }) {
  const w = useWords(words);
  const [typed, setTyped] = useState("");
  const [isEditing, setEditing] = useState(false);
  const note = typed.trim() || undefined;
  // Approving one of these would drop the note unread, so with a note it can only be sent back.
  const takesChanges = question.kind === "plan" || question.kind === "delivery";
  const isChange = takesChanges && !!note;
  const answer = useAction(async (verdict: "approved" | "rejected") => {
    await decide(question, { verdict, note });
    toast(isChange ? w.changeAsked : w[verdict]);
  });
  // The next question moves up under the pointer, and a double click must not answer that one too.
  const press = (verdict: "approved" | "rejected") => (event: MouseEvent) =>
    event.detail < 2 && answer.run(verdict);
  const hint = takesChanges ? w.change : w.note;
  const yes = { plan: w.runPlan, delivery: w.deliver }[question.kind] ?? w.approve;
  return (
    <footer className="question-answer row wrap">
      <Input aria-label={hint} placeholder={hint} value={typed} onChange={setTyped} />
      {question.arguments && (
        <Button icon={Pencil} onClick={() => setEditing(true)}>
          {w.editCall}
        </Button>
      )}
      <Button variant={isChange ? "primary" : undefined} disabled={answer.busy} onClick={press("rejected")}>
        {isChange ? w.askChange : w.reject}
      </Button>
      {!isChange && (
        <Button variant="primary" icon={Check} busy={answer.busy} onClick={press("approved")}>
          {yes}
        </Button>
      )}
      {isEditing && <CallEditor question={question} note={note} onClose={() => setEditing(false)} />}
    </footer>
  );
}

/** `aside` stands at the end of its heading. */
export function QuestionCard({ question, aside }: { question: Question; aside?: ReactNode }) {
  const w = useWords(words);
  const kind = kindOf(question);
  const Icon = icons[kind];
  const answer =
    question.may_decide === false ? (
      <p className="small faint">{w.notYours}</p>
    ) : (
      <Answer question={question} />
    );
  const isProse = kind === "help" || kind === "budget" || kind === "reading";
  return (
    <section className="question card stack" aria-label={w.kinds[kind]}>
      <header className="row wrap">
        <span className="question-icon" data-tone={kind === "code" ? "danger" : "warning"}>
          <Icon />
        </span>
        <h2>{w.kinds[kind]}</h2>
        {question.tool && <Badge>{question.tool}</Badge>}
        <span className="grow" />
        {aside}
      </header>
      {kind === "plan" ? (
        <PlanView task={question.task} estimates={question.estimates}>
          {answer}
        </PlanView>
      ) : (
        <>
          <div className={isProse ? "plain-text" : "question-exact code mono"}>{question.text}</div>
          {kind === "delivery" && aside && <Link to={url`/tasks/${question.task}`}>{w.seeFiles}</Link>}
          {answer}
        </>
      )}
    </section>
  );
}
