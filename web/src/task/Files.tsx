import { FileCode, FileImage, FileText, Sheet } from "lucide-react";
import type { Task, TaskFile } from "../board/types";
import { arrowKeys, formatBytes, Link, useLimit, useParameter, useWords } from "../core";
import { ShowMore } from "../ui";
import { FilePreview, formOf } from "./FilePreview";
import { shortName, taskLink } from "./links";
import { words } from "./words";

export const materialOf = (task: Task) => task.documents.filter(({ path }) => path.startsWith("inbox/"));

/** What reads best comes first. A draft stands in for the version that it will replace. */
export function deliverablesOf({ documents }: Task) {
  const paths = new Set(documents.map(({ path }) => path));
  const rank = ({ path }: TaskFile) =>
    ["prose", "page", "picture", "tables", undefined].indexOf(formOf(path));
  const isShown = ({ path }: TaskFile) =>
    path.startsWith("draft/") || (path.startsWith("outbox/") && !paths.has(`draft/${shortName(path)}`));
  return documents.filter(isShown).sort((a, b) => rank(a) - rank(b));
}

function Entry({ task, file, isCurrent }: { task: string; file: TaskFile; isCurrent: boolean }) {
  const Icon = { picture: FileImage, tables: Sheet, page: FileCode }[formOf(file.path) ?? ""] ?? FileText;
  return (
    <Link
      to={taskLink(task, { file: file.path })}
      title={shortName(file.path)}
      aria-current={isCurrent || undefined}
    >
      <Icon />
      <span className="grow">
        <span className="truncate">{shortName(file.path)}</span>
        <span className="small faint truncate">{formatBytes(file.size)}</span>
      </span>
    </Link>
  );
}

export function Files({ task, files }: { task: Task; files: TaskFile[] }) {
  const w = useWords(words);
  const [limit, showMore] = useLimit(100, Infinity);
  const [wanted] = useParameter("file");
  const line = Number(useParameter("line")[0]) || undefined;
  const file =
    files.find(({ path }) => shortName(path) === shortName(wanted)) ??
    files.find(({ path }) => path !== "inbox/request.md") ??
    files[0];
  if (!file) return null;
  return (
    <div className="files">
      <nav aria-label={w.files} onKeyDown={arrowKeys("a")}>
        {files.slice(0, limit).map((each) => (
          <Entry key={each.path} task={task.task} file={each} isCurrent={each === file} />
        ))}
        {files.length > limit && <ShowMore onClick={showMore} />}
      </nav>
      <FilePreview
        key={`${file.path}:${line}`}
        task={task.task}
        path={file.path}
        line={line}
        material={materialOf(task).map(({ path }) => path)}
      />
    </div>
  );
}
