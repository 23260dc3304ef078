// The text being edited, with undo. Unsaved work outlasts a reload or a visit to another page.
import { useEffect, useMemo, useState } from "react";
import { api } from "../core";
import { pathOf, type Saved } from "./api";
import { edit, read } from "./document";
import type { Template } from "./template";

interface History {
  /** The saved version that the edits started from. */
  base: Saved;
  text: string;
  past: string[];
  future: string[];
  /** Changes in a row with the same label are undone together. */
  label?: string;
}

const MOST_UNDOS = 100;

const fresh = (base: Saved): History => ({ base, text: base.text, past: [], future: [] });
const keyOf = (id: string) => `cadre.workflow.${id}`;

function restored(saved: Saved): History {
  const kept = sessionStorage.getItem(keyOf(saved.id));
  return { ...fresh(saved), ...(kept ? (JSON.parse(kept) as Pick<History, "base" | "text">) : {}) };
}

function changed(history: History, text: string, label?: string): History {
  if (text === history.text) return history;
  const past = label && label === history.label ? history.past : [...history.past, history.text];
  return { ...history, text, past: past.slice(-MOST_UNDOS), future: [], label };
}

function stepped(history: History, from: "past" | "future", to: "past" | "future"): History {
  const text = history[from].at(-1);
  if (text === undefined) return history;
  return {
    ...history,
    text,
    label: undefined,
    [from]: history[from].slice(0, -1),
    [to]: [...history[to], history.text],
  };
}

function useKeeping({ base, text }: History) {
  useEffect(() => {
    if (text === base.text) return sessionStorage.removeItem(keyOf(base.id));
    sessionStorage.setItem(keyOf(base.id), JSON.stringify({ base, text }));
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [base, text]);
}

export function useDraft(saved: Saved) {
  const [history, setHistory] = useState(() => restored(saved));
  const { base, text } = history;
  useKeeping(history);
  useEffect(() => {
    setHistory((now) =>
      now.text === now.base.text && now.base.revision !== saved.revision ? fresh(saved) : now,
    );
  }, [saved]);
  return {
    text,
    ...useMemo(() => read(text), [text]),
    isDirty: text !== base.text,
    canUndo: history.past.length > 0,
    canRedo: history.future.length > 0,
    setText: (next: string) => setHistory((now) => changed(now, next, "text")),
    change: (change: (template: Template) => void, label?: string) =>
      setHistory((now) => changed(now, edit(now.text, change), label)),
    undo: () => setHistory((now) => stepped(now, "past", "future")),
    redo: () => setHistory((now) => stepped(now, "future", "past")),
    /** Undo still brings the edits back. */
    reset: (to: Saved) => setHistory((now) => ({ ...changed(now, to.text), base: to })),
    save: async (revision = base.revision) => {
      const written = await api.put<Saved>(pathOf(saved.id), { text, revision });
      setHistory((now) => ({
        ...now,
        base: written,
        text: now.text === text ? written.text : now.text,
        label: undefined,
      }));
    },
  };
}

export type Draft = ReturnType<typeof useDraft>;
