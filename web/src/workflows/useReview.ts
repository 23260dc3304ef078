// What the server's checker says of a draft, shortly after that stops changing.
import { api, language, useCheck, useStore, useWords } from "../core";
import { pathOf, type Mistake, type Review } from "./api";
import { isEmpty } from "./template";
import type { Draft } from "./useDraft";
import { words } from "./words";

/** A step that was only just added is named by its empty field, and not in the schema's terms. */
function inPlainWords(mistake: Mistake, draft: Draft, w: (typeof words)["en"]): Mistake {
  const step = draft.template?.steps[draft.stepAt(mistake.line ?? 0)] ?? {};
  const labels = { tool: w.tool, brief: w.brief, ask: w.ask, notify: w.notify, team: w.members };
  const [, label] = Object.entries(labels).find(([key]) => key in step && isEmpty(step[key])) ?? [];
  return label ? { ...mistake, text: w.fillIn(label) } : mistake;
}

export function useReview(id: string, draft: Draft, mayCheck: boolean): Review | undefined {
  const w = useWords(words);
  // The server words its answer in the panel's language, so another language is another subject.
  const subject = useStore(language) + draft.text;
  const answer = useCheck(mayCheck ? subject : undefined, async () => ({
    review: await api.post<Review>(pathOf(id, "/check"), { text: draft.text }),
    of: draft,
  }));
  return (
    answer && {
      ...answer.review,
      mistakes: answer.review.mistakes.map((each) => inPlainWords(each, answer.of, w)),
    }
  );
}
