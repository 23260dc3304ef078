// What a person can do to the task as it stands.
import { Ban, MessageSquarePlus, Play, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { Task } from "../board/types";
import { api, url, useWords } from "../core";
import { Button, Checkbox, Confirm, Dialog, Field, TextArea, useAction } from "../ui";
import { words } from "./words";

const steer = (task: Task, action: string, body?: object) =>
  api.post(url`/api/tasks/${task.task}/${action}`, body);

function Revision({ task, onClose }: { task: Task; onClose: () => void }) {
  const w = useWords(words);
  const [text, setText] = useState("");
  const [plan, setPlan] = useState(false);
  return (
    <Dialog
      title={w.reviseTitle}
      onClose={onClose}
      submit={{ label: w.revise, disabled: !text.trim(), run: () => steer(task, "revise", { text, plan }) }}
    >
      <Field label={w.reviseLabel} hint={w.reviseHint}>
        <TextArea rows={4} value={text} onChange={setText} />
      </Field>
      <Checkbox label={w.showPlan} checked={plan} onChange={setPlan} />
    </Dialog>
  );
}

export function Actions({ task }: { task: Task }) {
  const w = useWords(words);
  const [isRevising, setRevising] = useState(false);
  const go = useAction((action: string) => steer(task, action, {}));
  const is = (...statuses: Task["status"][]) => statuses.includes(task.status);

  if (!task.may_change || task.way === "conversation") return null;
  return (
    <>
      {is("running", "waiting", "paused", "idle") && (
        <Confirm
          title={w.cancelQuestion(task.task)}
          submit={{ label: w.stop, danger: true, run: () => steer(task, "cancel") }}
          button={(ask) => (
            <Button icon={Ban} aria-label={w.cancelTask} onClick={ask}>
              <span className="wide-only">{w.cancelTask}</span>
            </Button>
          )}
        >
          {w.cancelHint}
        </Confirm>
      )}
      {!task.way && !is("new") && (
        <Button icon={MessageSquarePlus} onClick={() => setRevising(true)}>
          {w.revise}
        </Button>
      )}
      {is("new", "paused") && (
        <Button variant="primary" icon={Play} busy={go.busy} onClick={() => go.run("run")}>
          {is("new") ? w.start : w.resume}
        </Button>
      )}
      {is("failed", "cancelled") && (
        <Button variant="primary" icon={RotateCcw} busy={go.busy} onClick={() => go.run("retry")}>
          {w.retry}
        </Button>
      )}
      {isRevising && <Revision task={task} onClose={() => setRevising(false)} />}
    </>
  );
}
