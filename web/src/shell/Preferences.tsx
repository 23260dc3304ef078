import { Languages, Moon, Sun, SunMoon } from "lucide-react";
import { language, theme, useStore, useWords } from "../core";
import { IconButton } from "../ui";
import { words } from "./words";

const icons = { system: SunMoon, light: Sun, dark: Moon };
const next = { system: "light", light: "dark", dark: "system" } as const;

export function Preferences() {
  const w = useWords(words);
  const chosen = useStore(theme);
  return (
    <>
      <IconButton
        icon={Languages}
        label={w.otherLanguage}
        onClick={() => language.set(language.get() === "en" ? "zh" : "en")}
      />
      <IconButton icon={icons[chosen]} label={w.themes[chosen]} onClick={() => theme.set(next[chosen])} />
    </>
  );
}
