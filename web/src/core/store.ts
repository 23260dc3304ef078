// A value outside React that components can follow.
import { useSyncExternalStore } from "react";

export interface Store<T> {
  get: () => T;
  set: (value: T) => void;
  subscribe: (listener: () => void) => () => void;
}

export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set: (next) => {
      value = next;
      listeners.forEach((listener) => listener());
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** One of `choices`, which this browser remembers. */
export function createPreference<T extends string>(key: string, choices: readonly T[], initial: T): Store<T> {
  const store = createStore(choices.find((choice) => choice === localStorage.getItem(key)) ?? initial);
  store.subscribe(() => localStorage.setItem(key, store.get()));
  return store;
}
