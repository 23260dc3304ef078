// What the server's checker says of a draft, shortly after that stops changing.
import { useEffect, useEffectEvent, useState } from "react";
import { api, useWords } from "../core";
import { pathOf, type Mistake, type Review } from "./api";
import { isEmpty } from "./template";
import type { Draft } from "./useDraft";
import { words } from "./words";

const CHECK_AFTER_MS = 250;

/** A step that was only just added is named by its empty field, and not in the schema's terms. */
function inPlainWords(mistake: Mistake, draft: Draft, w: (typeof words)["en"]): Mistake {
  const step = draft.template?.steps[draft.stepAt(mistake.line ?? 0)] ?? {};
  const labels = { tool: w.tool, brief: w.brief, ask: w.ask, notify: w.notify, team: w.members };
  const [, label] = Object.entries(labels).find(([key]) => key in step && isEmpty(step[key])) ?? [];
  return label ? { ...mistake, text: w.fillIn(label) } : mistake;
}

/** Null checks nothing. */
export function useReview(id: string, draft: Draft | null): Review | undefined {
  const w = useWords(words);
  const [answer, setAnswer] = useState<{ review: Review; of: Draft }>();
  const check = useEffectEvent(
    async () =>
      draft && { review: await api.post<Review>(pathOf(id, "/check"), { text: draft.text }), of: draft },
  );
  useEffect(() => {
    let isCurrent = true;
    const take = (next: typeof answer | null) => isCurrent && setAnswer(next ?? undefined);
    const timer = setTimeout(() => void check().then(take, () => take(null)), CHECK_AFTER_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [draft?.text, w]);
  return (
    answer && {
      ...answer.review,
      mistakes: answer.review.mistakes.map((each) => inPlainWords(each, answer.of, w)),
    }
  );
}
