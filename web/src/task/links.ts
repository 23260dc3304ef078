import { query, url } from "../core";

/** The task's page, at a step, or at a file and perhaps a line of it. */
export const taskLink = (
  task: string,
  place: { step?: string; file?: string; line?: number; tab?: string } = {},
) => url`/tasks/${task}` + query(place);

export const fileAddress = (task: string, path: string, route: "files" | "text" | "tables" = "files") =>
  url`/api/tasks/${task}/${route}/${path.split("/")}`;

/** Without its inbox/, outbox/ or draft/. */
export const shortName = (path: string) => path.replace(/^(inbox|outbox|draft)\//, "");

/**
 * What a document at `path` means by `relative`. Models often start from the task's own folder. No ".." is left
 * for the browser to follow out of the task's files.
 */
export function resolve(path: string, relative: string) {
  const start = /^(in|out)box\//.test(relative) ? [] : path.split("/").slice(0, -1);
  const parts = relative.split("/").filter((part) => part && part !== ".");
  const [root, ...rest] = parts.reduce(
    (kept, part) => (part === ".." ? kept.slice(0, -1) : [...kept, part]),
    start,
  );
  return [root === "outbox" && path.startsWith("draft/") ? "draft" : root, ...rest].join("/");
}
