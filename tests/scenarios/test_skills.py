"""Agent Skills: what is in the prompt, their scripts, and `cadre skill`."""

import json

import outside
import pytest
from harness import BAD_INPUT, FAILED, read_folder, write
from scripted import LARGE, SMALL, call, say
from team import asked, last_said, team, tools_of

SCRIPT = """import socket, sys
open(sys.argv[2], "w").write(sys.argv[1].upper())
print("interfaces:", [name for _, name in socket.if_nameindex()])
open(__file__, "w")
"""


def make_skill(parent, name="shout", description="Turns text into capital letters.", script=None):
    write(parent / name / "SKILL.md",
          f"---\nname: {name}\ndescription: {description}\n---\n\nBODY of {name}\n")
    if script:
        write(parent / name / "scripts" / "up.py", script)
    return parent / name


def system_prompt(workspace, role, request="Greet me.", **options):
    model = workspace.model(["Hello."], **options)
    workspace.task(request).run("--role", role, "--fresh")
    return model.chats[0]["messages"][0]["content"]


@pytest.mark.parametrize("place", ["skills", ".agents/skills"])
def test_only_name_and_description_are_shown_until_it_is_used(workspace, place):
    write(make_skill(workspace.path / place) / "references" / "more.md", "FURTHER reading")
    model = workspace.model([call("skill", name="shout"),
                             call("read", path="skills/shout/references/more.md"), "Hello."])
    workspace.task("Greet me.").run("--role", "writer")
    assert "- shout: Turns text into capital letters." in model.chats[0]["messages"][0]["content"]
    assert "BODY" not in json.dumps(model.chats[0]) and "more.md" not in json.dumps(model.chats[0])
    assert last_said(model.chats[1]) == ("BODY of shout\n\n"
                                         "[Its files are in skills/shout/: references/more.md]")
    assert last_said(model.chats[2]) == "FURTHER reading"


def test_a_script_runs_in_the_sandbox_and_its_arguments_stay_text(workspace):
    folder = make_skill(workspace.path / "skills", script=SCRIPT)
    before = read_folder(folder)
    task = workspace.task("Shout.")
    ran = task.tool("skill_script", path="scripts/up.py", arguments=["it's $(id); x", "outbox/a.txt"],
                    expect=FAILED)
    assert task.outbox() == {"a.txt": "IT'S $(ID); X"} and read_folder(folder) == before
    assert "interfaces: ['lo']" in ran.stderr and "Read-only" in ran.stderr
    task.tool("skill_script", path="inbox/request.md", expect=FAILED)
    task.tool("skill_script", "--role", "writer", path="scripts/up.py", expect=BAD_INPUT)


def test_an_approver_sees_the_arguments_of_a_script(workspace):
    make_skill(workspace.path / "skills", script=SCRIPT)
    workspace.configure("levels", skill_script="approval")
    task = workspace.task("Shout.")
    question = outside.asked(task, "skill_script", path="scripts/up.py", arguments=["-rf"])
    assert '["-rf"]' in question["text"]


def test_a_small_model_hears_only_of_a_skill_that_fits_and_gets_a_role_that_can_run_it(workspace):
    make_skill(workspace.path / "skills", script="print(1)")
    assert "shout" not in system_prompt(workspace, "writer", llama=True, n_params=SMALL)
    script = team({"": [call("skill", name="shout"), say("HI")]})
    model = workspace.model(script, llama=True, n_params=SMALL)
    workspace.cadre("ask", "Put hi into capital letters.")
    before, after = (set(tools_of(body)) for body in asked(model, "work"))
    assert before - after == {"skill"} and "skill_script" in after


@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_a_small_model_may_only_answer_once_the_scripts_have_run(workspace, size):
    folder = make_skill(workspace.path / "skills", script="print('HI')")
    write(folder / "SKILL.md", (folder / "SKILL.md").read_text() + "Run scripts/up.py, then check.sh.\n")
    write(folder / "check.sh", "test $1 = HI && echo $1")
    write(folder / "scripts" / "helper.py", "")
    checks = [call("skill_script", path="check.sh", arguments=[word]) for word in ("hi", "HI")]
    model = workspace.model([call("skill", name="shout"), call("skill_script", path="scripts/up.py"), *checks,
                             "HI"], llama=True, n_params=size)
    workspace.task("Put hi into capital letters.").run("--role", "executor")
    assert (tools_of(model.chats[0]) == ["skill"]) == (size == SMALL)
    assert all("skill_script" in tools_of(body) for body in model.chats[1:4])
    assert len(model.chats) == (4 if size == SMALL else 5)


def test_a_small_model_must_give_arguments_to_a_script_that_failed_without(workspace):
    make_skill(workspace.path / "skills", script="import sys; print(sys.argv[1].upper())")
    runs = [call("skill_script", path="scripts/up.py", arguments=words) for words in ([], ["hi"])]
    model = workspace.model([call("skill", name="shout"), *runs, "HI"], llama=True, n_params=SMALL)
    workspace.task("Put hi into capital letters.").run("--role", "executor")
    assert ["minItems" in json.dumps(body["tools"]) for body in model.chats[1:3]] == [False, True]


