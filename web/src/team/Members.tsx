// Every role with what it may do, the team's own members first.
import { MessageCircle, Pencil } from "lucide-react";
import { useState } from "react";
import { query, useAccount, useWords } from "../core";
import { Avatar, Badge, commonWords, IconButton, IconLink, useRoles } from "../ui";
import { OWN_FILE, useTeamFile } from "./file";
import { MemberForm } from "./MemberForm";
import { SkillSwitch, useSkills } from "./Skills";
import type { Member, Role, Skills, Team } from "./types";
import { words } from "./words";

function Rights({ role, skills }: { role: Role; skills?: Skills }) {
  const w = useWords(words);
  const workers = Object.keys(role.workers).map(useRoles().titleOf).join(", ");
  return (
    <dl className="team-facts">
      <dt>{w.fields.model}</dt>
      <dd>{role.model}</dd>
      {workers && (
        <>
          <dt>{w.delegates}</dt>
          <dd>{workers}</dd>
        </>
      )}
      {role.folder && (
        <>
          <dt>{w.folder}</dt>
          <dd className="mono">{role.folder}</dd>
        </>
      )}
      <dt>{w.fields.tools}</dt>
      <dd>
        <details>
          <summary>{w.tools(role.tools.length)}</summary>
          <div className="team-tools">
            {role.tools.map((tool) => (
              <code key={tool} title={role.reasons[tool]}>
                {tool}
              </code>
            ))}
          </div>
        </details>
      </dd>
      {skills && skills.skills.length > 0 && skills.roles.includes(role.name) && (
        <>
          <dt>{w.fields.skills}</dt>
          <dd className="team-chips">
            {skills.skills.map((skill) => (
              <SkillSwitch key={skill.name} skill={skill} role={role.name} label={skill.name} />
            ))}
          </dd>
        </>
      )}
    </dl>
  );
}

interface CardProps {
  member?: Member;
  role?: Role;
  duties?: string;
  skills?: Skills;
  onEdit?: () => void;
}

function Card({ member, role, duties, skills, onEdit }: CardProps) {
  const w = useWords(words);
  const common = useWords(commonWords);

  const isAdmin = useAccount().kind === "admin";
  const { titleOf, aboutOf } = useRoles();
  const name = member?.name ?? titleOf(role?.name ?? "");
  return (
    <article className="card stack" aria-label={name}>
      <header className="row">
        <Avatar name={name} size={36} />
        <div className="grow">
          <h3 className="row">
            <span className="truncate">{name}</span>
            {member?.lead && <Badge tone="accent">{w.lead}</Badge>}
            {member?.human && <Badge>{w.human}</Badge>}
          </h3>
          <div className="small faint truncate">{member?.post ?? aboutOf(role?.name ?? "")}</div>
        </div>
        {isAdmin && role && (
          <IconLink icon={MessageCircle} label={w.chat} to={`/chat${query({ role: role.name })}`} />
        )}
        {isAdmin && onEdit && <IconButton icon={Pencil} label={common.edit} onClick={onEdit} />}
      </header>
      {duties && <p className="team-duties muted">{duties.replace(/^\s*[-*] /gm, "")}</p>}
      {role && <Rights role={role} skills={skills} />}
    </article>
  );
}

export function Members({ team }: { team: Team }) {
  const w = useWords(words);
  const file = useTeamFile(OWN_FILE).data;
  const skills = useSkills().data;
  const [editing, edit] = useState<string>();
  const others = team.roles.filter((role) => !team.members.some(({ id }) => id === role.name));
  return (
    <>
      {team.members.length > 0 && (
        <>
          <div className="team-cards">
            {team.members.map((member) => (
              <Card
                key={member.id}
                member={member}
                role={team.roles.find(({ name }) => name === member.id)}
                skills={skills}
                duties={file?.outline?.members.find(({ name }) => name === member.name)?.duties}
                onEdit={() => edit(member.name)}
              />
            ))}
          </div>
          <h2>{w.otherRoles}</h2>
        </>
      )}
      <div className="team-cards">
        {others.map((role) => (
          <Card key={role.name} role={role} skills={skills} />
        ))}
      </div>
      {editing && file && <MemberForm file={file} name={editing} onClose={() => edit(undefined)} />}
    </>
  );
}
