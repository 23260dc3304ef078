// The smaller dialogs: a new token, and one's own password.
import { useState } from "react";
import { api, url, useWords } from "../core";
import { commonWords, CopyButton, Dialog, Field, Input, toast } from "../ui";
import { words } from "./words";

export function TokenRequest(props: {
  name: string;
  onIssued: (token: string) => void;
  onClose: () => void;
}) {
  const w = useWords(words);
  const [label, setLabel] = useState("");
  const run = async () => {
    const { token } = await api.post<{ token: string }>(url`/api/accounts/${props.name}/tokens`, { label });
    props.onIssued(token);
  };
  return (
    <Dialog
      title={w.newToken(props.name)}
      onClose={props.onClose}
      submit={{ label: w.create, run, disabled: !label.trim() }}
    >
      <Field label={w.label}>
        <Input value={label} maxLength={100} onChange={setLabel} />
      </Field>
    </Dialog>
  );
}

function Copyable({ label, hint, text }: { label: string; hint?: string; text: string }) {
  return (
    <Field label={label} hint={hint}>
      <span className="row">
        <input
          className="input mono"
          readOnly
          aria-label={label}
          value={text}
          onFocus={(event) => event.target.select()}
        />
        <CopyButton text={text} />
      </span>
    </Field>
  );
}

export function IssuedToken({ name, token, onClose }: { name: string; token: string; onClose: () => void }) {
  const w = useWords(words);
  return (
    <Dialog title={w.newToken(name)} onClose={onClose}>
      <Copyable label={w.token} hint={w.tokenOnce} text={token} />
      <Copyable label={w.baseUrl} text={`${location.origin}/v1`} />
    </Dialog>
  );
}

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [password, setPassword] = useState("");
  const [next, setNext] = useState("");
  const run = async () => {
    await api.put("/api/me/password", { password, new_password: next });
    toast(w.passwordChanged);
  };
  return (
    <Dialog
      title={w.changePassword}
      onClose={onClose}
      submit={{ label: common.save, run, disabled: !password || !next }}
    >
      <Field label={w.presentPassword}>
        <Input type="password" autoComplete="current-password" value={password} onChange={setPassword} />
      </Field>
      <Field label={w.newPassword}>
        <Input type="password" autoComplete="new-password" value={next} onChange={setNext} />
      </Field>
    </Dialog>
  );
}
