import { Plus, Workflow as WorkflowIcon } from "lucide-react";
import { useState } from "react";
import { api, Link, navigate, url, useAccount, useData, useWords, type Page } from "../core";
import { Badge, Button, Dialog, Empty, Field, Frame, Input, Loaded } from "../ui";
import { pathOf, type Saved, type Summary } from "./api";
import { edit } from "./document";
import { triggerLook, triggerTypeOf } from "./icons";
import { Mark } from "./Nodes";
import { put } from "./template";
import { words } from "./words";
import { Workflow } from "./Workflow";
import "./workflows.css";

const STARTER =
  "workflow: a\nversion: 1\ndescription: a\n\ntrigger:\n  type: manual\n\nsteps:\n  - step: confirm\n";

function NewWorkflow({ onClose }: { onClose: () => void }) {
  const w = useWords(words);
  const [typed, setName] = useState("");
  const [description, setDescription] = useState("");
  const name = typed.trim().replace(/\s+/g, "_");
  const run = async () => {
    const text = edit(STARTER, (template) => {
      template.workflow = name;
      put(template, "description", description.trim());
      for (const step of template.steps) step.ask = w.firstQuestion;
    });
    navigate(url`/workflows/${(await api.post<Saved>("/api/workflows", { name, text })).id}`);
  };
  return (
    <Dialog title={w.create} onClose={onClose} submit={{ label: w.make, run, disabled: !name }}>
      <Field label={w.name} hint={w.nameHint}>
        <Input value={typed} onChange={setName} />
      </Field>
      <Field label={w.description}>
        <Input value={description} onChange={setDescription} />
      </Field>
    </Dialog>
  );
}

function Card({ summary }: { summary: Summary }) {
  const w = useWords(words);
  return (
    <Link className="card flow-summary" to={url`/workflows/${summary.id}`}>
      <span className="row">
        <Mark {...triggerLook(summary.trigger)} />
        <strong className="grow truncate">{summary.workflow}</strong>
        {!summary.is_sound && <Badge tone="danger">{w.unsound}</Badge>}
      </span>
      <span className="muted grow">{summary.description}</span>
      <span className="small faint truncate">
        {[
          w.triggers[triggerTypeOf(summary.trigger)],
          w.steps(summary.steps),
          summary.id !== summary.workflow && summary.id.replace(":", "/"),
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
    </Link>
  );
}

function List() {
  const w = useWords(words);
  const list = useData<{ workflows: Summary[] }>("/api/workflows", { on: ["workflows", "config"] });
  const [isMaking, setMaking] = useState(false);
  const create = useAccount().kind === "admin" && (
    <Button variant="primary" icon={Plus} onClick={() => setMaking(true)}>
      {w.create}
    </Button>
  );
  return (
    <Frame title={w.title} actions={create}>
      <Loaded from={list}>
        {({ workflows }) =>
          workflows.length ? (
            <div className="flow-list">
              {workflows.map((summary) => (
                <Card key={summary.id} summary={summary} />
              ))}
            </div>
          ) : (
            <Empty icon={WorkflowIcon} title={w.none} action={create}>
              {w.noneHint}
            </Empty>
          )
        }
      </Loaded>
      {isMaking && <NewWorkflow onClose={() => setMaking(false)} />}
    </Frame>
  );
}

function One({ id }: { id: string }) {
  const w = useWords(words);
  const saved = useData<Saved>(pathOf(id), { on: ["workflows"] });
  if (saved.data) return <Workflow key={id} saved={saved.data} />;
  return (
    <Frame title={id} parent={{ title: w.title, to: "/workflows" }}>
      <Loaded from={saved}>{() => null}</Loaded>
    </Frame>
  );
}

export const workflowsPage: Page = {
  path: "/workflows",
  title: { en: words.en.title, zh: words.zh.title },
  icon: WorkflowIcon,
  order: 110,
  kinds: ["admin", "operator", "viewer"],
  View: ({ parts: [id] }) => (id ? <One id={id} /> : <List />),
};
