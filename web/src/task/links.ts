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

/** What a document at `path` means by `relative`. Models often start from the task's own folder. */
export function resolve(path: string, relative: string) {
  const folder = path.split("/").slice(0, -1);
  if (relative.startsWith("inbox/")) return relative;
  if (relative.startsWith("outbox/"))
    return `${folder[0] === "draft" ? "draft" : "outbox"}/${shortName(relative)}`;
  for (const part of relative.split("/")) {
    if (part === "..") folder.pop();
    else if (part !== ".") folder.push(part);
  }
  return folder.join("/");
}
