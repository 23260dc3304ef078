// One thread, kept up with the server: all the entries that were ever fetched, and the reply as it streams.
import { useEffect, useState } from "react";
import { api, query, upload, url, useData, useEvents } from "../core";
import type { Entry, Thread } from "./types";

const pathOf = (name: string) => url`/api/threads/${name}`;

export async function say(name: string, text: string, files: File[]) {
  const uploads = await upload(files);
  await api.post(`${pathOf(name)}/messages`, { text, uploads });
}

/** An entry never changes, so the one that is on the screen is kept. */
function merged(known: Entry[], more: Entry[]) {
  const seqs = new Set(known.map((entry) => entry.seq));
  const fresh = more.filter((entry) => !seqs.has(entry.seq));
  return fresh.length ? [...known, ...fresh].sort((a, b) => a.seq - b.seq) : known;
}

/** `after` tells one reply from the next. Where some words were missed, the server's own copy fills in. */
function useStream(name: string, after: number, fetched: string, refresh: () => void) {
  const [live, setLive] = useState({ after: -1, text: "", hasGap: false });
  useEvents(({ type, task, text = "", from = 0 }) => {
    if (type !== "words" || task !== name) return;
    setLive((last) => {
      const before = new TextEncoder().encode(last.after === after && !last.hasGap ? last.text : fetched);
      const hasGap = from > before.length;
      return { after, hasGap, text: hasGap ? "" : new TextDecoder().decode(before.subarray(0, from)) + text };
    });
  });
  useEffect(() => {
    if (live.hasGap) refresh();
  }, [live, refresh]);
  return live.after === after && !live.hasGap ? live.text : fetched;
}

export function useThread(name: string) {
  const path = pathOf(name);
  const source = useData<Thread>(path, {
    on: ({ task, type }) => (task === name ? type !== "progress" && type !== "seen" : type === "decided"),
  });
  const [known, setKnown] = useState<Entry[]>([]);
  const [isWhole, setWhole] = useState(false);
  const latest = source.data?.entries ?? [];
  // More than a page came while the tab was hidden, so what is on the screen no longer joins up with it.
  const hasGap =
    known.length > 0 && source.data?.has_earlier && !known.some(({ seq }) => seq === latest[0]?.seq);
  const entries = hasGap ? latest : merged(known, latest);
  if (entries !== known) setKnown(entries);
  if (hasGap && isWhole) setWhole(false);
  const lastReply = entries.findLast((entry) => entry.kind === "reply")?.seq ?? 0;
  const streamed = useStream(name, lastReply, source.data?.words ?? "", source.refresh);
  // `cadre chat` then does not show it all again.
  const seq = entries.at(-1)?.seq;
  useEffect(() => {
    if (seq) api.post(`${path}/seen`, { seq }).catch(() => undefined);
  }, [path, seq]);
  const loadEarlier = async () => {
    const page = await api.get<Thread>(path + query({ before: entries[0]?.seq }));
    setKnown((now) => merged(now, page.entries));
    setWhole(!page.has_earlier);
  };
  return {
    source,
    path,
    entries,
    streamed,
    loadEarlier: source.data?.has_earlier && !isWhole ? loadEarlier : undefined,
  };
}
