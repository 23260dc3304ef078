// Where a message is typed. Nothing typed or attached is dropped until the server has taken it.
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { useWords } from "../core";
import { Attachments, useAttachments } from "./Attachments";
import { Button, IconButton } from "./Button";
import { Form } from "./Field";
import { DropArea, FileChooser } from "./FileDrop";
import { Notice } from "./States";
import { useAction } from "./Toasts";
import { commonWords } from "./words";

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
      aria-label={useWords(commonWords).message}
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
  const w = useWords(commonWords);
  const [text, setText] = useDraft(draft);
  const attached = useAttachments();
  const add = takesFiles ? attached.add : undefined;
  const send = useAction(
    async () => {
      await onSend(text, attached.files);
      const typed = drafts.get(draft) ?? "";
      setText(typed.startsWith(text) ? typed.slice(text.length) : typed);
      attached.remove(attached.files);
    },
    { quiet: true },
  );
  const isEmpty = !text.trim();
  const form = (
    <Form className="composer" onSend={() => !isEmpty && send.run()}>
      {send.error && <Notice tone="danger">{send.error}</Notice>}
      <Attachments {...attached} />
      <GrowingText text={text} placeholder={placeholder} onText={setText} onFiles={add} />
      <div className="row">
        {add && (
          <FileChooser
            onFiles={add}
            button={(open) => <IconButton icon={Paperclip} label={w.attach} onClick={open} />}
          />
        )}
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
    </Form>
  );
  return <div className="composer-column">{add ? <DropArea onFiles={add}>{form}</DropArea> : form}</div>;
}
