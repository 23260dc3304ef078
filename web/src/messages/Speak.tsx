// Writing as any member to any other.
import { ArrowRight } from "lucide-react";
import { api, useWords } from "../core";
import { Composer, Select } from "../ui";
import { choosableKinds, type Project } from "./types";
import { nameIn, words } from "./words";

/** What is absent, or no longer a member, is the person writing to the lead. */
export interface Envelope {
  from?: string;
  to?: string;
  kind?: string;
}

export function Speak({
  project,
  envelope,
  onChange,
}: {
  project: Project;
  envelope: Envelope;
  onChange: (envelope: Envelope) => void;
}) {
  const w = useWords(words);
  const members = project.members.map(({ id, name }) => ({ value: id, label: nameIn(w, name) }));
  const among = (some: typeof members, ...ids: (string | undefined)[]) =>
    ids.flatMap((id) => some.filter(({ value }) => value === id))[0];
  const from = among(members, envelope.from, project.person);
  const others = members.filter((member) => member !== from);
  const to = among(others, envelope.to, project.lead, project.person);
  if (!from || !to) return null;
  const send = async (content: string) => {
    await api.post("/api/send-message", {
      task: project.task,
      sender: from.value,
      recipient: to.value,
      kind: envelope.kind || undefined,
      content,
    });
    onChange({ ...envelope, kind: "" });
  };
  const kinds = choosableKinds.map((value) => ({ value, label: w.kinds[value] }));
  return (
    <Composer
      draft={project.task}
      placeholder={w.write(to.label, from.value === project.person ? undefined : from.label)}
      onSend={send}
    >
      <div className="mail-envelope row">
        <Select
          aria-label={w.from}
          value={from.value}
          options={members}
          onChange={(id) => onChange({ ...envelope, from: id })}
        />
        <ArrowRight className="faint" />
        <Select
          aria-label={w.to}
          value={to.value}
          options={others}
          onChange={(id) => onChange({ ...envelope, to: id })}
        />
        <Select
          aria-label={w.kind}
          value={envelope.kind ?? ""}
          options={[{ value: "", label: w.byContext }, ...kinds]}
          onChange={(kind) => onChange({ ...envelope, kind })}
        />
      </div>
    </Composer>
  );
}
