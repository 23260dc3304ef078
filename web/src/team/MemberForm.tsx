// Adds, changes or removes one member of a team file. The rest of the file stays as it was written.
import { useState } from "react";
import { useWords } from "../core";
import {
  Button,
  Checkbox,
  Checklist,
  commonWords,
  Dialog,
  Field,
  Input,
  Notice,
  TextArea,
  useAction,
} from "../ui";
import { changeFile } from "./file";
import { fieldNames, proseFields, rightsFields, type FieldName, type Fields, type TeamFile } from "./types";
import { words } from "./words";

interface PartProps {
  fields: Fields;
  set: (name: FieldName, value: string) => void;
}

const isYes = (text = "") => /^(y|yes|true|是)$/i.test(text);

function Text({
  name,
  fields,
  set,
  Control = Input,
}: PartProps & { name: FieldName; Control?: typeof Input | typeof TextArea }) {
  const w = useWords(words);
  const hints: Partial<Record<FieldName, string>> = w.hints;
  return (
    <Field label={w.fields[name]} hint={hints[name]}>
      <Control value={fields[name] ?? ""} onChange={(value: string) => set(name, value)} />
    </Field>
  );
}

function Details(props: PartProps) {
  return (
    <>
      <div className="team-fields">
        {proseFields.map((name) => (
          <Text key={name} name={name} Control={TextArea} {...props} />
        ))}
      </div>
      <details>
        <summary className="muted">{useWords(words).rights}</summary>
        <div className="team-fields">
          {rightsFields.map((name) => (
            <Text key={name} name={name} {...props} />
          ))}
        </div>
      </details>
    </>
  );
}

function Remove({ file, name, onDone }: { file: TeamFile; name: string; onDone: () => void }) {
  const w = useWords(words);
  const [isSure, setSure] = useState(false);
  const remove = useAction(() => changeFile(file, { replaces: name }).then(onDone), { quiet: true });
  return (
    <>
      {remove.error && <Notice tone="danger">{remove.error}</Notice>}
      <Button variant="danger" busy={remove.busy} onClick={() => (isSure ? remove.run() : setSure(true))}>
        {isSure ? w.confirmRemove : w.removeMember}
      </Button>
    </>
  );
}

/** A new member reports to the first one. A file with mistakes has only its own words to go by. */
function superiorsOf(file: TeamFile, old?: Fields) {
  const names = (file.outline?.members ?? []).map(({ name }) => name);
  if (!old) return file.members?.filter(({ lead }) => lead).map(({ name }) => name) ?? names.slice(0, 1);
  const ids = file.members?.find(({ name }) => name === old.name)?.superiors;
  const written = (old.superiors ?? "").split(/\s*[,，、;；\n]\s*/);
  return (
    ids?.flatMap((id) => file.members?.find((member) => member.id === id)?.name ?? []) ??
    written.filter((name) => names.includes(name))
  );
}

/** `name` is absent for a new member. */
export function MemberForm({ file, name, onClose }: { file: TeamFile; name?: string; onClose: () => void }) {
  const w = useWords(words);
  const { save } = useWords(commonWords);
  const [opened] = useState(file);
  const members = opened.outline?.members ?? [];
  const old = members.find((member) => member.name === name);
  const others = members.filter((member) => member !== old).map((member) => member.name);
  const [fields, setFields] = useState<Fields>(old ?? { name: "" });
  const [superiors, setSuperiors] = useState(() => superiorsOf(opened, old));
  const part = { fields, set: (key: FieldName, value: string) => setFields({ ...fields, [key]: value }) };
  const run = () => {
    const member = {
      ...Object.fromEntries(fieldNames.map((key) => [key, fields[key]])),
      name: fields.name,
      superiors: superiors.join(", "),
    };
    return changeFile(opened, { member, replaces: name });
  };
  return (
    <Dialog
      wide
      title={name ?? w.addMember}
      onClose={onClose}
      submit={{ label: save, run, disabled: !fields.name.trim() }}
      footer={name && <Remove file={opened} name={name} onDone={onClose} />}
    >
      <div className="team-fields three">
        {(["name", "post", "level"] as const).map((key) => (
          <Text key={key} name={key} {...part} />
        ))}
      </div>
      {others.length > 0 && (
        <Checklist
          label={w.fields.superiors}
          hint={w.hints.superiors}
          options={others}
          chosen={superiors}
          most={2}
          onChange={setSuperiors}
        />
      )}
      <Checkbox
        label={w.fields.human}
        checked={isYes(fields.human)}
        onChange={(checked) => part.set("human", checked ? "yes" : "")}
      />
      {!isYes(fields.human) && <Details {...part} />}
    </Dialog>
  );
}
