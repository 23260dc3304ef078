import { Plus } from "lucide-react";
import { useState } from "react";
import { api, navigate, upload, url, useAccount, useData, useWords } from "../core";
import type { Teams } from "../team/types";
import {
  Attachments,
  Button,
  Checkbox,
  Dialog,
  Field,
  FileDrop,
  IconButton,
  Select,
  TextArea,
  useAttachments,
} from "../ui";
import { words } from "./words";

function ProjectDialog({ onClose }: { onClose: () => void }) {
  const w = useWords(words);
  const { data } = useData<Teams>("/api/teams");
  const [goal, setGoal] = useState("");
  const [chosen, choose] = useState<string>();
  const [isPrivate, setPrivate] = useState(false);
  const attached = useAttachments();
  const teams = [
    ...(data?.has_own ? [{ value: "", label: w.ownTeam }] : []),
    ...(data?.teams ?? []).flatMap(({ name, title }) =>
      title === null ? [] : { value: name, label: title || name },
    ),
  ];
  const team = chosen ?? teams[0]?.value ?? "";
  const run = async () => {
    const uploads = await upload(attached.files);
    const { task } = await api.post<{ task: string }>("/api/projects", {
      goal,
      team: team || undefined,
      private: isPrivate,
      uploads,
    });
    navigate(url`/messages/${task}`);
  };
  return (
    <Dialog
      title={w.newProject}
      onClose={onClose}
      submit={{ label: w.start, run, disabled: !goal.trim() || !data }}
    >
      <Field label={w.goal}>
        <TextArea rows={4} value={goal} onChange={setGoal} />
      </Field>
      <Field label={w.team}>
        <Select value={team} options={teams} onChange={choose} />
      </Field>
      <FileDrop onFiles={attached.add} />
      <Attachments {...attached} />
      <Checkbox label={w.private} checked={isPrivate} onChange={setPrivate} />
    </Dialog>
  );
}

export function NewProject({ isSmall = false }) {
  const w = useWords(words);
  const [isOpen, setOpen] = useState(false);
  if (useAccount().kind !== "admin") return null;
  const open = () => setOpen(true);
  return (
    <>
      {isSmall ? (
        <IconButton icon={Plus} label={w.newProject} onClick={open} />
      ) : (
        <Button variant="primary" icon={Plus} onClick={open}>
          {w.newProject}
        </Button>
      )}
      {isOpen && <ProjectDialog onClose={() => setOpen(false)} />}
    </>
  );
}
