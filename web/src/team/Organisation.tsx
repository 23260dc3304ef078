import { Pencil, UserPlus } from "lucide-react";
import { useState } from "react";
import { Link, useAccount, useWords } from "../core";
import { Button, commonWords, Dialog, IconButton, Loaded, Markdown, Notice, TextArea, useRoles } from "../ui";
import { Chart } from "./Chart";
import { Remarks } from "./FileEditor";
import { changeFile, OWN_FILE, useTeamFile } from "./file";
import { MemberForm } from "./MemberForm";
import type { Team, TeamFile } from "./types";
import { words } from "./words";

function Section({ file, part }: { file: TeamFile; part: "charter" | "rules" }) {
  const w = useWords(words);
  const common = useWords(commonWords);
  const [draft, setDraft] = useState<{ of: TeamFile; text: string }>();
  const text = file.outline?.[part] ?? "";
  return (
    <section className="card stack">
      <header className="row">
        <h2 className="grow">{w[part]}</h2>
        {useAccount().kind === "admin" && (
          <IconButton
            icon={Pencil}
            label={`${common.edit}: ${w[part]}`}
            onClick={() => setDraft({ of: file, text })}
          />
        )}
      </header>
      {text ? <Markdown text={text} /> : <p className="faint">{w.empty}</p>}
      {draft && (
        <Dialog
          wide
          title={w[part]}
          onClose={() => setDraft(undefined)}
          submit={{ label: common.save, run: () => changeFile(draft.of, { [part]: draft.text }) }}
        >
          <TextArea
            aria-label={w[part]}
            rows={14}
            value={draft.text}
            onChange={(next) => setDraft({ ...draft, text: next })}
          />
        </Dialog>
      )}
    </section>
  );
}

function Own({ team, file }: { team: Team; file: TeamFile }) {
  const w = useWords(words);
  const isAdmin = useAccount().kind === "admin";
  const [editing, edit] = useState<{ name?: string }>();
  return (
    <>
      <header className="row">
        <h2 className="team-title grow truncate">{file.outline?.name}</h2>
        {isAdmin && (
          <Button icon={UserPlus} onClick={() => edit({})}>
            {w.addMember}
          </Button>
        )}
      </header>
      <Chart members={team.members} onChoose={isAdmin ? edit : undefined} />
      <Remarks file={file} />
      <div className="team-sections">
        <Section file={file} part="charter" />
        <Section file={file} part="rules" />
      </div>
      {editing && <MemberForm file={file} name={editing.name} onClose={() => edit(undefined)} />}
    </>
  );
}

/** The default role plans each task, and gives its steps to the others. */
function BuiltIn({ team }: { team: Team }) {
  const w = useWords(words);

  const { titleOf, aboutOf } = useRoles();
  const members = team.roles
    .filter(({ name }) => name !== "lead")
    .map(({ name }) => {
      const lead = name === team.default_role;
      return {
        id: name,
        name: titleOf(name),
        post: aboutOf(name),
        level: 0,
        human: false,
        lead,
        superiors: lead ? [] : [team.default_role],
      };
    });
  return (
    <>
      <Notice
        tone="accent"
        action={
          <Link className="number" to="/team/teams">
            {w.chooseTeam}
          </Link>
        }
      >
        {w.builtInHint}
      </Notice>
      <Chart members={members} />
    </>
  );
}

export function Organisation({ team }: { team: Team }) {
  const source = useTeamFile(OWN_FILE);
  if (team.members.length === 0) return <BuiltIn team={team} />;
  return <Loaded from={source}>{(file) => <Own team={team} file={file} />}</Loaded>;
}
