import { useState } from "react";
import { api, createStore, navigate, upload, url, useStore, useWords } from "../core";
import { Attachments, Checkbox, Dialog, DropArea, FileDrop, TextArea, useAttachments } from "../ui";
import { words } from "./words";

const options = ["plan", "confirm", "private", "thorough"] as const;

/** It outlives the dialog, so that Escape loses nothing. */
const draft = createStore("");

export function NewTask({ dropped, onClose }: { dropped: File[]; onClose: () => void }) {
  const w = useWords(words);
  const request = useStore(draft);
  const attached = useAttachments(dropped);
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const [sent, setSent] = useState<number>();
  const start = async () => {
    const uploads = await upload(attached.files, setSent).finally(() => setSent(undefined));
    const { task } = await api.post<{ task: string }>("/api/tasks", { request, uploads, ...chosen });
    draft.set("");
    navigate(url`/tasks/${task}`);
  };
  const progress = sent !== undefined && (
    <span className="small muted">{w.uploading(sent, attached.files.length)}</span>
  );
  return (
    <Dialog
      title={w.newTask}
      wide
      onClose={onClose}
      footer={progress}
      submit={{ label: w.start, run: start, disabled: !request.trim() }}
    >
      <DropArea className="stack" onFiles={attached.add}>
        <TextArea
          className="board-request"
          rows={5}
          aria-label={w.request}
          placeholder={w.requestHint}
          value={request}
          onChange={draft.set}
        />
        <Attachments {...attached} />
        <FileDrop onFiles={attached.add} />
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
