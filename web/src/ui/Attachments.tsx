// The files that go with a request, until it is sent.
import { X } from "lucide-react";
import { useState } from "react";
import { formatBytes, useWords } from "../core";
import { commonWords } from "./words";

/** A file takes the place of an earlier one of its name. */
export function useAttachments(initial: File[] = []) {
  const [files, setFiles] = useState(initial);
  return {
    files,
    add: (more: File[]) =>
      setFiles((some) => [...new Map([...some, ...more].map((file) => [file.name, file])).values()]),
    remove: (gone: File[]) => setFiles((some) => some.filter((file) => !gone.includes(file))),
  };
}

export function Attachments({ files, remove }: ReturnType<typeof useAttachments>) {
  const w = useWords(commonWords);
  if (files.length === 0) return null;
  return (
    <div className="attachments row wrap">
      {files.map((file) => (
        <button
          key={file.name}
          type="button"
          className="file-chip"
          aria-label={w.remove(file.name)}
          onClick={() => remove([file])}
        >
          <span className="truncate">{file.name}</span>
          <span className="faint number">{formatBytes(file.size)}</span>
          <X />
        </button>
      ))}
    </div>
  );
}
