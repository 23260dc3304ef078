// What the steps of the first start share.
import type { ReactNode } from "react";
import { useWords } from "../core";
import { Button, Form, Notice, useAction } from "../ui";
import { words } from "./words";

export interface StepProps {
  back?: () => void;
  next: () => void;
}

interface OptionProps {
  title: string;
  note?: ReactNode;
  aside?: ReactNode;
  checked: boolean;
  onChoose: () => void;
}

export function Option({ title, note, aside, checked, onChoose }: OptionProps) {
  return (
    <label className="start-option row">
      <input type="radio" name="choice" checked={checked} onChange={onChoose} />
      <span className="grow">
        <strong>{title}</strong>
        {note && <span className="small muted plain-text">{note}</span>}
      </span>
      {aside}
    </label>
  );
}

interface FormProps {
  title: string;
  hint: string;
  back?: () => void;
  submit: () => unknown;
  label?: string;
  disabled?: boolean;
  children: ReactNode;
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

export function StepForm({ title, hint, back, submit, label, disabled, children }: FormProps) {
  const w = useWords(words);
  const action = useAction(async () => await submit(), { quiet: true });
  return (
    <Form className="stack start-form" onSend={action.run}>
      <header>
        <h1 ref={takeFocus} tabIndex={-1}>
          {title}
        </h1>
        <p className="muted">{hint}</p>
      </header>
      {children}
      {action.error && <Notice tone="danger">{action.error}</Notice>}
      <footer className="row">
        {back && (
          <Button variant="ghost" onClick={back}>
            {w.back}
          </Button>
        )}
        <span className="grow" />
        <Button type="submit" variant="primary" busy={action.busy} disabled={disabled}>
          {label ?? w.next}
        </Button>
      </footer>
    </Form>
  );
}
