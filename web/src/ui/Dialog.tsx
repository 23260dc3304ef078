// The browser's own modal dialog, which holds the focus, closes on Escape and gives the focus back.
import { X } from "lucide-react";
import {
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactNode,
  type SyntheticEvent,
} from "react";
import { useWords } from "../core";
import { Button, IconButton } from "./Button";
import { Form } from "./Field";
import { Notice } from "./States";
import { useAction } from "./Toasts";
import { commonWords } from "./words";

/** Open for as long as it is mounted. The focus starts on its first field, if it has one. */
export function Modal({
  onClose,
  ...rest
}: Omit<ComponentProps<"dialog">, "onClose"> & { onClose: () => void }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("textarea, input:not([hidden]), select")?.focus();
    return () => dialog?.close();
  }, []);
  // `close` comes a moment after Escape, and would shut whatever was opened meanwhile. `cancel` comes at once.
  const end = (event: SyntheticEvent) => event.target === event.currentTarget && onClose();
  return <dialog ref={element} onCancel={end} onClose={end} {...rest} />;
}

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  /** Makes it a form. It closes once `run` succeeds, and shows the error where that fails. */
  submit?: { label: string; run: () => Promise<unknown>; danger?: boolean; disabled?: boolean };
  /** Stands at the left of the buttons. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function Dialog({ title, onClose, wide, submit, footer, children }: DialogProps) {
  const w = useWords(commonWords);
  const heading = useId();
  const action = useAction(
    async () => {
      await submit?.run();
      onClose();
    },
    { quiet: true },
  );
  return (
    <Modal className={wide ? "dialog wide" : "dialog"} aria-labelledby={heading} onClose={onClose}>
      <Form onSend={() => submit && !submit.disabled && action.run()}>
        <header className="dialog-head row">
          <h2 id={heading} className="grow truncate">
            {title}
          </h2>
          <IconButton icon={X} label={w.close} onClick={onClose} />
        </header>
        <div className="dialog-body stack">{children}</div>
        {action.error && <Notice tone="danger">{action.error}</Notice>}
        {(submit || footer) && (
          <footer className="dialog-foot row wrap">
            {footer}
            <span className="grow" />
            {submit && <Button onClick={onClose}>{w.cancel}</Button>}
            {submit && (
              <Button
                type="submit"
                variant={submit.danger ? "danger" : "primary"}
                busy={action.busy}
                disabled={submit.disabled}
              >
                {submit.label}
              </Button>
            )}
          </footer>
        )}
      </Form>
    </Modal>
  );
}

interface ConfirmProps extends Pick<DialogProps, "title" | "submit" | "children"> {
  button: (ask: () => void) => ReactNode;
}

/** A button whose action is asked about first. `children` say what would happen. */
export function Confirm({ button, ...question }: ConfirmProps) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      {button(() => setAsking(true))}
      {isAsking && <Dialog {...question} onClose={() => setAsking(false)} />}
    </>
  );
}
