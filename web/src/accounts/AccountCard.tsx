import { KeyRound, LogOut, Pencil, Trash2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, url, useAccount, useWords, type Account } from "../core";
import { Ago, Avatar, Badge, commonWords, Confirm, IconButton, Markdown } from "../ui";
import { AccountDialog } from "./AccountDialog";
import { IssuedToken, TokenRequest } from "./dialogs";
import { grantsOf, OWNER, type ListedAccount } from "./types";
import { words } from "./words";

export function Card(props: {
  account: Account;
  marks?: ReactNode;
  actions: ReactNode;
  children?: ReactNode;
}) {
  const w = useWords(words);
  const { account } = props;
  const isOwn = useAccount().name === account.name;
  return (
    <section className="card accounts-card" aria-label={account.name}>
      <header className="row wrap">
        <Avatar name={account.name} size={26} />
        <h2 className="truncate">{account.name}</h2>
        <Badge tone={account.kind === "admin" ? "accent" : "neutral"}>{w.kinds[account.kind]}</Badge>
        {isOwn && <Badge tone="success">{w.you}</Badge>}
        {props.marks}
        <div className="row accounts-actions">{props.actions}</div>
      </header>
      <div className="muted">
        <Markdown text={account.name === OWNER ? w.aboutOwner : w.about[account.kind]} />
      </div>
      {grantsOf[account.kind].map((grant) => (
        <div key={grant} className="row wrap">
          <span className="small faint accounts-term">{w.grants[grant]}</span>
          {account[grant].map((name) => (
            <Badge key={name}>{name}</Badge>
          ))}
          {account[grant].length === 0 && <span className="small faint">{w.none}</span>}
        </div>
      ))}
      {props.children}
    </section>
  );
}

/** Confirming it sends DELETE to `path`. */
function RemoveButton(props: { icon: typeof X; title: string; text: string; label: string; path: string }) {
  const { icon, title, text, label, path } = props;
  return (
    <Confirm
      title={title}
      submit={{ label, danger: true, run: () => api.delete(path) }}
      button={(ask) => <IconButton icon={icon} label={title} onClick={ask} />}
    >
      <Markdown text={text} />
    </Confirm>
  );
}

function Actions({ account }: { account: ListedAccount }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [open, setOpen] = useState<"edit" | "token">();
  const [token, setToken] = useState<string>();
  const { name } = account;
  const path = url`/api/accounts/${name}`;
  const isOwner = name === OWNER;
  const close = () => setOpen(undefined);
  return (
    <>
      {!isOwner && <IconButton icon={Pencil} label={w.edit(name)} onClick={() => setOpen("edit")} />}
      <IconButton icon={KeyRound} label={w.newToken(name)} onClick={() => setOpen("token")} />
      {account.sessions > 0 && (
        <RemoveButton
          icon={LogOut}
          title={w.signOut(name)}
          text={isOwner ? w.signingOwnerOut : w.signingOut}
          label={w.confirmSignOut}
          path={`${path}/sessions`}
        />
      )}
      {!isOwner && (
        <RemoveButton
          icon={Trash2}
          title={w.remove(name)}
          text={w.removing}
          label={common.delete}
          path={path}
        />
      )}
      {open === "edit" && <AccountDialog account={account} onClose={close} />}
      {open === "token" && <TokenRequest name={name} onIssued={setToken} onClose={close} />}
      {!open && token && <IssuedToken name={name} token={token} onClose={() => setToken(undefined)} />}
    </>
  );
}

export function AccountCard({ account }: { account: ListedAccount }) {
  const w = useWords(words);
  const marks = (
    <>
      {!account.has_password && account.name !== OWNER && <Badge>{w.tokensOnly}</Badge>}
      {account.sessions > 0 && <span className="small faint wide-only">{w.sessions(account.sessions)}</span>}
    </>
  );
  return (
    <Card account={account} marks={marks} actions={<Actions account={account} />}>
      {account.tokens.map(({ id, label, created }) => (
        <div key={id} className="row accounts-token">
          <KeyRound className="faint" />
          <span className="grow truncate">{label}</span>
          <span className="small faint mono wide-only">{id}</span>
          <Ago time={created} />
          <RemoveButton
            icon={X}
            title={w.revoke(label)}
            text={w.revoking}
            label={w.confirmRevoke}
            path={url`/api/accounts/${account.name}/tokens/${id}`}
          />
        </div>
      ))}
    </Card>
  );
}
