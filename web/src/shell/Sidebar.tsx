import { LogOut, Search } from "lucide-react";
import { words as accountWords } from "../accounts/words";
import { api, arrowKeys, language, Link, useAccount, useStore, useWords, type Page } from "../core";
import { Avatar, IconButton, useAction } from "../ui";
import { palette } from "./Palette";
import { Preferences } from "./Preferences";
import { words } from "./words";

const FIRST_OF_WORKSPACE = 100;

function Entry({ page, isCurrent }: { page: Page; isCurrent: boolean }) {
  return (
    <Link className="entry" to={page.path} aria-current={isCurrent ? "page" : undefined}>
      <page.icon />
      <span className="grow truncate">{page.title[useStore(language)]}</span>
      {page.Count && <page.Count />}
    </Link>
  );
}

function Foot() {
  const w = useWords(words);
  const { name, kind } = useAccount();
  const signOut = useAction(() => api.delete("/api/session").then(() => location.assign("/")));
  return (
    <div className="sidebar-foot row">
      <Avatar name={name} size={26} />
      <div className="grow">
        <div className="truncate">{name}</div>
        <div className="small faint truncate">{useWords(accountWords).kinds[kind]}</div>
      </div>
      <Preferences />
      <IconButton icon={LogOut} label={w.signOut} onClick={() => signOut.run()} />
    </div>
  );
}

export function Sidebar({ pages, current }: { pages: Page[]; current?: Page }) {
  const w = useWords(words);
  const entry = (page: Page) => <Entry key={page.path} page={page} isCurrent={page === current} />;
  const later = pages.filter((page) => Number(page.order) >= FIRST_OF_WORKSPACE);
  return (
    <aside className="sidebar">
      <div className="brand row">
        <img src="/assets/icon.svg" alt="" width={22} height={22} />
        Cadre
      </div>
      <nav aria-label={w.pages} onKeyDown={arrowKeys(".entry")}>
        <button type="button" className="entry" onClick={() => palette.set(true)}>
          <Search />
          <span className="grow">{w.goTo}</span>
          <kbd className="wide-only">{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
        </button>
        {pages.filter((page) => !later.includes(page)).map(entry)}
        {later.length > 0 && <h2 className="small faint">{w.workspace}</h2>}
        {later.map(entry)}
      </nav>
      <Foot />
    </aside>
  );
}
