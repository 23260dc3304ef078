import { useEffect, useEffectEvent, type KeyboardEvent as ReactKeyboardEvent } from "react";

const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.closest("input, textarea, select, [contenteditable]") !== null;

/** A key for the whole page: "c" while nothing is being typed, or "mod+k" at any time. */
export function useShortcut(keys: string, act: () => void) {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    const hasModifier = event.metaKey || event.ctrlKey;
    if (`${hasModifier ? "mod+" : ""}${event.key}` !== keys || event.altKey) return;
    if (document.querySelector("dialog[open]") || (!hasModifier && isTyping(event.target))) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    addEventListener("keydown", hear);
    return () => removeEventListener("keydown", hear);
  }, []);
}

/** Ctrl or Cmd with Enter sends the form that the field is in. */
export function submitOnModEnter(event: ReactKeyboardEvent<HTMLTextAreaElement>) {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
}

/** Moves the focus among a container's `selector` elements with the arrow keys of that direction. */
export function arrowKeys(selector: string, direction: "row" | "column" = "column") {
  const keys = direction === "row" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  return (event: ReactKeyboardEvent<HTMLElement>) => {
    if (!keys.includes(event.key)) return;
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
    const at = items.findIndex((item) => item === document.activeElement);
    items.at((at + (event.key === keys[0] ? -1 : 1)) % items.length)?.focus();
    event.preventDefault();
  };
}
