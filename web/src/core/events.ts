// The one stream of server-sent events. A hidden tab gives its stream up, as a browser allows a server only six
// connections; "hello" opens each stream, and means that anything may have changed.
import { useEffect, useEffectEvent } from "react";
import { createStore } from "./store";

export interface ServerEvent {
  type: string;
  task?: string;
  step?: string;
  seq?: number;
  /** Of "words": more of a reply, from this byte on. */
  text?: string;
  from?: number;
  [member: string]: unknown;
}

const RETRY_MS = 2000;
const listeners = new Set<(event: ServerEvent) => void>();
export const isConnected = createStore(true);

/** Listens until the result is called. `onRefused` hears that the server would not give a stream. */
export function connect(onRefused: () => void) {
  let source: EventSource | undefined;
  let timer: number | undefined;
  const close = () => {
    clearTimeout(timer);
    source?.close();
  };
  const open = () => {
    close();
    if (document.hidden) return;
    source = new EventSource("/api/events");
    source.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as ServerEvent;
      if (event.type === "hello") isConnected.set(true);
      listeners.forEach((listener) => listener(event));
    };
    source.onerror = () => {
      if (source?.readyState === EventSource.CLOSED) onRefused();
      close();
      isConnected.set(false);
      timer = setTimeout(open, RETRY_MS);
    };
  };
  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
  };
}

export function useEvents(listener: (event: ServerEvent) => void) {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const own = (event: ServerEvent) => hear(event);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}
