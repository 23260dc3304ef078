// Ctrl+K: go to any page by typing.
import { useState } from "react";
import { arrowKeys, createStore, language, Link, useShortcut, useStore, useWords, type Page } from "../core";
import { Modal } from "../ui";
import { words } from "./words";

export const palette = createStore(false);
const close = () => palette.set(false);

function Choices({ pages }: { pages: Page[] }) {
  const w = useWords(words);
  const chosen = useStore(language);
  const [text, setText] = useState("");
  const wanted = text.trim().toLowerCase();
  const found = pages.filter((page) =>
    Object.values(page.title).some((title) => title.toLowerCase().includes(wanted)),
  );
  return (
    <form
      onKeyDown={arrowKeys("input, a")}
      onSubmit={(event) => {
        event.preventDefault();
        event.currentTarget.querySelector("a")?.click();
      }}
    >
      <input
        aria-label={w.goToHint}
        placeholder={w.goToHint}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="choices" data-empty={w.nothingFound} onClick={close}>
        {found.map((page) => (
          <Link key={page.path} className="entry" to={page.path}>
            <page.icon />
            {page.title[chosen]}
          </Link>
        ))}
      </div>
    </form>
  );
}

export function Palette({ pages }: { pages: Page[] }) {
  const w = useWords(words);
  useShortcut("mod+k", () => palette.set(true));
  if (!useStore(palette)) return null;
  return (
    <Modal
      className="dialog palette"
      aria-label={w.goTo}
      onClose={close}
      onClick={(event) => event.target === event.currentTarget && close()}
    >
      <Choices pages={pages} />
    </Modal>
  );
}
