"""team.md: reading it, checking it, the interview, and reuse."""

import subprocess

import pytest
from harness import BAD_INPUT, WAITING, Workspace, write
from scripted import call, say

TEAM = """\
# Shop

## Charter
Sell tea.

## Rules
### Tone
Be brief.

## Members

### Mr. Wang
- Human: yes
- Level: L5

### Chen Mo
- **Post**: Manager
- Level: 4
- Superiors: Mr.Wang
- Duties:
  - Prices: set them.
  - Hire.

### 苏晓
- 岗位：文案
- 上级：Chen Mo、Mr. Wang
- 工具：Read、write，send
- 性格：活泼

#### 职责
- 广告：写海报
"""


def shown(workspace, name):
    return workspace.cadre("team", "show", name, "--json").json["roles"][0]


def interview(workspace, lines, *words, expect=0):
    command = workspace.start("team", "new", *words, stdin=subprocess.PIPE)
    _, said = command.communicate("".join(line + "\n" for line in lines))
    assert command.returncode == expect, said
    return said


@pytest.mark.parametrize("text", [TEAM, "\ufeff" + TEAM.replace("\n", "\r\n")])
def test_members_are_the_roles_that_tasks_use(workspace, text):
    write(workspace.path / "team.md", text)
    model = workspace.model([call("write", path="outbox/a.txt", content="茶"), say("好了")])
    workspace.configure("team", default_role="chen_mo")
    assert workspace.cadre("team", "check", "--json").json["lead"] == "Chen Mo"
    assert shown(workspace, "CHEN MO")["post"] == "Manager"
    member = shown(workspace, "苏晓")
    assert (member["tools"], member["superiors"]) == (["read", "write", "finish"], ["Chen_Mo", "Mr_Wang"])
    task = workspace.task("写一张海报。")
    task.run("--role", "苏晓")
    prompt = model.chats[0]["messages"][0]["content"]
    assert "文案" in prompt and "活泼" in prompt and "广告：写海报" in prompt and "Prices" not in prompt
    workspace.cadre("run", workspace.task("Go.").name, "--role", "Mr. Wang", expect=BAD_INPUT)


def test_every_mistake_is_reported_by_line(workspace):
    write(workspace.path / "bad.md", "\n".join([
        "---", "strictnes: strict", "---", "## Rulez", "## Members",
        "### A", "- Superiors: Bob", "- Tols: read", "- Level: high",
        "### Bob", "- Superiors: A", "- Tools: wirte", "- Model: gpt", "- Human: maybe",
        "### bob", "stray words", "- Superiors: Bobb", "### User", "- Superiors: A, Bob, User"]))
    said = workspace.cadre("team", "check", "bad.md", expect=BAD_INPUT).stderr
    expected = {2: '"strictness"', 4: "“Rules”", 7: "circle", 8: "“Tools”", 9: "number", 12: '"write"',
                13: '"gpt"', 14: "yes or no", 15: "line 10", 16: "no field", 17: "“Bob”", 18: "reserved",
                19: "two superiors"}
    lines = said.splitlines()
    assert len(lines) == len(expected), said
    for line, (number, words) in zip(lines, expected.items()):
        assert f"bad.md:{number}: " in line and words in line, said


def test_config_wins_and_both_deny_lists_hold(workspace):
    write(workspace.path / "team.md", "## Members\n### Ann\n- Tools: read\n- Deny: grep\n- Duties: Look.\n")
    workspace.configure("role.ann", allow=["group:read"], deny=["find"])
    assert shown(workspace, "ann")["tools"] == ["read", "finish"]
    assert "team.md:3: Warning: config.toml sets `allow`" in workspace.cadre("team", "check").stdout
    workspace.configure("role.a-n-n", deny=["read"])
    assert 'Did you mean the role "Ann"' in workspace.cadre("team", "check", expect=BAD_INPUT).stderr


@pytest.mark.parametrize("name, size",
                         [("software-en", 7), ("software-zh", 7), ("writing", 3), ("writing-zh", 3)])
def test_shipped_teams_draw_no_warning(workspace, name, size):
    checked = workspace.cadre("team", "check", name, "--json").json
    assert (checked["members"], checked["warnings"]) == (size, [])


def test_a_team_travels_with_its_skills(workspace, tmp_path):
    text = "# T\n## Members\n### Ann\n- Duties: Brew.\n- Skills: tea\n"
    write(workspace.path / "team.md", text)
    write(workspace.path / "skills/tea/SKILL.md", "---\nname: tea\ndescription: Tea.\n---\nBoil.")
    workspace.cadre("team", "export", "mine")
    assert "mine: T" in workspace.cadre("team", "list").stdout
    workspace.cadre("team", "export", tmp_path / "shared")
    with Workspace(tmp_path / "other") as other:
        other.cadre("team", "use", "writing")
        assert "--yes" in other.cadre("team", "use", tmp_path / "shared", expect=BAD_INPUT).stderr
        assert not (other.path / "skills").exists()
        other.cadre("team", "use", tmp_path / "shared", "--yes")
        assert (other.path / "team.md").read_text() == text
        assert "Edith" in (other.path / "team.md.old").read_text()
        assert (other.path / "skills/tea/SKILL.md").exists()


def test_the_interview_pauses_warns_and_goes_on(workspace):
    said = interview(workspace, ["Tea Shop", "", "", "## Sell tea", "menu.md", "", "Taste", "", "q"],
                     expect=WAITING)
    assert "Stage 2 of 5" in said and "Stage 3" not in said and "cadre team new tea_shop" in said
    draft = workspace.path / "teams/tea_shop/team.md"
    write(draft, draft.read_text() + "Edited by hand.\n")
    said = interview(workspace, [
        "Ann", "", "Buyer", "3", "", "Compare the prices of suppliers", "", "", "",
        "Bob", "", "Clerk", "2", "", "Compares supplier prices daily", "", "", "read",
        "", "", "Be kind.", "", "", "y"], "tea_shop")
    assert "Stage 2" not in said and said.count("Enter goes on") == 2
    assert said.index("viewpoints of Ann and Bob overlap") < said.index("Stage 4")
    text = (workspace.path / "team.md").read_text()
    assert "Edited by hand." in text and "- Be kind." in text and "- menu.md" in text
    assert shown(workspace, "bob")["superiors"] == ["Ann"]


def test_a_superior_may_have_and_in_its_name(workspace):
    write(workspace.path / "team.md",
          "# Lab\n## Members\n### Research and Design\n### Bo\n- Superiors: Research and Design\n")
    assert workspace.cadre("team", "check", "--json").json["lead"] == "Research and Design"
