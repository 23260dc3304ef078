// Finds out who is signed in, and draws the shell or the sign-in form.
import { useEffect } from "react";
import { account, language, locale, useData, useStore, type Account } from "../core";
import { Failure, Toasts } from "../ui";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";
import "./shell.css";

export function App() {
  const me = useData<Account>("/api/me", { on: ["config"] });
  const signedIn = useStore(account);
  const chosen = useStore(language);
  useEffect(() => {
    if (me.data) account.set(me.data);
  }, [me.data]);
  useEffect(() => {
    document.documentElement.lang = locale();
  }, [chosen]);
  return (
    <>
      {signedIn && <Shell checkAccount={me.refresh} />}
      {signedIn === null && <SignIn onDone={me.refresh} />}
      {signedIn === undefined && me.error && <Failure message={me.error.message} retry={me.refresh} />}
      <Toasts />
    </>
  );
}
