// What starts the workflow, and what is said of it as a whole.
import { useWords } from "../core";
import { Checkbox } from "../ui";
import { ChoiceField, ProseField, TextField, type Binding } from "./controls";
import type { Editing } from "./Design";
import { triggerTypeOf, triggerTypes } from "./icons";
import { fieldsOf, put } from "./template";
import { words } from "./words";

/** Each type's own keys, with an example of each. */
const ownKeys = {
  manual: {},
  webhook: { event: "order_created" },
  cron: { cron: "0 9 * * mon-fri", time_zone: "Asia/Shanghai" },
  file: { folder: "incoming", pattern: "*.csv" },
};

export function TriggerForm({ editing: { template, change } }: { editing: Editing }) {
  const w = useWords(words);
  const trigger = fieldsOf(template.trigger);
  const type = triggerTypeOf(trigger.type);
  const ofTemplate = (key: string, label: string): Binding => ({
    label,
    value: template[key],
    set: (value) => change((draft) => put(draft, key, value), key),
  });
  const ofTrigger = (key: string, hint?: string): Binding => ({
    label: w.triggerKeys[key as keyof typeof w.triggerKeys],
    hint,
    value: trigger[key],
    set: (value) =>
      change((draft) => put((draft.trigger = { type, ...fieldsOf(draft.trigger) }), key, value), key),
  });
  const setType = (next: unknown) =>
    change((draft) => {
      const kept = Object.entries(fieldsOf(draft.trigger)).filter(([key]) => !(key in ownKeys[type]));
      draft.trigger = { ...Object.fromEntries(kept), type: next };
    });
  const options = triggerTypes.map((value) => ({ value, label: w.triggers[value] }));
  return (
    <>
      <ChoiceField label={w.trigger} value={type} set={setType} options={options} />
      {Object.entries<string>(ownKeys[type]).map(([key, example]) => (
        <TextField key={key} {...ofTrigger(key)} example={example} />
      ))}
      <TextField {...ofTrigger("key", w.keyHint)} example="trigger.order_id" />
      <h3 className="flow-section">{w.about}</h3>
      <ProseField {...ofTemplate("description", w.description)} />
      <TextField {...ofTemplate("version", w.version)} />
      <Checkbox
        label={w.isPrivate}
        checked={template.private === true}
        onChange={(isOn) => ofTemplate("private", "").set(isOn || undefined)}
      />
    </>
  );
}
