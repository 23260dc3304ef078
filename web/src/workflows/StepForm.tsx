// The keys of a step that most templates use. The others stay as they are, and are edited as YAML.
import { textOf, useWords } from "../core";
import { Field, Select } from "../ui";
import {
  ChoiceField,
  ListField,
  Named,
  PairsField,
  ProseField,
  SetField,
  TextField,
  Typed,
  valueOf,
  type Binding,
} from "./controls";
import type { Editing } from "./Design";
import { followersOf, renameStep, requirements } from "./graph";
import { fieldsOf, kindOf, kinds, listOf, nameOf, put, type Step } from "./template";
import { words } from "./words";

interface FormProps {
  editing: Editing;
  index: number;
  step: Step;
}

const SHOWN =
  "step agent requires when for_each tool args brief uses output check set ask notify team inputs outputs on_fail".split(
    " ",
  );

/** The keys that give a step its kind stay even while they are empty. */
function binder({ editing, index, step }: FormProps) {
  return (key: string, label: string, hint?: string): Binding => ({
    label,
    hint,
    value: step[key],
    set: (value) =>
      editing.change(({ steps }) => {
        const own = fieldsOf(steps[index]);
        if (key in kinds[kindOf(step)] || key === "requires") own[key] = value;
        else put(own, key, value);
      }, `${index}.${key}`),
  });
}

interface ValueProps {
  name: string;
  value: unknown;
  set: (value: unknown) => void;
}

function PlainValue({ name, value, set }: ValueProps) {
  return (
    <Typed className="mono" aria-label={name} value={textOf(value)} onChange={(text) => set(valueOf(text))} />
  );
}

function OutputValue({ name, value, set }: ValueProps) {
  const w = useWords(words);
  const schema = fieldsOf(value);
  const type = "enum" in schema ? "enum" : textOf(schema.type);
  const known = Object.entries(w.types).map(([each, label]) => ({ value: each, label }));
  const others = Object.fromEntries(
    Object.entries(schema).filter(([key]) => key !== "enum" && key !== "type"),
  );
  return (
    <div className="stack">
      <Select
        aria-label={name}
        value={type}
        options={type in w.types ? known : [type, ...known]}
        onChange={(next) => set({ ...others, ...(next === "enum" ? { enum: [] } : { type: next }) })}
      />
      {type === "enum" && (
        <ListField
          label={w.choices}
          value={schema.enum}
          set={(choices) => set({ ...schema, enum: choices })}
        />
      )}
    </div>
  );
}

function ToolFields(props: FormProps) {
  const w = useWords(words);
  const bind = binder(props);
  const tools = props.editing.review?.tools ?? [];
  const tool = tools.find(({ name }) => name === props.step.tool);
  const properties = fieldsOf(fieldsOf(tool?.schema).properties);
  const args = bind("args", w.args, w.argsHint);
  const given = fieldsOf(args.value);
  const setArgument = (name: string, text: string) => {
    const next = { ...given, [name]: valueOf(text, fieldsOf(properties[name]).type) };
    if (text === "") delete next[name];
    args.set(next);
  };
  const hint = tool?.level === "approval" ? `${tool.description} ${w.needsApproval}` : tool?.description;
  return (
    <>
      <ChoiceField {...bind("tool", w.tool, hint)} options={tools.map(({ name }) => name)} />
      {Object.keys(properties).length === 0 ? (
        <PairsField {...args} initial="" Value={PlainValue} />
      ) : (
        <fieldset className="field">
          <legend className="field-label">{w.args}</legend>
          {Object.keys({ ...properties, ...given }).map((name) => (
            <label key={name}>
              <span className="mono truncate">{name}</span>
              <Typed
                className="mono"
                placeholder={w.automatic}
                value={textOf(given[name])}
                onChange={(text) => setArgument(name, text)}
              />
            </label>
          ))}
          <span className="small faint">{w.argsHint}</span>
        </fieldset>
      )}
    </>
  );
}

function OwnFields(props: FormProps) {
  const w = useWords(words);
  const bind = binder(props);
  const { agents = [], rules = [] } = props.editing.review ?? {};
  const kind = kindOf(props.step);
  const hasAgent = ["tool", "think", "write", "team"].includes(kind) || "agent" in props.step;
  return (
    <>
      {kind === "tool" && <ToolFields {...props} />}
      {(kind === "ask" || kind === "notify") && <ProseField {...bind(kind, w[kind], w.fillingHint)} />}
      {kind === "set" && (
        <PairsField {...bind("set", w.values, w.fillingHint)} initial="" Value={PlainValue} />
      )}
      {hasAgent && (
        <ChoiceField {...bind("agent", w.agent)} options={[{ value: "", label: w.anyAgent }, ...agents]} />
      )}
      {hasAgent && kind !== "check" && (
        <ProseField {...bind("brief", w.brief, kind === "tool" ? w.toolBriefHint : w.fillingHint)} />
      )}
      {kind === "think" && (
        <PairsField
          {...bind("output", w.output, w.outputHint)}
          initial={{ type: "string" }}
          Value={OutputValue}
        />
      )}
      {kind === "write" && <ListField {...bind("inputs", w.inputs)} />}
      {kind === "write" && <ListField {...bind("outputs", w.outputs)} />}
      {kind === "team" && <SetField {...bind("team", w.members)} options={agents} />}
      {(kind === "check" || rules.length + listOf(props.step.check).length > 0) && (
        <SetField {...bind("check", w.rules, rules.length ? undefined : w.noRules)} options={rules} />
      )}
    </>
  );
}

export function StepForm(props: FormProps) {
  const w = useWords(words);
  const { editing, index, step } = props;
  const { steps } = editing.template;
  const bind = binder(props);
  const followers = followersOf(steps, index);
  const leaders = steps.filter((_, at) => !followers.has(at)).map(nameOf);
  const hidden = Object.keys(step).filter((key) => !SHOWN.includes(key));
  const rename = (name: string) => {
    if (!steps.map(nameOf).includes(name)) editing.change((draft) => renameStep(draft, index, name));
  };
  return (
    <>
      <Field label={w.name}>
        <Named
          className="mono"
          value={nameOf(step)}
          onChange={(name) => rename(name.replace(/[^\p{L}\p{N}_]+/gu, "_"))}
        />
      </Field>
      <OwnFields {...props} />
      <h3 className="flow-section">{w.order}</h3>
      {leaders.length > 0 && (
        <SetField {...bind("requires", w.requires)} value={requirements(steps)[index]} options={leaders} />
      )}
      <TextField {...bind("when", w.when)} example="trigger.amount > 100" />
      <TextField {...bind("for_each", w.forEach)} example="trigger.items" />
      {("brief" in step || "uses" in step) && <ListField {...bind("uses", w.uses, w.usesHint)} />}
      <ChoiceField
        {...bind("on_fail", w.onFail)}
        value={step.on_fail ?? "notify_human"}
        options={Object.entries(w.failures).map(([value, label]) => ({ value, label }))}
      />
      {hidden.length > 0 && <p className="small faint">{w.alsoInYaml(hidden.join(", "))}</p>}
    </>
  );
}
