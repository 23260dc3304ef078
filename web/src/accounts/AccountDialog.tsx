// Adds an account, or changes one.
import { useState } from "react";
import { api, url, useData, useWords, type Account, type AccountKind } from "../core";
import { Checklist, commonWords, Dialog, Field, Input, Select } from "../ui";
import { grantsOf, type Grant } from "./types";
import { words } from "./words";

const blank: Account = { name: "", kind: "operator", workflows: [], projects: [], roles: [] };

function useChoices(): Record<Grant, string[]> {
  const templates = useData<{ workflows: { workflow: string }[] }>("/api/workflows").data?.workflows;
  const projects = useData<{ tasks: { task: string }[] }>("/api/tasks?way=project&limit=200").data?.tasks;
  const roles = useData<{ data: { id: string }[] }>("/v1/models").data?.data;
  return {
    workflows: templates?.map(({ workflow }) => workflow) ?? [],
    projects: projects?.map(({ task }) => task) ?? [],
    roles: roles?.map(({ id }) => id) ?? [],
  };
}

function save(draft: Account, password: string, isNew: boolean) {
  const grants = Object.fromEntries(grantsOf[draft.kind].map((grant) => [grant, draft[grant]]));
  const body = { kind: draft.kind, password: password || undefined, ...grants };
  return isNew
    ? api.post("/api/accounts", { name: draft.name.trim(), ...body })
    : api.patch(url`/api/accounts/${draft.name}`, body);
}

export function AccountDialog({ account, onClose }: { account?: Account; onClose: () => void }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [draft, setDraft] = useState(account ?? blank);
  const [password, setPassword] = useState("");
  const choices = useChoices();
  const change = (changes: Partial<Account>) => setDraft({ ...draft, ...changes });
  const kinds = Object.entries(w.kinds).map(([value, label]) => ({ value, label }));
  const submit = {
    label: common.save,
    run: () => save(draft, password, !account),
    disabled: !draft.name.trim(),
  };
  return (
    <Dialog title={account ? w.edit(account.name) : w.add} onClose={onClose} submit={submit}>
      {!account && (
        <Field label={w.name}>
          <Input
            value={draft.name}
            autoComplete="off"
            autoCapitalize="none"
            onChange={(name) => change({ name })}
          />
        </Field>
      )}
      <Field label={w.kind} hint={w.about[draft.kind]}>
        <Select
          options={kinds}
          value={draft.kind}
          onChange={(kind) => change({ kind: kind as AccountKind })}
        />
      </Field>
      {grantsOf[draft.kind].map((grant) => (
        <Checklist
          key={grant}
          label={w.grants[grant]}
          hint={grant === "roles" ? w.aboutRoles : choices[grant].length ? undefined : w.noChoices}
          options={choices[grant]}
          chosen={draft[grant]}
          onChange={(chosen) => change({ [grant]: chosen })}
        />
      ))}
      <Field label={w.password} hint={account ? w.keptPasswordHint : w.newPasswordHint}>
        <Input type="password" autoComplete="new-password" value={password} onChange={setPassword} />
      </Field>
    </Dialog>
  );
}
