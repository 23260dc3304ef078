// Starts an instance: by a form where the trigger's schema is flat, and otherwise by its JSON.
import { useState } from "react";
import { api, textOf, upload, useWords } from "../core";
import {
  Attachments,
  Checkbox,
  Dialog,
  Editor,
  Field,
  FileDrop,
  Input,
  Select,
  Tabs,
  toast,
  useAttachments,
} from "../ui";
import { pathOf } from "./api";
import { valueOf } from "./controls";
import { fieldsOf, isFields, listOf, type Fields } from "./template";
import { words } from "./words";

interface FormProps {
  schema: Fields;
  typed: Record<string, string>;
  setTyped: (typed: Record<string, string>) => void;
}

function InputForm({ schema, typed, setTyped }: FormProps) {
  const types: Record<string, string> = { ...useWords(words).types, "": "" };
  return (
    <div className="flow-inputs">
      {Object.entries(fieldsOf(schema.properties)).map(([name, property]) => {
        const {
          type,
          description,
          enum: choices = type === "boolean" ? [true, false] : undefined,
        } = fieldsOf(property);
        const shared = {
          required: listOf(schema.required).includes(name),
          value: typed[name] ?? "",
          onChange: (text: string) => setTyped({ ...typed, [name]: text }),
        };
        return (
          <Field key={name} label={name} hint={textOf(description)}>
            {choices ? (
              <Select options={["", ...listOf(choices)]} {...shared} />
            ) : (
              <Input placeholder={types[textOf(type)] ?? "JSON"} {...shared} />
            )}
          </Field>
        );
      })}
    </div>
  );
}

function inputOf(typed: Record<string, string>, properties: Fields) {
  const given = Object.entries(typed).filter(([, text]) => text !== "");
  return Object.fromEntries(
    given.map(([name, text]) => [name, valueOf(text, fieldsOf(properties[name]).type)]),
  );
}

export function RunDialog(props: {
  id: string;
  trigger: Fields;
  onStarted: () => void;
  onClose: () => void;
}) {
  const w = useWords(words);
  const schema = fieldsOf(props.trigger.schema);
  const properties = fieldsOf(schema.properties);
  const hasForm = Object.keys(properties).length > 0;
  const [way, setWay] = useState(hasForm ? "form" : "json");
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [json, setJson] = useState("{}");
  const attached = useAttachments();
  const expected = listOf(props.trigger.files).join(", ");
  const [fresh, setFresh] = useState(false);
  const run = async () => {
    const input = way === "form" ? JSON.stringify(inputOf(typed, properties)) : json.trim() || "{}";
    if (!isFields(valueOf(input))) throw new Error(w.notAnObject);
    const uploads = await upload(attached.files);
    // The input goes as text, because a browser would round a long number.
    const body = { input, uploads, fresh };
    const started = await api.post<{ task: string; is_new: boolean }>(pathOf(props.id, "/instances"), body);
    if (!started.is_new) throw new Error(w.alreadyStarted(started.task));
    toast(w.started(started.task));
    props.onStarted();
  };
  return (
    <Dialog
      title={w.runTitle}
      onClose={props.onClose}
      submit={{ label: w.start, run }}
      footer={<Checkbox label={w.fresh} checked={fresh} onChange={setFresh} />}
    >
      {hasForm && (
        <Tabs
          label={w.input}
          value={way}
          onChange={setWay}
          tabs={[
            { id: "form", label: w.form },
            { id: "json", label: "JSON" },
          ]}
        />
      )}
      {!hasForm && <p className="muted">{w.inputHint}</p>}
      {way === "form" ? (
        <InputForm schema={schema} typed={typed} setTyped={setTyped} />
      ) : (
        <Editor label={w.input} value={json} onChange={setJson} minLines={5} />
      )}
      <FileDrop onFiles={attached.add}>{expected ? w.expectedFiles(expected) : undefined}</FileDrop>
      <Attachments {...attached} />
    </Dialog>
  );
}
