import { useState } from "react";
import { api, useWords } from "../core";
import { Button, Field, Form, Input, Notice, useAction } from "../ui";
import { Preferences } from "./Preferences";
import { words } from "./words";

export function SignIn({ onDone }: { onDone: () => void }) {
  const w = useWords(words);
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useAction(() => api.post("/api/session", { name: name.trim(), password }).then(onDone), {
    quiet: true,
  });
  return (
    <main className="sign-in">
      <img src="/assets/icon.svg" alt="" width={44} height={44} />
      <h1>{w.signInTitle}</h1>
      <Form className="card stack" onSend={signIn.run}>
        <Field label={w.name}>
          <Input
            value={name}
            onChange={setName}
            autoComplete="username"
            autoCapitalize="off"
            autoFocus
            required
          />
        </Field>
        <Field label={w.password}>
          <Input
            type="password"
            value={password}
            onChange={setPassword}
            autoComplete="current-password"
            required
          />
        </Field>
        {signIn.error && <Notice tone="danger">{signIn.error}</Notice>}
        <Button type="submit" variant="primary" busy={signIn.busy}>
          {w.signIn}
        </Button>
      </Form>
      <p className="small faint">{w.ownerHint}</p>
      <div className="row">
        <Preferences />
      </div>
    </main>
  );
}
