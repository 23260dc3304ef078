import { useEffect, useRef, useState } from "react";
import { createStore, messageOf, useStore } from "../core";
import type { Tone } from "./Badge";
import { Notice } from "./States";

const shown = createStore<{ id: number; text: string; tone: Tone }[]>([]);
let count = 0;

export function toast(text: string, tone: Tone = "success") {
  const id = count++;
  shown.set([...shown.get().slice(-2), { id, text, tone }]);
  setTimeout(() => shown.set(shown.get().filter((each) => each.id !== id)), tone === "danger" ? 9000 : 3500);
}

export function Toasts() {
  const toasts = useStore(shown);
  const element = useRef<HTMLDivElement>(null);
  // Showing it anew puts it above any dialog that has opened since.
  useEffect(() => {
    const popover = element.current;
    popover?.showPopover();
    return () => popover?.hidePopover();
  }, [toasts]);
  return (
    <div ref={element} className="toasts" popover="manual" aria-live="polite">
      {toasts.map(({ id, text, tone }) => (
        <Notice key={id} tone={tone}>
          {text}
        </Notice>
      ))}
    </div>
  );
}

/** Something that a person asks for, run once at a time. A failure is a toast, or with `quiet` only `error`. */
export function useAction<Arguments extends unknown[]>(
  act: (...given: Arguments) => Promise<unknown>,
  { quiet = false } = {},
) {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const isRunning = useRef(false);
  const run = async (...given: Arguments) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    try {
      await act(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
      if (!quiet) toast(messageOf(error), "danger");
    }
    isRunning.current = false;
  };
  return { ...state, run };
}
