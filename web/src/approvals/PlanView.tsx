// The plan as its file stands, which is what an approval runs.
import { Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { url, useAccount, useData, useWords } from "../core";
import { Button, Loaded, Role } from "../ui";
import { lists, stepsOf, type Plan, type PlannedStep } from "./plan";
import { PlanEditor } from "./PlanEditor";
import { words } from "./words";

function Planned({ step, estimate }: { step: PlannedStep; estimate?: string }) {
  const w = useWords(words);
  return (
    <li>
      <div className="row">
        <strong className="truncate">{step.id}</strong>
        <Role name={step.role} />
      </div>
      <p className="plain-text">{step.brief}</p>
      <div className="plan-links row wrap small faint">
        {lists.map(
          (name) =>
            !!step[name]?.length && (
              <span key={name}>
                {w[name]} <span className="muted">{step[name].join(", ")}</span>
              </span>
            ),
        )}
        {estimate && <span>{estimate}</span>}
      </div>
    </li>
  );
}

interface PlanProps {
  task: string;
  estimates?: Record<string, string>;
  /** They come with the plan, so that nobody answers before seeing it. */
  children?: ReactNode;
}

export function PlanView({ task, estimates, children }: PlanProps) {
  const w = useWords(words);
  const plan = useData<Plan>(url`/api/tasks/${task}/plan`);
  const [isEditing, setEditing] = useState(false);
  const mayEdit = useAccount().kind === "admin";
  const close = () => {
    setEditing(false);
    plan.refresh();
  };
  const show = (data: Plan) => {
    const steps = stepsOf(data.text)?.map((step, at) => (
      <Planned key={at} step={step} estimate={estimates?.[step.id]} />
    ));
    return (
      <>
        {steps ? <ol className="plan">{steps}</ol> : <pre className="code">{data.text}</pre>}
        {mayEdit && (
          <div>
            <Button icon={Pencil} onClick={() => setEditing(true)}>
              {w.editPlan}
            </Button>
          </div>
        )}
        {children}
        {isEditing && <PlanEditor task={task} plan={data} onClose={close} />}
      </>
    );
  };
  return <Loaded from={plan}>{show}</Loaded>;
}
