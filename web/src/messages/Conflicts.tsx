import { Scale } from "lucide-react";
import { useState } from "react";
import { api, textOf, url, useAccount, useWords } from "../core";
import { Avatar, Button, Dialog, Empty, Field, Input, Table, TextArea } from "../ui";
import type { Conflict, Fact, Project } from "./types";
import { nameIn, words } from "./words";

function Ruling({
  task,
  name,
  claimed,
  onClose,
}: {
  task: string;
  name: string;
  claimed: unknown;
  onClose: () => void;
}) {
  const w = useWords(words);
  const [text, setText] = useState(textOf(claimed));
  const [reason, setReason] = useState("");
  const run = () =>
    api.post(url`/api/projects/${task}/rulings`, {
      name,
      reason,
      value: text === textOf(claimed) ? claimed : text,
    });
  return (
    <Dialog
      title={w.ruling(name)}
      onClose={onClose}
      submit={{ label: w.confirm, run, disabled: !text.trim() }}
    >
      <Field label={w.value}>
        <Input value={text} onChange={setText} />
      </Field>
      <Field label={w.reason}>
        <TextArea value={reason} onChange={setReason} />
      </Field>
    </Dialog>
  );
}

function ConflictView({ task, conflict }: { task: string; conflict: Conflict }) {
  const w = useWords(words);
  const canRule = useAccount().kind !== "viewer";
  const [choice, choose] = useState<{ value: unknown }>();
  return (
    <article className="card stack">
      <header className="row">
        <Scale className="mail-warning" />
        <h2 className="grow plain-text">{conflict.name}</h2>
      </header>
      <div className="mail-claims">
        {conflict.claims.map((claim) => (
          <div key={claim.member} className="stack">
            <span className="row muted">
              <Avatar name={claim.member} />
              {claim.member}
            </span>
            <b className="plain-text grow">{textOf(claim.value)}</b>
            {canRule && <Button onClick={() => choose(claim)}>{w.rule}</Button>}
          </div>
        ))}
      </div>
      {canRule && (
        <footer className="row">
          <span className="small faint grow">{w.conflictHint}</span>
          <Button variant="ghost" onClick={() => choose({ value: "" })}>
            {w.ruleOther}
          </Button>
        </footer>
      )}
      {choice && (
        <Ruling task={task} name={conflict.name} claimed={choice.value} onClose={() => choose(undefined)} />
      )}
    </article>
  );
}

export function Conflicts({ project: { task, conflicts, facts } }: { project: Project }) {
  const w = useWords(words);
  const columns = [
    { title: w.fact, cell: (fact: Fact) => fact.name },
    { title: w.value, cell: (fact: Fact) => <span className="plain-text">{textOf(fact.value)}</span> },
    { title: w.ruledBy, cell: (fact: Fact) => nameIn(w, fact.ruled_by ?? "") },
    { title: w.reason, cell: (fact: Fact) => fact.reason, isWideOnly: true },
  ];
  return (
    <div className="frame-column narrow stack">
      {conflicts.map((conflict) => (
        <ConflictView key={conflict.name} task={task} conflict={conflict} />
      ))}
      {conflicts.length === 0 && (
        <Empty icon={Scale} title={w.noConflicts}>
          {w.noConflictsHint}
        </Empty>
      )}
      {facts.length > 0 && (
        <>
          <h2>{w.facts}</h2>
          <Table label={w.facts} columns={columns} rows={facts} />
        </>
      )}
    </div>
  );
}