def test_a_skill_and_the_knowledge_folder_may_be_links(workspace, tmp_path):
    (workspace.path / "skills").mkdir()
    (workspace.path / "skills" / "shout").symlink_to(make_skill(tmp_path / "shelf", script="print('HI')"))
    write(tmp_path / "papers" / "a.md", "Paper")
    (workspace.path / "knowledge").symlink_to(tmp_path / "papers")
    task = workspace.task("Shout.")
    assert "BODY" in task.tool("skill", name="shout").stdout
    assert "HI" in task.tool("skill_script", path="scripts/up.py").stdout
    assert "Paper" in task.tool("read", path="knowledge/a.md").stdout


def test_a_file_that_two_skills_have_is_not_guessed(workspace):
    for name in ("one", "two"):
        write(make_skill(workspace.path / "skills", name) / "references" / "style.md", name)
    refused = workspace.task("Look.").tool("read", path="references/style.md", expect=FAILED)
    assert "skills/one/references/style.md or skills/two/references/style.md" in refused.stderr


def test_many_skills_do_not_swell_the_prompt(workspace):
    for number in range(150):
        make_skill(workspace.path / "skills", f"skill-{number}", f"Does job{number}. " + "Also. " * 90)
    make_skill(workspace.path / "skills", "zither", "Tunes a zither.")
    prompt = system_prompt(workspace, "writer", "Tune my zither.")
    assert "Tunes a zither." in prompt and len(prompt) < 3000


def test_a_role_that_may_only_read_is_told_where_to_look(workspace):
    make_skill(workspace.path / "skills")
    workspace.configure("role.writer", tools=["read"])
    assert "read skills/NAME/SKILL.md" in system_prompt(workspace, "writer")
    workspace.configure("role.writer", deny=["skill"])
    workspace.configure("role.safe")
    assert "shout" not in system_prompt(workspace, "writer") + system_prompt(workspace, "safe")


def test_skills_are_switched_for_all_and_for_one_role(workspace):
    def users():
        return workspace.cadre("skill", "list", "--json").json["skills"][0]["roles"]

    make_skill(workspace.path / "skills")
    workspace.configure("role.reviewer", skills=[])
    assert len(users()) == 5 and "reviewer" not in users()
    workspace.cadre("skill", "disable", "shout")
    assert workspace.cadre("skill", "list").stdout.startswith("shout (off)\n")
    workspace.cadre("skill", "enable", "shout", "--role", "Writer")
    assert users() == ["writer"]
    assert "shout" in system_prompt(workspace, "writer")
    assert "shout" not in system_prompt(workspace, "executor")
    workspace.task("Look.").tool("read", "--role", "executor", path="skills/shout/SKILL.md", expect=FAILED)
    workspace.cadre("skill", "enable", "shout")
    workspace.cadre("skill", "disable", "shout", "--role", "writer")
    assert len(users()) == 4 and "writer" not in users()
    assert "“shout”" in workspace.cadre("skill", "enable", "shuot", expect=BAD_INPUT).stderr


def test_adding_copies_a_skill_unchanged_and_never_overwrites(workspace, tmp_path):
    source = make_skill(tmp_path / "download", script=SCRIPT)
    make_skill(tmp_path / "download", "other")
    workspace.cadre("skill", "add", f"{source}/")
    assert read_folder(workspace.path / "skills" / "shout") == read_folder(source)
    assert "already" in workspace.cadre("skill", "add", source.parent, expect=BAD_INPUT).stderr
    assert not (workspace.path / "skills" / "other").exists()
    added = workspace.cadre("skill", "add", source.parent / "other/SKILL.md", "--role", "writer", "--json")
    assert added.json["skills"][0]["roles"] == ["writer"]
    workspace.cadre("skill", "add", tmp_path / "nowhere", expect=BAD_INPUT)


def test_front_matter_is_read_as_people_write_it(workspace):
    texts = {
        "colon": "---\nname: colon\ndescription: Use when: the user says \"go\"\nlicense: MIT\n---\nx",
        "folded": "---\nname: other\ndescription: >\n  Two\n  lines\nmetadata:\n  version: 1.0\n---\nx",
        "windows": "\ufeff---\r\nname: windows\r\ndescription: 写周报\r\n---\r\nx",
        "bare": "No front matter.",
        "mute": "---\nname: mute\n---\nx",
    }
    for name, text in texts.items():
        write(workspace.path / "skills" / name / "SKILL.md", text)
    make_skill(workspace.path / ".agents" / "skills", "colon")
    listed = workspace.cadre("skill", "list", "--json")
    assert {skill["name"]: skill["description"] for skill in listed.json["skills"]} == {
        "colon": 'Use when: the user says "go"', "folded": "Two lines", "windows": "写周报"}
    assert all(cause in listed.stderr for cause in ("bare/SKILL.md:1", "mute/SKILL.md", "same name"))
