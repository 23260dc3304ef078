// Keeps <html data-theme> at "light" or "dark", which is what the tokens follow.
import { createPreference, createStore } from "./store";

const themes = ["system", "light", "dark"] as const;
export const theme = createPreference("cadre.theme", themes, "system");
export const shownTheme = createStore<"light" | "dark">("light");

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function show() {
  const isDark = theme.get() === "system" ? darkSystem.matches : theme.get() === "dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  shownTheme.set(isDark ? "dark" : "light");
}

theme.subscribe(show);
darkSystem.addEventListener("change", show);
show();
