import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { stringify } from "yaml";
import { api, url, useWords } from "../core";
import {
  Button,
  commonWords,
  Dialog,
  Editor,
  Field,
  IconButton,
  Input,
  Notice,
  Select,
  Tabs,
  TextArea,
  useRoles,
} from "../ui";
import { lists, stepsOf, tidied, type Plan, type PlannedStep } from "./plan";
import { words } from "./words";

interface StepProps {
  step: PlannedStep;
  roles: string[];
  onChange: (step: PlannedStep) => void;
  onRemove: () => void;
}

function StepFields({ step, roles, onChange, onRemove }: StepProps) {
  const w = useWords(words);
  const { titleOf } = useRoles();
  return (
    <fieldset className="plan-fields card stack" aria-label={step.id}>
      <div className="plan-naming">
        <Field label={w.name}>
          <Input value={step.id} onChange={(id) => onChange({ ...step, id })} required />
        </Field>
        <Field label={w.role}>
          <Select
            options={[...new Set([...roles, step.role])].map((value) => ({ value, label: titleOf(value) }))}
            value={step.role}
            onChange={(role) => onChange({ ...step, role })}
          />
        </Field>
        <IconButton icon={Trash2} label={w.removeStep(step.id)} onClick={onRemove} />
      </div>
      <Field label={w.brief}>
        <TextArea value={step.brief} onChange={(brief) => onChange({ ...step, brief })} required />
      </Field>
      <div className="plan-lists">
        {lists.map((name) => (
          <Field key={name} label={w[name]}>
            <TextArea
              rows={2}
              wrap="off"
              placeholder={w.onePerLine}
              value={step[name]?.join("\n") ?? ""}
              onChange={(text) => onChange({ ...step, [name]: text.split("\n") })}
            />
          </Field>
        ))}
      </div>
    </fieldset>
  );
}

function StepList({
  steps,
  roles,
  onChange,
}: {
  steps: PlannedStep[];
  roles: string[];
  onChange: (steps: PlannedStep[]) => void;
}) {
  const w = useWords(words);
  /** What came after the old step comes after what stands in its place. */
  const replace = (old: PlannedStep, by?: PlannedStep) => {
    const relinked = (step: PlannedStep) => ({
      ...step,
      after: step.after?.flatMap((id) => (id !== old.id ? id : (by?.id ?? old.after ?? []))),
    });
    onChange(steps.flatMap((step) => (step === old ? (by ?? []) : relinked(step))));
  };
  const last = steps.at(-1);
  const added = {
    id: `step-${steps.length + 1}`,
    role: last?.role ?? "executor",
    brief: "",
    after: last && [last.id],
  };
  return (
    <>
      {steps.map((step, at) => (
        <StepFields
          key={at}
          step={step}
          roles={roles}
          onChange={(by) => replace(step, by)}
          onRemove={() => replace(step)}
        />
      ))}
      <div>
        <Button icon={Plus} onClick={() => onChange([...steps, added])}>
          {w.addStep}
        </Button>
      </div>
    </>
  );
}

export function PlanEditor({ task, plan, onClose }: { task: string; plan: Plan; onClose: () => void }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [text, setText] = useState(plan.text);
  const [steps, setSteps] = useState(() => stepsOf(plan.text));
  const [view, setView] = useState<"form" | "text">(steps ? "form" : "text");
  const editSteps = (edited: PlannedStep[]) => {
    setSteps(edited);
    setText(
      stringify(edited.map(tidied), {
        lineWidth: 0,
        defaultStringType: "QUOTE_DOUBLE",
        defaultKeyType: "PLAIN",
        doubleQuotedAsJSON: true,
      }),
    );
  };
  const editText = (edited: string) => {
    setText(edited);
    setSteps(stepsOf(edited));
  };
  return (
    <Dialog
      title={w.editPlan}
      wide
      onClose={onClose}
      submit={{ label: common.save, run: () => api.put(url`/api/tasks/${task}/plan`, { text }) }}
    >
      <Tabs
        label={w.planView}
        tabs={[
          { id: "form", label: w.form },
          { id: "text", label: w.text },
        ]}
        value={view}
        onChange={setView}
      />
      {view === "text" && <Editor label={w.text} value={text} onChange={editText} />}
      {view === "form" &&
        (steps ? (
          <StepList steps={steps} roles={plan.roles} onChange={editSteps} />
        ) : (
          <Notice tone="warning">{w.notSteps}</Notice>
        ))}
    </Dialog>
  );
}
