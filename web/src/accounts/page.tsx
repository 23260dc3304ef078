// Who may use the panel and the API. Anyone but an admin sees only their own account.
import { Plus, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useAccount, useData, useWords, type Page } from "../core";
import { Button, Frame, Loaded } from "../ui";
import { AccountCard, Card } from "./AccountCard";
import { AccountDialog } from "./AccountDialog";
import { PasswordDialog } from "./dialogs";
import type { ListedAccount } from "./types";
import { words } from "./words";
import "./accounts.css";

function AllAccounts() {
  const w = useWords(words);
  const listed = useData<{ accounts: ListedAccount[] }>("/api/accounts", { on: ["accounts"] });
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {w.add}
    </Button>
  );
  return (
    <Frame title={w.title} width="narrow" actions={add}>
      <Loaded from={listed}>
        {({ accounts }) => accounts.map((account) => <AccountCard key={account.name} account={account} />)}
      </Loaded>
      {isAdding && <AccountDialog onClose={() => setAdding(false)} />}
    </Frame>
  );
}

function OwnAccount() {
  const w = useWords(words);
  const account = useAccount();
  const [isChanging, setChanging] = useState(false);
  return (
    <Frame title={w.title} width="narrow">
      <Card
        account={account}
        actions={<Button onClick={() => setChanging(true)}>{w.changePassword}</Button>}
      />
      {isChanging && <PasswordDialog onClose={() => setChanging(false)} />}
    </Frame>
  );
}

function Accounts() {
  return useAccount().kind === "admin" ? <AllAccounts /> : <OwnAccount />;
}

export const accountsPage: Page = {
  path: "/accounts",
  title: { en: words.en.title, zh: words.zh.title },
  icon: ShieldCheck,
  order: 140,
  kinds: ["admin", "operator", "viewer"],
  View: Accounts,
};
