// Sends documents one after another, and lists those that were refused.
import { X } from "lucide-react";
import { useRef, useState } from "react";
import { api, ApiError, messageOf, query, useWords } from "../core";
import { Button, commonWords, IconButton, Notice, Progress, toast } from "../ui";
import { documentPath } from "./Reader";
import { words } from "./words";

interface Refusal {
  file: File;
  message: string;
  isTaken: boolean;
}

export function useUploads() {
  const w = useWords(words);
  const [progress, setProgress] = useState<{ name: string; done: number; count: number }>();
  const [refusals, setRefusals] = useState<Refusal[]>([]);
  const queue = useRef(Promise.resolve());
  const dismiss = (file: File) => setRefusals((all) => all.filter((each) => each.file.name !== file.name));
  const send = async (files: File[], replace: boolean) => {
    let added = 0;
    for (const [done, file] of files.entries()) {
      dismiss(file);
      setProgress({ name: file.name, done, count: files.length });
      await api.put(documentPath(file.name) + query({ replace }), file).then(
        () => added++,
        (error) => {
          const isTaken = error instanceof ApiError && error.status === 409;
          setRefusals((all) => [...all, { file, message: messageOf(error), isTaken }]);
        },
      );
    }
    setProgress(undefined);
    if (added) toast(w.added(added));
  };
  const add = (files: File[], replace = false) =>
    void (queue.current = queue.current.then(() => send(files, replace)));
  return { progress, refusals, dismiss, add };
}

export function Uploads({
  uploads: { progress, refusals, dismiss, add },
}: {
  uploads: ReturnType<typeof useUploads>;
}) {
  const w = useWords(words);
  const common = useWords(commonWords);
  return (
    <>
      {progress && (
        <div className="stack" role="status">
          <span className="muted truncate">{w.adding(progress.name)}</span>
          <Progress label={w.adding(progress.name)} value={(progress.done + 0.5) / progress.count} />
        </div>
      )}
      {refusals.map(({ file, message, isTaken }) => (
        <Notice
          key={file.name}
          tone={isTaken ? "warning" : "danger"}
          action={
            <>
              {isTaken && <Button onClick={() => add([file], true)}>{w.replace}</Button>}
              <IconButton icon={X} label={common.close} onClick={() => dismiss(file)} />
            </>
          }
        >
          {isTaken ? w.taken(file.name) : message.includes(file.name) ? message : `${file.name}: ${message}`}
        </Notice>
      ))}
    </>
  );
}
