// The five stages of making a team. Each adds its part to the team's file.
import { UserPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, query, useWords } from "../core";
import { Button, Field, Form, Input, Notice, TextArea, useAction } from "../ui";
import { Chart } from "./Chart";
import { Remarks } from "./FileEditor";
import { templateOf } from "./file";
import { MemberForm } from "./MemberForm";
import { UseTeam } from "./Templates";
import type { Change, TeamFile } from "./types";
import { words } from "./words";

export interface StageProps {
  /** Absent until the first stage has made it. */
  file?: TeamFile;
  onDone: (change?: Change) => Promise<void>;
  back: ReactNode;
}

const listOf = (text: string) =>
  text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => `- ${line.trim().replace(/^[-*] /, "")}`)
    .join("\n");

function StageForm({
  onDone,
  back,
  change,
  isReady = true,
  children,
}: StageProps & { change?: Change; isReady?: boolean; children: ReactNode }) {
  const w = useWords(words);
  const next = useAction(() => onDone(change), { quiet: true });
  return (
    <Form className="stack" onSend={() => isReady && next.run()}>
      {children}
      {next.error && <Notice tone="danger">{next.error}</Notice>}
      <div className="team-onward row">
        {back}
        <Button type="submit" variant="primary" busy={next.busy} disabled={!isReady}>
          {w.next}
        </Button>
      </div>
    </Form>
  );
}

function Name(props: StageProps) {
  const w = useWords(words);
  const [name, setName] = useState(props.file?.outline?.name ?? "");
  return (
    <StageForm {...props} change={{ name: name.trim() }} isReady={name.trim() !== ""}>
      <Field label={w.askName} hint={w.askNameHint}>
        <Input autoFocus maxLength={60} value={name} onChange={setName} />
      </Field>
    </StageForm>
  );
}

function Structure(props: StageProps) {
  const w = useWords(words);
  const [written] = useState(props.file?.outline?.charter);
  const [goal, setGoal] = useState(written ?? "");
  const [files, setFiles] = useState("");
  const [steps, setSteps] = useState("");
  const charter = [goal.trim(), listOf(files), listOf(steps)].filter(Boolean).join("\n\n");
  return (
    <StageForm {...props} change={{ charter }} isReady={charter !== ""}>
      <Field label={written ? w.charter : w.askGoal}>
        <TextArea autoFocus rows={written ? 12 : 3} value={goal} onChange={setGoal} />
      </Field>
      {!written && (
        <Field label={w.askFiles} hint={w.oneToALine}>
          <TextArea value={files} onChange={setFiles} />
        </Field>
      )}
      {!written && (
        <Field label={w.askSteps} hint={w.oneToALine}>
          <TextArea value={steps} onChange={setSteps} />
        </Field>
      )}
    </StageForm>
  );
}

function Members(props: StageProps) {
  const w = useWords(words);
  const { file } = props;
  const [editing, edit] = useState<{ name?: string }>();
  const written = file?.outline?.members ?? [];
  return (
    <>
      <StageForm {...props} isReady={written.length > 0}>
        <p className="muted">{w.askMembers}</p>
        {file?.members && <Chart members={file.members} onChoose={edit} />}
        <div className="row wrap">
          {!file?.members &&
            written.map(({ name }, at) => (
              <Button key={at} onClick={() => edit({ name })}>
                {name}
              </Button>
            ))}
          <Button autoFocus icon={UserPlus} onClick={() => edit({})}>
            {w.addMember}
          </Button>
        </div>
        {file && written.length > 0 && <Remarks file={file} />}
      </StageForm>
      {editing && file && <MemberForm file={file} name={editing.name} onClose={() => edit(undefined)} />}
    </>
  );
}

function Rules(props: StageProps) {
  const w = useWords(words);
  const [written] = useState(props.file?.outline?.rules);
  const [rules, setRules] = useState(written ?? "");
  return (
    <StageForm {...props} change={{ rules: written ? rules : listOf(rules) }}>
      <Field label={w.askRules} hint={w.oneToALine}>
        <TextArea autoFocus rows={9} value={rules} onChange={setRules} />
      </Field>
    </StageForm>
  );
}

function Check({ file, back }: StageProps) {
  const w = useWords(words);
  if (!file) return null;
  return (
    <>
      {file.members && <Chart members={file.members} />}
      {file.members && <Notice tone="success">{w.sound}</Notice>}
      <Remarks file={file} />
      <div className="team-onward row wrap">
        {back}
        <Link className="button" to={`/team/file${query({ path: file.path })}`}>
          {w.editFile}
        </Link>
        <Link className="button" to="/team/teams">
          {w.keep}
        </Link>
        {file.members && <UseTeam name={templateOf(file.path) ?? ""} variant="primary" />}
      </div>
    </>
  );
}

export const stages = [Name, Structure, Members, Rules, Check];
