import { Upload } from "lucide-react";
import { useRef, useState, type DragEvent, type ReactNode } from "react";
import { messageOf, useWords } from "../core";
import { toast } from "./Toasts";
import { commonWords } from "./words";

/** A dropped folder gives each file in it, named by its path from there. */
async function filesOf(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, failed) => (entry as FileSystemFileEntry).file(done, failed));
    return [new File([file], entry.fullPath.slice(1), { type: file.type })];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, failed) => reader.readEntries(done, failed));
    if (batch.length === 0) return files;
    for (const inner of batch) if (!inner.name.startsWith(".")) files.push(...(await filesOf(inner)));
  }
}

async function droppedFiles({ items }: DataTransfer) {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesOf(entry) : Promise.resolve([item.getAsFile() ?? []].flat());
  });
  return (await Promise.all(found)).flat();
}

// A file that is dropped beside its place would take the panel's, with all that was typed.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
});

interface DropProps {
  onFiles: (files: File[]) => void;
  className?: string;
  children?: ReactNode;
}

/** Takes the files and folders that are dropped anywhere on its children. */
export function DropArea({ onFiles, className = "", children }: DropProps) {
  const [isOver, setOver] = useState(false);
  const takes = (event: DragEvent, over: boolean) => {
    if (!event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    setOver(over);
    return true;
  };
  const drop = (event: DragEvent) => {
    if (takes(event, false))
      droppedFiles(event.dataTransfer).then(onFiles, (error) => toast(messageOf(error), "danger"));
  };
  return (
    <div
      className={`drop ${className}`}
      data-over={isOver}
      onDragOver={(event) => takes(event, true)}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      {children}
    </div>
  );
}

/** `button` opens the browser's file chooser. */
export function FileChooser(props: {
  onFiles: (files: File[]) => void;
  button: (open: () => void) => ReactNode;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      {props.button(() => input.current?.click())}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          props.onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

/** A box to drop files on, which opens the file chooser when pressed. `children` replace its words. */
export function FileDrop({ onFiles, children }: DropProps) {
  const w = useWords(commonWords);
  const zone = (open: () => void) => (
    <button type="button" className="drop-zone" onClick={open}>
      <Upload />
      {children ?? w.dropFiles}
    </button>
  );
  return (
    <DropArea onFiles={onFiles}>
      <FileChooser onFiles={onFiles} button={zone} />
    </DropArea>
  );
}
