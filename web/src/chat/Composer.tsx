// Where a message is typed. Nothing typed or attached is dropped until the server has taken it.
import { ArrowUp, Paperclip, Square, X } from "lucide-react";
import { useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { useWords } from "../core";
import { Button, DropArea, IconButton, Notice, useAction } from "../ui";
import { words } from "./words";

interface ComposerProps {
  /** Its unsent text is kept under this name for as long as the tab is open. */
  draft: string;
  placeholder: string;
  onSend: (text: string, files: File[]) => Promise<unknown>;
  /** Offered while a reply is under way. */
  onStop?: () => void;
  takesFiles?: boolean;
  /** More controls for its lower bar. */
  children?: ReactNode;
}

const drafts = new Map<string, string>();
const hasKeyboard = () => matchMedia("(hover: hover)").matches;

/** An input method confirms its own text with Enter, and a phone's Enter is its only line break. */
function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  const isComposing = event.nativeEvent.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || isComposing || !hasKeyboard()) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function GrowingText(props: {
  text: string;
  placeholder: string;
  onText: (text: string) => void;
  onFiles?: (files: File[]) => void;
}) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "0";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [props.text]);
  return (
    <textarea
      ref={field}
      rows={1}
      aria-label={useWords(words).message}
      placeholder={props.placeholder}
      autoFocus={hasKeyboard()}
      value={props.text}
      onChange={(event) => props.onText(event.target.value)}
      onKeyDown={sendOnEnter}
      onPaste={({ clipboardData }) =>
        clipboardData.getData("text") || props.onFiles?.([...clipboardData.files])
      }
    />
  );
}

export function Attach({ onFiles }: { onFiles: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label={useWords(words).attach} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

export function Attached({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  const w = useWords(words);
  if (files.length === 0) return null;
  return (
    <div className="composer-files row wrap">
      {files.map((file, at) => (
        <button
          key={at}
          type="button"
          className="file-chip"
          aria-label={w.remove(file.name)}
          onClick={() => onChange(files.filter((other) => other !== file))}
        >
          <span className="truncate">{file.name}</span>
          <X />
        </button>
      ))}
    </div>
  );
}

function useDraft(name: string): [string, (text: string) => void] {
  const [text, setText] = useState(drafts.get(name) ?? "");
  return [
    text,
    (next) => {
      drafts.set(name, next);
      setText(next);
    },
  ];
}

export function Composer({ draft, placeholder, onSend, onStop, takesFiles, children }: ComposerProps) {
  const w = useWords(words);
  const [text, setText] = useDraft(draft);
  const [files, setFiles] = useState<File[]>([]);
  const add = takesFiles ? (more: File[]) => setFiles((some) => [...some, ...more]) : undefined;
  const send = useAction(
    async () => {
      await onSend(text, files);
      const typed = drafts.get(draft) ?? "";
      setText(typed.startsWith(text) ? typed.slice(text.length) : typed);
      setFiles((now) => now.filter((file) => !files.includes(file)));
    },
    { quiet: true },
  );
  const isEmpty = !text.trim();
  const form = (
    <form
      className="composer"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isEmpty) void send.run();
      }}
    >
      {send.error && <Notice tone="danger">{send.error}</Notice>}
      <Attached files={files} onChange={setFiles} />
      <GrowingText text={text} placeholder={placeholder} onText={setText} onFiles={add} />
      <div className="row">
        {add && <Attach onFiles={add} />}
        <div className="grow row wrap">{children}</div>
        {onStop && isEmpty ? (
          <Button
            key="stop"
            className="composer-send"
            icon={Square}
            aria-label={w.stop}
            title={w.stop}
            onClick={onStop}
          />
        ) : (
          <Button
            type="submit"
            className="composer-send"
            variant="primary"
            icon={ArrowUp}
            aria-label={w.send}
            title={w.keys}
            busy={send.busy}
            disabled={isEmpty}
          />
        )}
      </div>
    </form>
  );
  return <div className="composer-column">{add ? <DropArea onFiles={add}>{form}</DropArea> : form}</div>;
}
