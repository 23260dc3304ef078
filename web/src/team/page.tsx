import { Sparkles, Users } from "lucide-react";
import type { ComponentType } from "react";
import { Link, navigate, useAccount, useData, useWords, type Page } from "../core";
import { Frame, Loaded, Tabs } from "../ui";
import { Assistant } from "./Assistant";
import { FileEditor } from "./FileEditor";
import { Members } from "./Members";
import { Organisation } from "./Organisation";
import { SkillList } from "./Skills";
import { Templates } from "./Templates";
import type { Team } from "./types";
import { words } from "./words";
import "./team.css";

const views: { id: keyof typeof words.en.tabs; Shown: ComponentType<{ team: Team }> }[] = [
  { id: "", Shown: Organisation },
  { id: "members", Shown: Members },
  { id: "skills", Shown: SkillList },
  { id: "teams", Shown: Templates },
  { id: "file", Shown: FileEditor },
];

function View({ parts: [tab = ""] }: { parts: string[] }) {
  const w = useWords(words);
  const isAdmin = useAccount().kind === "admin";
  const source = useData<Team>("/api/team", { on: ["config", "team"] });
  if (tab === "new" && isAdmin) return <Assistant />;
  const { id = "", Shown = Organisation } = views.find((view) => view.id === tab) ?? {};
  const tabs = views.map((view) => ({ id: view.id, label: w.tabs[view.id] }));
  return (
    <Frame
      title={w.team}
      actions={
        isAdmin && (
          <Link className="button primary" to="/team/new">
            <Sparkles />
            {w.newTeam}
          </Link>
        )
      }
      tools={<Tabs label={w.views} tabs={tabs} value={id} onChange={(next) => navigate(`/team/${next}`)} />}
    >
      <Loaded from={source}>{(team) => <Shown team={team} />}</Loaded>
    </Frame>
  );
}

export const teamPage: Page = {
  path: "/team",
  title: { en: words.en.team, zh: words.zh.team },
  icon: Users,
  order: 100,
  kinds: ["admin", "viewer"],
  View,
};
