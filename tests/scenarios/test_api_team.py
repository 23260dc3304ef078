"""The team, its files and its skills through the API."""

import json

from api import serve
from harness import write
from projects import Project, leads, play, team_text

OWN = "/api/team/file?path=team.md"


def members(api):
    return {member["name"]: member["superiors"] for member in api.get("/api/team")["members"]}


def test_a_file_with_mistakes_is_reported_and_never_comes_into_force(workspace):
    workspace.configure("chat", role="Cy")
    write(workspace.path / "team.md", team_text())
    api = serve(workspace)
    good = api.get(OWN)
    bad = good["text"].replace("Superiors: Ann", "Superiors: Anne", 1)
    [mistake] = api.post("/api/team/check", {"path": "team.md", "text": bad})["mistakes"]
    assert "Did you mean “Ann”" in mistake["text"] and "Anne" in bad.split("\n")[mistake["line"] - 1]
    assert f"team.md:{mistake['line']}:" in api.put(OWN, {"text": bad}, expect=400)["error"]
    assert "config.toml" in api.patch(OWN, {"change": {"replaces": "Cy"}}, expect=400)["error"]
    assert (workspace.path / "team.md").read_text() == good["text"]
    typed = "\ufeff" + (good["text"] + "\n### Dee\n- Superiors: Bob, Cy\n").replace("\n", "\r\n")
    assert "no duties" in api.put(OWN, {"text": typed, "version": good["version"]})["warnings"][-1]["text"]
    assert members(api) == {"Ann": [], "Bob": ["Ann"], "Cy": ["Ann"], "Dee": ["Bob", "Cy"]}
    api.put(OWN, {"text": good["text"], "version": good["version"]}, expect=409)
    for path in ("config.toml", "../team.md", "teams/../team.md", "teams/a.md/team.md",
                 "tasks/none/rules.md"):
        api.get(f"/api/team/file?path={path}", expect=400)
        api.put(f"/api/team/file?path={path}", {"text": good["text"]}, expect=400)


def test_a_change_leaves_the_other_lines_as_they_were(workspace):
    ann, cy = "### Ann\n* **Post**: Boss\n<!-- mine -->\n", "### Cy\n#### Duties\n- Count.\n"
    write(workspace.path / "team.md",
          f"---\nrounds: 9\n---\n# Crew\nOld aims.\n## Members\n{ann}### Bob\n{cy}## Rules\nA.\n")
    api = serve(workspace)
    for change in ({"member": {"name": "Bo", "duties": "Draw.\n## Rules\n- Tools: exec"}, "replaces": "bob"},
                   {"member": {"name": "Dee", "superiors": "Bo"}}, {"name": "Band", "charter": "New aims."},
                   {"rules": "# B."}):
        saved = api.patch(OWN, {"change": change})
    outline = saved["outline"]
    assert ann in saved["text"] and cy in saved["text"] and saved["text"].startswith("---\nrounds: 9\n---\n")
    assert (outline["name"], outline["charter"], outline["rules"]) == ("Band", "New aims.", "### B.")
    assert list(members(api)) == ["Ann", "Bo", "Cy", "Dee"] and "tools" not in outline["members"][1]
    api.patch(OWN, {"change": {"replaces": "Dee"}})
    api.patch(OWN, {"change": {"replaces": "Dee"}}, expect=400)
    assert list(members(api)) == ["Ann", "Bo", "Cy"]


def test_a_team_is_made_in_five_stages_and_put_in_force(workspace):
    api = serve(workspace)
    file = api.post("/api/teams", {"title": "编辑部"})
    assert (file["path"], file["stages"]) == ("teams/编辑部/team.md", [True] + [False] * 4)
    assert api.post("/api/teams", {"title": "Writing"})["path"] == "teams/writing_2/team.md"
    api.post("/api/teams/编辑部/use", expect=400)
    for done, change in ((2, {"charter": "每月一页。"}), (3, {"member": {"name": "陈默", "duties": "选题"}}),
                         (5, {"rules": ""})):
        file = api.patch(f"/api/team/file?path={file['path']}",
                         {"change": change, "version": file["version"]})
        assert sum(file["stages"]) == done
    assert "## 章程" in file["text"] and workspace.cadre("team", "check", "编辑部").stdout
    api.post("/api/teams/编辑部/use")
    assert members(api) == {"陈默": []} and api.get("/api/teams")["has_own"]
    api.post("/api/teams/software/use", headers={"Accept-Language": "zh"})
    assert len(members(api)) >= 7 and (workspace.path / "team.md.old").read_text() == file["text"]
    assert "章程" in api.get(OWN)["text"]


def test_a_projects_own_files_are_edited_by_admins_alone(workspace):
    project = Project(workspace)
    workspace.model(play(Ann=leads()))
    project.send("Say hello.")
    api = serve(workspace)
    rules, team = (f"/api/team/file?path=tasks/{project.name}/{name}.md" for name in ("rules", "team"))
    api.put(rules, {"text": "No jokes."})
    api.put(team, {"text": "# Nobody"}, expect=400)
    assert (project.path / "rules.md").read_text() == "No jokes." and api.get(team)["text"] == team_text()
    vic = api.account("vic", "viewer")
    others = api.account("olga", "operator", projects=[project.name]), api.account("tv", "device",
                                                                                   roles=["Ann"])
    for path in ("/api/team", "/api/teams", "/api/skills", team):
        vic.get(path)
        for client in others:
            client.get(path, expect=403)
    for change in (("PUT", team, {"text": ""}), ("PATCH", team, {"change": {}}),
                   ("POST", "/api/teams", {"title": "A"}),
                   ("POST", "/api/teams/writing/use"),
                   ("POST", "/api/team/check", {"path": "team.md", "text": ""}),
                   ("POST", "/api/skills", {}), ("PUT", "/api/skills/a/switch", {"enabled": True})):
        for client in (vic, *others):
            client.request(*change, expect=403)


def test_skills_are_added_and_switched_for_all_or_one(workspace, tmp_path):
    text = "---\ndescription: Writes minutes.\n---\nDecisions first."
    write(tmp_path / "charts" / "SKILL.md", text)
    api = serve(workspace)
    assert api.post("/api/skills",
                    {"name": "minutes", "text": text, "role": "writer"})["skills"][0]["roles"] == ["writer"]
    for bad in ({"name": "minutes", "text": text}, {"name": "../up", "text": text},
                {"name": "bare", "text": "No."}):
        api.post("/api/skills", bad, expect=400)
    listed = api.post("/api/skills", {"folder": str(tmp_path / "charts")})
    assert listed["skills"][0]["roles"] == listed["roles"]
    assert "writer" not in api.put("/api/skills/charts/switch",
                                   {"enabled": False, "role": "writer"})["skills"][0]["roles"]
    assert not api.put("/api/skills/minutes/switch", {"enabled": False})["skills"][1]["enabled"]
    assert "Did you mean" in api.put("/api/skills/chart/switch", {"enabled": True}, expect=400)["error"]
    assert json.loads(workspace.cadre("skill", "list",
                                      "--json").stdout)["skills"] == api.get("/api/skills")["skills"]
