// The address is the only record of where the user is, so that Back, reload and bookmarks work.
import type { ComponentProps, MouseEvent } from "react";
import { createStore, useStore } from "./store";

const address = createStore(new URL(location.href));
addEventListener("popstate", () => address.set(new URL(location.href)));

export function navigate(to: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(new URL(location.href));
}

function decode(part: string) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** "/tasks/a%20b" as ["tasks", "a b"]. */
export function usePath(): string[] {
  return useStore(address).pathname.split("/").filter(Boolean).map(decode);
}

/** One parameter of the address, as state. The empty string leaves it out. */
export function useParameter(name: string): [string, (value: string) => void] {
  const set = (value: string) => {
    const next = new URL(location.href);
    if (value) next.searchParams.set(name, value);
    else next.searchParams.delete(name);
    navigate(next.pathname + next.search, { replace: true });
  };
  return [useStore(address).searchParams.get(name) ?? "", set];
}

/** A parameter that is one of `choices`. Any other value counts as `usual`. */
export function useChoice<T extends string>(name: string, choices: readonly T[], usual: T) {
  const [given, set] = useParameter(name);
  return [choices.find((choice) => choice === given) ?? usual, set] as const;
}

export function Link({ to, onClick, ...rest }: { to: string } & ComponentProps<"a">) {
  const follow = (event: MouseEvent<HTMLAnchorElement>) => {
    onClick?.(event);
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  };
  return <a href={to} onClick={follow} {...rest} />;
}
