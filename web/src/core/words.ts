// Each page keeps its words in its own file. A word is a string, or a function of what it mentions.
import { createPreference, useStore } from "./store";

export type Language = "en" | "zh";
export type Words<T> = Record<Language, T>;

export const language = createPreference<Language>(
  "cadre.language",
  ["en", "zh"],
  navigator.language.startsWith("zh") ? "zh" : "en",
);

export const locale = () => (language.get() === "zh" ? "zh-CN" : "en");

/** The compiler refuses a language that lacks a word. */
export function defineWords<T>(words: { en: T; zh: NoInfer<T> }): Words<T> {
  return words;
}

export function useWords<T>(words: Words<T>): T {
  return words[useStore(language)];
}

/** The word for a name that the server gives. */
export const wordFor = (known: Record<string, string>, name: string, otherwise = name) =>
  (Object.hasOwn(known, name) && known[name]) || otherwise;
