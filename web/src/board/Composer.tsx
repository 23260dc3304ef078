import { File as FileIcon, X } from "lucide-react";
import { useState } from "react";
import { api, createStore, formatBytes, navigate, url, useStore, useWords } from "../core";
import { Checkbox, Dialog, DropArea, FileDrop, IconButton, TextArea } from "../ui";
import { words } from "./words";

const options = ["plan", "confirm", "private", "thorough"] as const;

/** It outlives the dialog, so that Escape loses nothing. */
const draft = createStore("");

/** An inbox has no folders, so files of one name from different folders keep theirs as a prefix. */
function flattened(file: File, all: File[]) {
  const baseName = (each: File) => each.name.split("/").at(-1);
  const clashes = all.some((other) => other !== file && baseName(other) === baseName(file));
  return clashes ? new File([file], file.name.replaceAll("/", "-")) : file;
}

function Attachments({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  const w = useWords(words);
  return files.map((file) => (
    <div key={file.name} className="board-attachment row">
      <FileIcon className="faint" />
      <span className="grow truncate">{file.name}</span>
      <span className="small faint number">{formatBytes(file.size)}</span>
      <IconButton
        icon={X}
        label={w.remove(file.name)}
        onClick={() => onChange(files.filter((each) => each !== file))}
      />
    </div>
  ));
}

export function Composer({ dropped, onClose }: { dropped: File[]; onClose: () => void }) {
  const w = useWords(words);
  const request = useStore(draft);
  const [files, setFiles] = useState(dropped);
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const [sent, setSent] = useState<number>();
  const add = (more: File[]) =>
    setFiles([...files.filter((file) => !more.some((each) => each.name === file.name)), ...more]);
  const start = async () => {
    const uploads: string[] = [];
    for (const file of files) {
      setSent(uploads.length);
      uploads.push(await api.upload(flattened(file, files)).finally(() => setSent(undefined)));
    }
    const { task } = await api.post<{ task: string }>("/api/tasks", { request, uploads, ...chosen });
    draft.set("");
    navigate(url`/tasks/${task}`);
  };
  const progress = sent !== undefined && (
    <span className="small muted">{w.uploading(sent, files.length)}</span>
  );
  return (
    <Dialog
      title={w.newTask}
      wide
      onClose={onClose}
      footer={progress}
      submit={{ label: w.start, run: start, disabled: !request.trim() }}
    >
      <DropArea className="stack" onFiles={add}>
        <TextArea
          className="board-request"
          rows={5}
          aria-label={w.request}
          placeholder={w.requestHint}
          value={request}
          onChange={draft.set}
        />
        <Attachments files={files} onChange={setFiles} />
        <FileDrop onFiles={add} />
      </DropArea>
      <div className="board-options row wrap">
        {options.map((name) => (
          <Checkbox
            key={name}
            label={w.options[name]}
            checked={chosen[name] ?? false}
            onChange={(on) => setChosen({ ...chosen, [name]: on })}
          />
        ))}
      </div>
    </Dialog>
  );
}
