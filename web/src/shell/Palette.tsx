// Ctrl+K: go to any page or task by typing.
import { useRef, useState } from "react";
import { StatusIcon } from "../board/Status";
import type { TaskList } from "../board/types";
import {
  arrowKeys,
  createStore,
  language,
  Link,
  query,
  url,
  useData,
  useShortcut,
  useStore,
  useWords,
  type Page,
} from "../core";
import { Form, Modal } from "../ui";
import { words } from "./words";

export const palette = createStore(false);
const close = () => palette.set(false);

const MOST_TASKS = 8;

function Tasks({ q }: { q: string }) {
  const found =
    useData<TaskList>(`/api/tasks${query({ q, limit: MOST_TASKS })}`, { keep: true }).data?.tasks ?? [];
  const latest = [...found].sort((a, b) => b.updated - a.updated).slice(0, MOST_TASKS);
  return latest.map(({ task, status, title }) => (
    <Link key={task} className="entry" to={url`/tasks/${task}`}>
      <StatusIcon status={status} />
      <span className="grow truncate">{title}</span>
      <span className="small faint">{task}</span>
    </Link>
  ));
}

function Choices({ pages }: { pages: Page[] }) {
  const w = useWords(words);
  const chosen = useStore(language);
  const [text, setText] = useState("");
  const choices = useRef<HTMLDivElement>(null);
  const wanted = text.trim().toLowerCase();
  const found = pages.filter((page) =>
    Object.values(page.title).some((title) => title.toLowerCase().includes(wanted)),
  );
  return (
    <Form onKeyDown={arrowKeys("input, a")} onSend={() => choices.current?.querySelector("a")?.click()}>
      <input
        aria-label={w.goToHint}
        placeholder={w.goToHint}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div ref={choices} className="choices" data-empty={w.nothingFound} onClick={close}>
        {found.map((page) => (
          <Link key={page.path} className="entry" to={page.path}>
            <page.icon />
            {page.title[chosen]}
          </Link>
        ))}
        {wanted && pages.some((page) => page.path === "/tasks") && <Tasks q={wanted.slice(0, 200)} />}
      </div>
    </Form>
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
