import { FileText } from "lucide-react";
import { useState } from "react";
import { FilePreview } from "../task/FilePreview";
import { shortName } from "../task/links";
import { Dialog } from "../ui";

/** A task's files, each of which opens in place. */
export function Files({ task, paths }: { task: string; paths: string[] }) {
  const [open, setOpen] = useState<string>();
  if (paths.length === 0) return null;
  return (
    <div className="row wrap">
      {paths.map((path) => (
        <button key={path} type="button" className="file-chip" onClick={() => setOpen(path)}>
          <FileText />
          <span className="truncate">{shortName(path)}</span>
        </button>
      ))}
      {open && (
        <Dialog wide title={shortName(open)} onClose={() => setOpen(undefined)}>
          <FilePreview task={task} path={open} />
        </Dialog>
      )}
    </div>
  );
}
