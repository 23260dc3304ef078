"""Tool policy, a role's own folder, and commands on the real machine."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness import BAD_INPUT, FAILED, WAITING, read_folder, write
from scripted import SMALL, call, say

FILES = {"a.txt": "one\n", "old/b.txt": "two\n", "old/c.txt": "three\n"}


def shown(workspace, name):
    return workspace.cadre("team", "show", name, "--json").json["roles"][0]


def waiting(workspace):
    (question,) = workspace.cadre("approvals", "--json", expect=None).json["approvals"]
    return question


@pytest.fixture
def folder(workspace, tmp_path):
    for name, text in FILES.items():
        write(tmp_path / "mine" / name, text)
    workspace.configure("role.helper", profile="coding", also_allow=["host_exec"], folder="~/mine",
                        commands=["echo"])
    return tmp_path / "mine"


def use(task, tool, expect=0, **arguments):
    return task.tool(tool, "--role", "Helper", expect=expect, **arguments)


def test_deny_wins_and_each_tool_has_its_reason(workspace):
    workspace.configure("tools", deny=["grep"])
    workspace.configure("role.Odd", profile="reading", also_allow=["Write", "grep", "group:tables"],
                        deny=["s*"])
    role = shown(workspace, "ODD")
    assert role["tools"] == ["read", "write", "find", "chart", "finish"]
    assert role["reasons"]["read"] == "from the profile “reading”"
    assert role["withheld"]["grep"] == "denied in the whole workspace"
    assert role["withheld"]["sql"] == "in its deny list"
    assert "grep" not in shown(workspace, "researcher")["tools"]
    assert "+ in its also_allow list: write chart" in workspace.cadre("team", "show").stdout
    task = workspace.task("Look.")
    task.tool("grep", "--role", "odd", pattern="Look", expect=BAD_INPUT)
    task.tool("grep", pattern="Look", expect=BAD_INPUT)


def test_only_its_exact_name_grants_the_real_machine(workspace):
    workspace.configure("role.a", profile="full")
    workspace.configure("role.b", allow=["*"], also_allow=["host_*"])
    workspace.configure("role.c", allow=["host_exec"], deny=["exec"])
    workspace.configure("role.d", allow=[])
    assert not any("host_exec" in shown(workspace, name)["tools"] for name in "abc")
    assert shown(workspace, "d")["tools"] == ["finish"]


@pytest.mark.parametrize("keys, words", [
    ({"deny": ["exce"]}, '"exec"'), ({"deny": ["nosuch__tool"]}, "nosuch__tool"),
    ({"folder": "~"}, "own files"),
    ({"folder": "private/x"}, "own files"), ({"commands": ["ls"]}, "host_exec"),
    ({"allow": [], "tools": []}, "Keep one")])
def test_mistakes_name_their_line(workspace, keys, words):
    workspace.configure("role.a", **keys)
    said = workspace.cadre("team", "show", expect=BAD_INPUT).stderr
    assert "config.toml:2: " in said and words in said


def test_the_safe_role_reads_only_its_own_folder(workspace):
    write(workspace.path / "folders/safe/dinner.txt", "Soup on Monday.")
    write(workspace.path / "knowledge/salary.txt", "The dinner budget is confidential.")
    (workspace.path / "folders/safe/link.txt").symlink_to(workspace.path / "knowledge/salary.txt")
    workspace.configure("role.safe")
    paths = ["inbox/secret.txt", "knowledge/salary.txt", "folder/../../knowledge/salary.txt",
             "folder/link.txt"]
    model = workspace.model([*(call("read", path=path) for path in ("folder/dinner.txt", paths[0])),
                             say("Soup.")])
    task = workspace.task("What is for dinner?", files={"secret.txt": "confidential"})
    assert task.run("--role", "safe").stdout == "Soup.\n"
    assert "confidential" not in json.dumps(model.chats)
    assert [event["status"] for event in task.events("result", tool="read")] == ["done", "failed"]
    for path in paths:
        task.tool("read", "--role", "safe", path=path, expect=FAILED)
    task.tool("write", "--role", "safe", path="folder/x", content="x", expect=BAD_INPUT)


@pytest.mark.parametrize("tool, arguments, listed, after", [
    ("write", {"path": "folder/a.txt", "content": "new"}, "overwrite a.txt", {**FILES, "a.txt": "new"}),
    ("edit", {"path": "folder/a.txt", "old": "one", "new": "1"}, "-one\n+1", {**FILES, "a.txt": "1\n"}),
    ("sql", {"query": "select 1 as n", "output": "folder/.n.csv"}, "create .n.csv", None),
    ("delete", {"path": "folder/old"}, "delete old/c.txt", {"a.txt": "one\n"}),
    ("move", {"from": "folder/old", "to": "new/er"}, "rename old/b.txt to new/er/b.txt",
     {"a.txt": "one\n", "new/er/b.txt": "two\n", "new/er/c.txt": "three\n"}),
    ("exec", {"command": "cd folder; mv old/b.txt d.txt; rm -r old; echo more >> a.txt"},
     "rename old/b.txt to d.txt",
     {"a.txt": "one\nmore\n", "d.txt": "two\n"}),
])
def test_a_loss_is_confirmed_first_and_can_be_undone(workspace, folder, tool, arguments, listed, after):
    (folder / "a.txt").chmod(0o750)
    os.utime(folder / "a.txt", (1e9, 1e9))
    use(workspace.task("Tidy."), tool, WAITING, **arguments)
    question = waiting(workspace)
    assert listed in question["text"] and read_folder(folder) == FILES
    workspace.cadre("approve", question["id"])
    assert read_folder(folder) == after if after else (folder / ".n.csv").exists()
    assert (folder / "old").exists() == (not after or "old/b.txt" in after)
    assert (folder / "a.txt").stat().st_mode & 0o777 == 0o750
    workspace.cadre("undo")
    assert read_folder(folder) == FILES and sorted(os.listdir(folder)) == ["a.txt", "old"]
    assert (folder / "a.txt").stat().st_mtime == 1e9
    workspace.cadre("undo", expect=BAD_INPUT)


def test_code_runs_once_across_the_wait(workspace, folder):
    code = ("import os; t = os.urandom(8).hex()\n"
            "for name in 'folder/a.txt', 'outbox/t.txt': open(name, 'w').write(t)")
    workspace.model([call("write", path="folder/new.txt", content="hi"), call("run_python", code=code),
                     call("delete", path="folder/old"), say("I saved the file.")])
    task = workspace.task("Tidy my folder.")
    task.run("--role", "helper", "--yes", expect=WAITING)
    question = waiting(workspace)
    assert read_folder(folder) == {**FILES, "new.txt": "hi"}
    workspace.cadre("approve", question["id"], expect=None)
    task.run(expect=WAITING)
    workspace.cadre("reject", waiting(workspace)["id"], "--note", "Keep those.", expect=None)
    task.run()
    text = (folder / "a.txt").read_text()
    assert text in question["text"] and task.outbox()["t.txt"] == text
    assert "Keep those." in task.events("result", tool="delete")[0]["text"]
    assert (folder / "old/b.txt").exists()


def test_the_users_own_edits_are_never_lost(workspace, folder):
    task = workspace.task("Tidy.")
    use(task, "exec", WAITING, command="rm -r folder/*")
    write(folder / "old/c.txt", "mine")
    assert "changed" in workspace.cadre("approve", waiting(workspace)["id"], expect=FAILED).stderr
    assert read_folder(folder) == {**FILES, "old/c.txt": "mine"}
    use(task, "write", WAITING, path="folder/a.txt", content="theirs")
    workspace.cadre("approve", waiting(workspace)["id"])
    write(folder / "a.txt", "mine too")
    assert "Left as it is" in workspace.cadre("undo", task.name).stdout
    assert sorted(path.read_text() for path in folder.glob("a.txt*")) == ["mine too", "one\n"]


def test_nothing_leaves_the_folder(workspace, folder, tmp_path):
    write(tmp_path / "other/keep.txt", "keep")
    (folder / "link").symlink_to(tmp_path / "other")
    task = workspace.task("Tidy.")
    for path in ["folder/link/keep.txt", "folder/../other/keep.txt", str(tmp_path / "other/keep.txt")]:
        use(task, "write", FAILED, path=path, content="x")
        use(task, "delete", FAILED, path=path)
        use(task, "move", FAILED, **{"from": "folder/a.txt", "to": path + "2"})
    use(task, "exec", FAILED, command="mkdir folder/link; echo x > folder/link/keep.txt")
    use(task, "exec", FAILED, command="rm folder/a.txt; exit 1")
    workspace.configure("sandbox", folder_mb=1)
    write(folder / "big", "x" * 2**21)
    assert "too large" in use(task, "exec", FAILED, command="cat folder/a.txt; rm folder/a.txt").stderr
    assert read_folder(tmp_path / "other") == {"keep.txt": "keep"} and (folder / "a.txt").exists()


def test_a_command_is_approved_exactly_unless_every_stage_is_allowed(workspace, folder, tmp_path):
    workspace.configure("levels", host_exec="read")
    workspace.environment["SOME_TOKEN"] = "hunter2"
    task = workspace.task("Look.")
    assert use(task, "host_exec", command="echo 'a | b' && echo c").stdout.startswith("a | b\nc")
    command = "echo hi$SOME_TOKEN | tee marker.txt; rm mine/a.txt"
    use(task, "host_exec", WAITING, command=command)
    question = waiting(workspace)
    assert question["text"].endswith(command) and not (tmp_path / "marker.txt").exists()
    workspace.cadre("approve", question["id"])
    assert (tmp_path / "marker.txt").read_text() == "hi\n" and not (folder / "a.txt").exists()
    workspace.cadre("undo")
    assert read_folder(folder) == FILES
    use(task, "host_exec", WAITING, command=command)


def test_the_home_office_example(workspace):
    shutil.copytree(Path(__file__).parents[2] / "examples/home-office", workspace.path, dirs_exist_ok=True)
    assert shown(workspace, "lead")["workers"] == {"worker": [], "reviewer": []}
    assert shown(workspace, "safe")["tools"] == ["read", "find", "grep", "web_search", "finish"]
    assert "delegate" not in shown(workspace, "worker")["tools"]
    assert "dumplings" in workspace.task("Eat.").tool("read", "--role", "safe", path="dinners.md").stdout


def test_a_small_model_hands_a_table_in_the_folder_to_a_worker(workspace, folder):
    write(folder / "bills.csv", "category,amount\nfood,2\nfood,3\npower,7\n")
    workspace.configure("role.lead", profile="coding", folder="~/mine", delegates=["helper"])
    workspace.model([call("move", **{"from": "folder/bills.csv", "to": "spring.csv"})],
                    llama=True, n_params=SMALL)
    workspace.cadre("chat", "Total amount by category in bills.csv.")
    assert "| food | 5 |" in str(read_folder(workspace.path / "tasks/run-001/outbox"))
    workspace.cadre("chat", "Rename bills.csv to spring.csv", expect=WAITING)
    assert "rename bills.csv to spring.csv" in waiting(workspace)["text"]


@pytest.mark.parametrize("key, status",
                         [("sql", WAITING), ("SQL", WAITING), ("group:tables", WAITING), ("ship", 0),
                          ("sqll", BAD_INPUT), ("web_fecth", BAD_INPUT), ("group:db", BAD_INPUT)])
def test_a_level_holds_however_its_tool_is_named_and_a_slip_is_refused(workspace, key, status):
    task = workspace.task("Count.", {"a.csv": "n\n1\n"})
    with open(workspace.path / "config.toml", "a") as config:
        config.write(f'\n[levels]\n"{key}" = "approval"\n')
    workspace.cadre("tool", "sql", '{"query": "SELECT n FROM a"}', "--task", task.name, expect=status)
