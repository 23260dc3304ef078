// The palette, the canvas and the form of whatever is selected.
import { ReactFlowProvider } from "@xyflow/react";
import { Trash2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { arrowKeys, useWords } from "../core";
import { IconButton, Notice } from "../ui";
import type { Review, Stage } from "./api";
import { Canvas, DRAGGED_KIND } from "./Canvas";
import { addStep, linksOf, removeStep, TRIGGER, type Place } from "./graph";
import { looks, triggerLook } from "./icons";
import { Mark } from "./Nodes";
import { StepForm } from "./StepForm";
import { fieldsOf, kindNames, kindOf, type Kind, type Template } from "./template";
import { TriggerForm } from "./TriggerForm";
import type { Draft } from "./useDraft";
import { words } from "./words";

interface DesignProps {
  draft: Draft;
  template: Template;
  review?: Review;
  stages: Stage[];
  canEdit: boolean;
  selected?: number;
  select: (index?: number) => void;
}

export interface Editing extends DesignProps {
  change: Draft["change"];
  add: (kind: Kind, place: Place) => void;
  /** Selects a step, and moves the focus into its form. */
  open: (index: number) => void;
  mistakeOf: (index: number) => string | undefined;
  countOf: (step: string) => number | undefined;
}

/** Pressing a kind puts it in line after the selected step, or else after the last. */
function Palette({ editing: { template, selected, add } }: { editing: Editing }) {
  const w = useWords(words);
  const after = selected ?? template.steps.length - 1;
  const before = linksOf(template.steps).flatMap(({ from, to }) => (from === after ? to : []));
  return (
    <div className="flow-palette" role="group" aria-label={w.addStep} onKeyDown={arrowKeys("button")}>
      <h2 className="small faint wide-only">{w.addStep}</h2>
      {kindNames.map((kind) => (
        <button
          key={kind}
          type="button"
          className="row"
          title={w.kindHints[kind]}
          draggable
          onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_KIND, kind)}
          onClick={() => add(kind, { after, before })}
        >
          <Mark {...looks[kind]} />
          {w.kinds[kind]}
        </button>
      ))}
      <p className="small faint wide-only">{w.paletteHint}</p>
    </div>
  );
}

function Inspector({ editing, index, takesFocus }: { editing: Editing; index: number; takesFocus: boolean }) {
  const w = useWords(words);
  const { template, change, select, canEdit } = editing;
  const step = template.steps[index];
  const mistake = editing.mistakeOf(index);
  const form = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (takesFocus) form.current?.querySelector<HTMLElement>("input, select")?.focus();
  }, [takesFocus]);
  const close = () => {
    document.querySelector<HTMLElement>(`.flow-canvas .react-flow__node[data-id="${index}"]`)?.focus();
    select(undefined);
  };
  const remove = () => {
    change((draft) => removeStep(draft, index));
    select(undefined);
  };
  const title = step ? w.kinds[kindOf(step)] : w.settings;
  return (
    <aside
      className="flow-inspector nokey"
      aria-label={title}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <header className="row">
        <Mark {...(step ? looks[kindOf(step)] : triggerLook(fieldsOf(template.trigger).type))} />
        <h2 className="grow">{title}</h2>
        {step && canEdit && <IconButton icon={Trash2} label={w.removeStep} onClick={remove} />}
        <IconButton icon={X} label={w.closeForm} onClick={close} />
      </header>
      <fieldset ref={form} className="stack" disabled={!canEdit}>
        {step ? <StepForm editing={editing} index={index} step={step} /> : <TriggerForm editing={editing} />}
      </fieldset>
      {mistake && <Notice tone="danger">{mistake}</Notice>}
    </aside>
  );
}

export function Design(props: DesignProps) {
  const { draft, template, review, stages, canEdit } = props;
  const [opened, setOpened] = useState<number>();
  const selected =
    props.selected !== undefined && props.selected < template.steps.length ? props.selected : undefined;
  const placed = (review?.mistakes ?? []).map(({ line, text }) => ({
    index: line ? draft.stepAt(line) : TRIGGER,
    text,
  }));
  const editing: Editing = {
    ...props,
    selected,
    select: (index) => {
      setOpened(undefined);
      props.select(index);
    },
    change: draft.change,
    add: (kind, place) => {
      draft.change((each) => addStep(each, kind, place));
      editing.open(place.after + 1);
    },
    open: (index) => {
      setOpened(index);
      props.select(index);
    },
    mistakeOf: (index) =>
      placed.flatMap((each) => (each.index === index ? each.text : [])).join("\n") || undefined,
    countOf: (step) => stages.find((stage) => stage.is_open && stage.name === step)?.count,
  };
  return (
    <div className="flow-design">
      {canEdit && <Palette editing={editing} />}
      <ReactFlowProvider>
        <Canvas editing={editing} />
      </ReactFlowProvider>
      {selected !== undefined && (
        <Inspector
          key={`${selected}/${template.steps.length}`}
          editing={editing}
          index={selected}
          takesFocus={selected === opened}
        />
      )}
    </div>
  );
}
