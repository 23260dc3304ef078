import { Search } from "lucide-react";
import type { ComponentProps, ReactNode, SyntheticEvent } from "react";
import { submitOnModEnter } from "../core";

/** A form that the page sends itself. One inside a dialog sends no form around that. */
export function Form({ onSend, ...rest }: ComponentProps<"form"> & { onSend: () => unknown }) {
  const send = (event: SyntheticEvent) => {
    event.preventDefault();
    event.stopPropagation();
    onSend();
  };
  return <form onSubmit={send} {...rest} />;
}

/** A label, a hint and an error around one control. */
export function Field(props: { label: string; hint?: ReactNode; error?: string; children: ReactNode }) {
  return (
    <div className="field">
      <label>
        <span className="field-label">{props.label}</span>
        {props.children}
      </label>
      {props.hint && <span className="small faint">{props.hint}</span>}
      {props.error && (
        <span className="field-error plain-text" role="alert">
          {props.error}
        </span>
      )}
    </div>
  );
}

/** An element's own attributes, with `onChange` given the new text. */
type Control<Tag extends "input" | "textarea" | "select"> = Omit<ComponentProps<Tag>, "onChange"> & {
  onChange: (value: string) => void;
};

export function Input({ onChange, className = "", ...rest }: Control<"input">) {
  return (
    <input className={`input ${className}`} onChange={(event) => onChange(event.target.value)} {...rest} />
  );
}

export function TextArea({ onChange, className = "", ...rest }: Control<"textarea">) {
  return (
    <textarea
      className={`input ${className}`}
      rows={3}
      onKeyDown={submitOnModEnter}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

export type Option = string | { value: string; label: string };

export function Select({
  options,
  onChange,
  className = "",
  ...rest
}: Control<"select"> & { options: readonly Option[] }) {
  const labelled = options.map((option) =>
    typeof option === "string" ? { value: option, label: option } : option,
  );
  return (
    <select className={`input ${className}`} onChange={(event) => onChange(event.target.value)} {...rest}>
      {labelled.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SearchBox({ label, className = "", ...rest }: Control<"input"> & { label: string }) {
  return (
    <div className={`search ${className}`}>
      <Search />
      <Input type="search" maxLength={200} aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}

export function Checkbox(props: {
  label: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}) {
  const { label, onChange, ...rest } = props;
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {label}
    </label>
  );
}

interface ChecklistProps {
  label: string;
  hint?: string;
  options: readonly string[];
  /** One that is not among the options is listed too, so that it is seen and kept. */
  chosen: string[];
  most?: number;
  onChange: (chosen: string[]) => void;
}

export function Checklist({ label, hint, options, chosen, most = Infinity, onChange }: ChecklistProps) {
  return (
    <div className="field" role="group" aria-label={label}>
      <span className="field-label">{label}</span>
      <div className="checklist">
        {[...new Set([...options, ...chosen])].map((option) => (
          <Checkbox
            key={option}
            label={option}
            checked={chosen.includes(option)}
            disabled={chosen.length >= most && !chosen.includes(option)}
            onChange={(isOn) =>
              onChange(isOn ? [...chosen, option] : chosen.filter((each) => each !== option))
            }
          />
        ))}
      </div>
      {hint && <span className="small faint">{hint}</span>}
    </div>
  );
}
