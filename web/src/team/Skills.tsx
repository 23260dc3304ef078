import { Check, Plus, Puzzle } from "lucide-react";
import { useState } from "react";
import { api, url, useAccount, useData, useWords } from "../core";
import {
  Button,
  Dialog,
  Empty,
  Field,
  Input,
  Loaded,
  Notice,
  Select,
  Tabs,
  TextArea,
  useAction,
  useRoles,
} from "../ui";
import type { Skill, Skills, Team } from "./types";
import { words } from "./words";

export const useSkills = () => useData<Skills>("/api/skills", { on: ["config", "team"] });

function useSwitch(skill: Skill, enabled: boolean, role?: string) {
  const { run } = useAction(() =>
    api.put(url`/api/skills/${skill.name}/switch`, { enabled: !enabled, role }),
  );
  return {
    role: "switch",
    "aria-checked": enabled,
    disabled: useAccount().kind !== "admin",
    onClick: () => run(),
  };
}

export function SkillSwitch({ skill, role, label }: { skill: Skill; role: string; label: string }) {
  const isOn = skill.roles.includes(role);
  return (
    <button type="button" className="team-chip" {...useSwitch(skill, isOn, role)}>
      {isOn ? <Check /> : <Plus />}
      {label}
    </button>
  );
}

function SkillCard({ skill, roles }: { skill: Skill; roles: { value: string; label: string }[] }) {
  const w = useWords(words);
  return (
    <article className="card stack" aria-label={skill.name}>
      <header className="row">
        <h2 className="grow truncate">{skill.name}</h2>
        <label className="row small muted">
          {w.onFor(skill.roles.length, roles.length)}
          <button type="button" className="team-switch" {...useSwitch(skill, skill.enabled)} />
        </label>
      </header>
      <p className="muted plain-text">{skill.description}</p>
      <div className="team-chips" role="group" aria-label={w.forWhom(skill.name)}>
        {roles.map(({ value, label }) => (
          <SkillSwitch key={value} skill={skill} role={value} label={label} />
        ))}
      </div>
    </article>
  );
}

function AddSkill({ roles, onClose }: { roles: { value: string; label: string }[]; onClose: () => void }) {
  const w = useWords(words);
  const [way, setWay] = useState<"write" | "folder">("write");
  const [form, setForm] = useState({ name: "", description: "", body: "", folder: "", role: "" });
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: (value: string) => setForm({ ...form, [key]: value }),
  });
  const name = form.name.trim();
  const text = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(form.description)}\n---\n${form.body}\n`;
  const run = () =>
    api.post("/api/skills", {
      role: form.role || undefined,
      ...(way === "write" ? { name, text } : { folder: form.folder.trim() }),
    });
  return (
    <Dialog title={w.addSkill} onClose={onClose} submit={{ label: w.addSkill, run }}>
      <Tabs
        label={w.addSkill}
        value={way}
        onChange={setWay}
        tabs={[
          { id: "write", label: w.skillWays.write },
          { id: "folder", label: w.skillWays.folder },
        ]}
      />
      {way === "write" ? (
        <>
          <Field label={w.skillName}>
            <Input required {...bind("name")} />
          </Field>
          <Field label={w.skillAbout}>
            <Input required {...bind("description")} />
          </Field>
          <Field label={w.skillText}>
            <TextArea required rows={7} {...bind("body")} />
          </Field>
        </>
      ) : (
        <Field label={w.skillFolder} hint={w.skillFolderHint}>
          <Input required {...bind("folder")} />
        </Field>
      )}
      <Field label={w.skillFor}>
        <Select options={[{ value: "", label: w.everyone }, ...roles]} {...bind("role")} />
      </Field>
    </Dialog>
  );
}

export function SkillList({ team }: { team: Team }) {
  const w = useWords(words);
  const { titleOf } = useRoles();
  const source = useSkills();
  const [isAdding, setAdding] = useState(false);
  const roles = (source.data?.roles ?? []).map((value) => ({
    value,
    label: team.members.find(({ id }) => id === value)?.name ?? titleOf(value),
  }));
  const add = useAccount().kind === "admin" && (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {w.addSkill}
    </Button>
  );
  return (
    <Loaded from={source}>
      {({ skills, notes }) => (
        <>
          {notes.map((note) => (
            <Notice key={note} tone="warning">
              {note}
            </Notice>
          ))}
          {skills.map((skill) => (
            <SkillCard key={skill.name} skill={skill} roles={roles} />
          ))}
          {skills.length ? (
            <div>{add}</div>
          ) : (
            <Empty icon={Puzzle} title={w.noSkills} action={add}>
              {w.noSkillsHint}
            </Empty>
          )}
          {isAdding && <AddSkill roles={roles} onClose={() => setAdding(false)} />}
        </>
      )}
    </Loaded>
  );
}
