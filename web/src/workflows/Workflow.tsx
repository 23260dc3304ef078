// One workflow: its graph, its YAML, its instances and its field mapping.
import { Braces, CircleCheck, Play, Redo2, Undo2 } from "lucide-react";
import { Activity, useState } from "react";
import { api, ApiError, useAccount, useChoice, useData, useShortcut, useWords } from "../core";
import {
  Badge,
  Button,
  commonWords,
  Dialog,
  Editor,
  Empty,
  Frame,
  IconButton,
  Notice,
  Tabs,
  toast,
  useAction,
} from "../ui";
import { pathOf, type Mistake, type Review, type Saved, type Stage } from "./api";
import { Design } from "./Design";
import { Instances } from "./Instances";
import { Mapping } from "./Mapping";
import { RunDialog } from "./RunDialog";
import { fieldsOf, nameOf } from "./template";
import { useDraft, type Draft } from "./useDraft";
import { useReview } from "./useReview";
import { words } from "./words";

const tabs = ["design", "instances", "mapping", "yaml"] as const;

function Conflict({ id, draft, onClose }: { id: string; draft: Draft; onClose: () => void }) {
  const w = useWords(words);
  const theirs = () => api.get<Saved>(pathOf(id));
  const take = useAction(async () => {
    draft.reset(await theirs());
    onClose();
  });
  return (
    <Dialog
      title={w.conflict}
      onClose={onClose}
      submit={{ label: w.keepMine, danger: true, run: async () => draft.save((await theirs()).revision) }}
      footer={<Button onClick={take.run}>{w.takeTheirs}</Button>}
    >
      {w.conflictHint}
    </Dialog>
  );
}

function Undoing({ draft }: { draft: Draft }) {
  const w = useWords(words);
  useShortcut("mod+z", draft.undo);
  useShortcut("mod+y", draft.redo);
  useShortcut("mod+Z", draft.redo);
  return (
    <span className="row wide-only">
      <IconButton icon={Undo2} label={w.undo} disabled={!draft.canUndo} onClick={draft.undo} />
      <IconButton icon={Redo2} label={w.redo} disabled={!draft.canRedo} onClick={draft.redo} />
    </span>
  );
}

function Saving({ id, draft }: { id: string; draft: Draft }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [isInConflict, setInConflict] = useState(false);
  const save = useAction(async () => {
    try {
      await draft.save();
      toast(w.saved);
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) setInConflict(true);
      else throw error instanceof ApiError && error.status === 400 ? new Error(w.notSaved) : error;
    }
  });
  useShortcut("mod+s", () => void save.run());
  return (
    <>
      <Button
        variant={draft.isDirty ? "primary" : undefined}
        busy={save.busy}
        disabled={!draft.isDirty}
        onClick={save.run}
      >
        {common.save}
      </Button>
      {isInConflict && <Conflict id={id} draft={draft} onClose={() => setInConflict(false)} />}
    </>
  );
}

function Verdict({ review, isDirty }: { review?: Review; isDirty: boolean }) {
  const w = useWords(words);
  const count = review?.mistakes.length;
  return (
    <span className="row wide-only" role="status">
      {isDirty && <span className="small faint">{w.unsaved}</span>}
      {count === 0 && (
        <Badge tone="success" icon={CircleCheck}>
          {w.sound}
        </Badge>
      )}
      {count ? <Badge tone="danger">{w.mistakes(count)}</Badge> : null}
    </span>
  );
}

function Mistakes({
  mistakes,
  draft,
  select,
}: {
  mistakes: Mistake[];
  draft: Draft;
  select: (index: number) => void;
}) {
  const w = useWords(words);
  return (
    <ul className="flow-mistakes" aria-label={w.mistakes(mistakes.length)}>
      {mistakes.map(({ line = 0, text }, at) => (
        <li key={at}>
          <button type="button" onClick={() => select(draft.stepAt(line))}>
            {line > 0 && (
              <span className="mono">
                {`${nameOf(draft.template?.steps[draft.stepAt(line)])} ${w.line(line)}`.trim()}
              </span>
            )}
            {text}
          </button>
        </li>
      ))}
    </ul>
  );
}

function Source({ draft, review, canEdit }: { draft: Draft; review?: Review; canEdit: boolean }) {
  const w = useWords(words);
  return (
    <div className="flow-source stack">
      {!canEdit && <Notice>{w.outlineOnly}</Notice>}
      <Editor
        label="YAML"
        value={draft.text}
        onChange={canEdit ? draft.setText : undefined}
        faultyLines={review?.mistakes.flatMap(({ line }) => line ?? [])}
      />
    </div>
  );
}

function Running({ id, draft, onStarted }: { id: string; draft: Draft; onStarted: () => void }) {
  const w = useWords(words);
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant={draft.isDirty ? undefined : "primary"}
        icon={Play}
        disabled={draft.isDirty}
        title={draft.isDirty ? w.saveFirst : undefined}
        onClick={() => setOpen(true)}
      >
        {w.run}
      </Button>
      {isOpen && (
        <RunDialog
          id={id}
          trigger={fieldsOf(draft.template?.trigger)}
          onStarted={onStarted}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

export function Workflow({ saved }: { saved: Saved }) {
  const w = useWords(words);
  const { id, workflow } = saved;
  const { kind } = useAccount();
  const canEdit = kind === "admin";
  const [tab, setTab] = useChoice("tab", tabs, "design");
  const [selected, select] = useState<number>();
  const draft = useDraft(saved);
  const review = useReview(id, draft, canEdit);
  const instances = useData<{ stages: Stage[] }>(pathOf(id, "/instances"), {
    on: ({ scope }) => scope === `workflow:${workflow}`,
  });
  const stages = instances.data?.stages ?? [];
  const open = stages.reduce((sum, stage) => sum + (stage.is_open ? stage.count : 0), 0);
  const { template } = draft;
  return (
    <Frame
      title={workflow}
      parent={{ title: w.title, to: "/workflows" }}
      width="full"
      actions={
        <>
          {canEdit && (tab === "design" || tab === "yaml") && <Undoing draft={draft} />}
          {canEdit && <Saving id={id} draft={draft} />}
          {kind !== "viewer" && <Running id={id} draft={draft} onStarted={() => setTab("instances")} />}
        </>
      }
      tools={
        <>
          <Tabs
            label={workflow}
            value={tab}
            onChange={setTab}
            tabs={tabs.map((each) => ({
              id: each,
              label: w.tabs[each],
              count: each === "instances" ? open : 0,
            }))}
          />
          <span className="grow wide-only" />
          <Verdict review={review} isDirty={draft.isDirty} />
        </>
      }
    >
      {tab === "design" && template && (
        <Design {...{ draft, template, review, stages, canEdit, selected, select }} />
      )}
      {tab === "design" && !template && (
        <Empty
          icon={Braces}
          title={w.undrawable}
          action={<Button onClick={() => setTab("yaml")}>{w.openYaml}</Button>}
        />
      )}
      {tab === "instances" && <Instances steps={template?.steps ?? []} from={instances} />}
      <Activity mode={tab === "mapping" ? "visible" : "hidden"}>
        <Mapping id={id} draft={draft} canEdit={canEdit} />
      </Activity>
      {tab === "yaml" && <Source draft={draft} review={review} canEdit={canEdit} />}
      {review?.mistakes.length ? <Mistakes mistakes={review.mistakes} draft={draft} select={select} /> : null}
    </Frame>
  );
}
