// A team file as text, checked as it is typed.
import { useState } from "react";
import { api, messageOf, useAccount, useCheck, useData, useParameter, useShortcut, useWords } from "../core";
import { Button, commonWords, Editor, Form, Loaded, Notice, Select, toast, useAction } from "../ui";
import { addressOf, OWN_FILE, templatePath, useTeamFile } from "./file";
import type { Remark, TeamFile, Teams } from "./types";
import { words } from "./words";

/** What was typed and not saved, which outlasts a visit to another page. */
const drafts = new Map<string, { text: string; version: string }>();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function Remarks({ file }: { file: Pick<TeamFile, "mistakes" | "warnings"> }) {
  const w = useWords(words);
  const draw = (remarks: Remark[], tone: "danger" | "warning") =>
    remarks.map(({ line, text }, at) => (
      <Notice key={at} tone={tone}>
        {line > 0 && <b>{w.line(line)} · </b>}
        {text}
      </Notice>
    ));
  return (
    <>
      {draw(file.mistakes, "danger")}
      {draw(file.warnings, "warning")}
    </>
  );
}

const check = (path: string, text?: string) =>
  api
    .post<TeamFile>("/api/team/check", { path, text })
    .catch((error) => ({ mistakes: [{ line: 0, text: messageOf(error) }], warnings: [] }));

function TextForm({ file }: { file: TeamFile }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const isAdmin = useAccount().kind === "admin";
  const [draft, setDraft] = useState(drafts.get(file.path));
  const keep = (next?: typeof draft) => {
    if (next) drafts.set(file.path, next);
    else drafts.delete(file.path);
    setDraft(next);
  };
  const checked = useCheck(draft?.text, () => check(file.path, draft?.text)) ?? file;
  const save = useAction(async () => {
    if (!draft) return;
    const saved = await api.put<TeamFile>(addressOf(file.path), draft);
    const typed = drafts.get(file.path)?.text ?? draft.text;
    keep(typed === draft.text ? undefined : { text: typed, version: saved.version });
    toast(w.saved);
  });
  useShortcut("mod+s", () => void save.run());
  return (
    <Form className="team-editor" onSend={save.run}>
      <Editor
        label={file.path}
        value={draft?.text ?? file.text}
        minLines={18}
        faultyLines={checked.mistakes.map(({ line }) => line)}
        onChange={isAdmin ? (text) => keep({ text, version: draft?.version ?? file.version }) : undefined}
      />
      <div className="stack" aria-live="polite">
        {isAdmin && (
          <div className="row">
            <Button type="submit" variant="primary" busy={save.busy} disabled={!draft}>
              {common.save}
            </Button>
            <Button disabled={!draft} onClick={() => keep()}>
              {w.revert}
            </Button>
          </div>
        )}
        {checked.mistakes.length === 0 && <Notice tone="success">{w.sound}</Notice>}
        <Remarks file={checked} />
      </div>
    </Form>
  );
}

export function FileEditor() {
  const w = useWords(words);
  const [given, setPath] = useParameter("path");
  const path = given || OWN_FILE;
  const source = useTeamFile(path);
  const teams = useData<Teams>("/api/teams").data?.teams ?? [];
  const project = /^tasks\/[^/]+\//.exec(path)?.[0];
  const paths = [
    OWN_FILE,
    ...teams.map(({ name }) => templatePath(name)),
    ...(project ? [`${project}team.md`, `${project}rules.md`] : []),
    path,
  ];
  return (
    <>
      <div className="row">
        <Select aria-label={w.file} value={path} options={[...new Set(paths)]} onChange={setPath} />
      </div>
      <Loaded from={source}>{(file) => <TextForm key={file.path} file={file} />}</Loaded>
    </>
  );
}
