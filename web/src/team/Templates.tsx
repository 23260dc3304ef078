// The teams in teams/ and the shipped ones.
import { api, Link, navigate, query, url, useAccount, useData, useWords } from "../core";
import { Avatar, Badge, Button, Confirm, Loaded, toast } from "../ui";
import { templatePath } from "./file";
import type { Teams } from "./types";
import { words } from "./words";

export function UseTeam({ name, variant }: { name: string; variant?: "primary" }) {
  const w = useWords(words);

  const run = async () => {
    await api.post(url`/api/teams/${name}/use`);
    toast(w.used);
    navigate("/team");
  };
  return (
    <Confirm
      title={w.use}
      submit={{ label: w.use, run }}
      button={(ask) => (
        <Button variant={variant} onClick={ask}>
          {w.use}
        </Button>
      )}
    >
      {w.useHint}
    </Confirm>
  );
}

function Template({ name, title, members }: Teams["teams"][number]) {
  const w = useWords(words);
  const isAdmin = useAccount().kind === "admin";
  const path = query({ path: templatePath(name) });
  return (
    <article className="card stack" aria-label={name}>
      <header className="row">
        <Avatar name={title || name} size={36} />
        <div className="grow">
          <h3 className="truncate">{title || name}</h3>
          <div className="small faint truncate">
            {title === null ? templatePath(name) : `${name} · ${w.members(members)}`}
          </div>
        </div>
        {title === null && <Badge tone="warning">{w.unfinished}</Badge>}
      </header>
      <div className="row wrap">
        {isAdmin && title !== null && <UseTeam name={name} />}
        {isAdmin && (
          <Link className={title === null ? "button" : "button ghost"} to={`/team/new${path}`}>
            {title === null ? w.goOn : w.open}
          </Link>
        )}
        <Link className="button ghost" to={`/team/file${path}`}>
          {w.file}
        </Link>
      </div>
    </article>
  );
}

export function Templates() {
  const source = useData<Teams>("/api/teams", { on: ["team"] });
  return (
    <Loaded from={source}>
      {({ teams }) => (
        <div className="team-cards">
          {teams.map((team) => (
            <Template key={team.name} {...team} />
          ))}
        </div>
      )}
    </Loaded>
  );
}
