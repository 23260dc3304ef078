// Form controls that are bound to one key of a step, of the trigger or of the template.
import { Plus, X } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";
import { textOf, useWords } from "../core";
import {
  Button,
  Checklist,
  commonWords,
  Field,
  IconButton,
  Input,
  Select,
  TextArea,
  type Option,
} from "../ui";
import { fieldsOf, listOf, type Fields } from "./template";
import { words } from "./words";

export interface Binding {
  label: string;
  hint?: string;
  value: unknown;
  set: (value: unknown) => void;
}

type TypedProps = Omit<ComponentProps<typeof Input>, "value"> & { value: string };

/** Shows what was typed for as long as it has the focus, whatever that was read as. */
export function Typed({ value, onChange, ...rest }: TypedProps) {
  const [typed, setTyped] = useState<string>();
  const type = (text: string) => {
    setTyped(text);
    onChange(text);
  };
  return (
    <Input
      spellCheck={false}
      {...rest}
      value={typed ?? value}
      onChange={type}
      onBlur={() => setTyped(undefined)}
      onKeyDown={({ key, ctrlKey, metaKey }) =>
        (ctrlKey || metaKey) && /^[yz]$/i.test(key) && setTyped(undefined)
      }
    />
  );
}

/** For a name, which is of no use half typed: it counts on Enter or on leaving. */
export function Named({ value, onChange, ...rest }: TypedProps) {
  const [typed, setTyped] = useState<string>();
  const settle = () => {
    if (typed?.trim() && typed.trim() !== value) onChange(typed.trim());
    setTyped(undefined);
  };
  return (
    <Input
      spellCheck={false}
      {...rest}
      value={typed ?? value}
      onChange={setTyped}
      onFocus={({ target }) => target.select()}
      onBlur={settle}
      onKeyDown={({ key }) => key === "Enter" && settle()}
    />
  );
}

export function TextField({ label, hint, value, set, example }: Binding & { example?: string }) {
  const text = textOf(value);
  const shared = { className: "mono", spellCheck: false, placeholder: example, value: text, onChange: set };
  return (
    <Field label={label} hint={hint}>
      {text.includes("\n") ? <TextArea {...shared} /> : <Input {...shared} />}
    </Field>
  );
}

export function ProseField({ label, hint, value, set }: Binding) {
  return (
    <Field label={label} hint={hint}>
      <TextArea value={textOf(value)} onChange={set} />
    </Field>
  );
}

export function ListField({ label, hint, value, set }: Binding) {
  const split = (text: string) =>
    text
      .split(/[,，](?![^(]*\))/)
      .map((item) => item.trim())
      .filter(Boolean);
  return (
    <Field label={label} hint={hint}>
      <Typed className="mono" value={listOf(value).join(", ")} onChange={(text) => set(split(text))} />
    </Field>
  );
}

/** A value that is not among the options is offered too, so that it is seen and kept. */
export function ChoiceField({ label, hint, value, set, options }: Binding & { options: Option[] }) {
  const text = textOf(value);
  const isKnown = options.some((option) => (typeof option === "string" ? option : option.value) === text);
  return (
    <Field label={label} hint={hint}>
      <Select value={text} options={isKnown ? options : [text, ...options]} onChange={set} />
    </Field>
  );
}

export function SetField({ value, set, ...rest }: Binding & { options: string[] }) {
  return <Checklist chosen={listOf(value)} onChange={set} {...rest} />;
}

/** What was typed as the value that it spells: 3, true, a list, or else text. */
export function valueOf(text: string, type?: unknown): unknown {
  try {
    const value: unknown = type === "string" ? text : JSON.parse(text);
    return Number.isInteger(value) && !Number.isSafeInteger(value) ? text : value;
  } catch {
    return text;
  }
}

interface PairsProps extends Binding {
  /** The value of a new row. */
  initial: unknown;
  Value: (props: { name: string; value: unknown; set: (value: unknown) => void }) => ReactNode;
}

/** Names that the user makes up, each with a value. */
export function PairsField({ label, hint, value, set, initial, Value }: PairsProps) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const fields = fieldsOf(value);
  const pairs = Object.entries(fields);
  const replace = (at: number, ...others: [string, unknown][]) =>
    set(Object.fromEntries(pairs.toSpliced(at, 1, ...others)));
  return (
    <fieldset className="field">
      <legend className="field-label">{label}</legend>
      {pairs.map(([name, each], at) => (
        <div key={at} className="flow-pair">
          <Named
            className="mono"
            aria-label={w.name}
            value={name}
            onChange={(next) => next in fields || replace(at, [next, each])}
          />
          <Value name={name} value={each} set={(next) => replace(at, [name, next])} />
          <IconButton icon={X} label={common.remove(name)} onClick={() => replace(at)} />
        </div>
      ))}
      <Button icon={Plus} onClick={() => set({ ...fields, [unusedKey(fields)]: initial })}>
        {w.addField}
      </Button>
      {hint && <span className="small faint">{hint}</span>}
    </fieldset>
  );
}

function unusedKey(fields: Fields, number = 1): string {
  return `field_${number}` in fields ? unusedKey(fields, number + 1) : `field_${number}`;
}
