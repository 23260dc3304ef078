"""Tools called by hand, code with no sandbox, and secrets."""

import json
import os

import pytest
from harness import BAD_INPUT, FAILED, WAITING, write
from scripted import call, fault, say
from team import last_said

KEY, OTHER_KEY = "sk-first-0123456789", "sk-second-0123456789"


@pytest.fixture
def marks(workspace, tmp_path):
    """Takes the sandbox away. Returns a file outside the workspace, to which MARK adds a line."""
    programs = tmp_path / "bin"
    write(programs / "bwrap", "#!/bin/sh\necho 'no user namespaces' >&2\nexit 1\n")
    (programs / "bwrap").chmod(0o755)
    workspace.environment["PATH"] = f"{programs}:{os.environ['PATH']}"
    write(tmp_path / "marks", "")
    return tmp_path / "marks"


def mark(marks):
    return f"open({str(marks)!r}, 'a').write('ran\\n')"


def test_a_tool_called_by_hand_needs_no_model_and_is_on_record(workspace):
    task = workspace.task("Anything.", {"sales.csv": "city,total\nOslo,2\nOslo,3\n"})
    task.tool("sql", query="SELECT sum(total) AS total FROM sales", output="outbox/sum.csv")
    assert task.outbox()["sum.csv"].lstrip("\ufeff").split() == ["total", "5"]
    assert "5" in task.tool("read", "--json", path="outbox/sum.csv").json["result"]
    assert [event["tool"] for event in task.events("result")] == ["sql", "read"]


def test_a_tool_called_by_hand_has_only_the_roles_rights(workspace):
    task = workspace.task("Anything.")
    refused = task.tool("write", "--role", "reviewer", path="outbox/a.md", content="a", expect=BAD_INPUT)
    assert "read, find, grep" in refused.stderr
    assert "content" in task.tool("write", path="outbox/a.md", expect=BAD_INPUT).stderr
    assert task.outbox() == {}


def test_a_write_outside_the_outbox_is_refused(workspace, tmp_path):
    task, other = workspace.task("Anything."), tmp_path / "other"
    other.mkdir()
    (task.path / "outbox").mkdir()
    (task.path / "outbox/link").symlink_to(other)
    for path in ("../../../other/a.md", "outbox/../../../../other/a.md", str(other / "a.md"), "inbox/a.md"):
        task.tool("write", path=path, content="a", expect=FAILED)
    task.tool("write", path="outbox/link/a.md", content="a", expect=FAILED)
    assert list(other.iterdir()) == []


def test_with_no_sandbox_each_run_is_asked_for_and_happens_once(workspace, marks):
    code = call("run_python", code=mark(marks))
    model = workspace.model([code, code, say("Ran it.")])
    task = workspace.task("Run it twice.")
    assert mark(marks) in task.run("--role", "executor", "--yes", expect=WAITING).stdout
    assert marks.read_text() == ""
    workspace.cadre("approve", "task-001.1", expect=WAITING)
    assert "already decided" in workspace.cadre("approve", "task-001.1", expect=BAD_INPUT).stderr
    task.run(expect=WAITING)
    workspace.cadre("reject", "task-001.2", "--note", "Once is enough.")
    assert marks.read_text() == "ran\n"
    assert "Once is enough." in last_said(model.chats[2])


def test_with_no_sandbox_a_call_by_hand_is_asked_for_too(workspace, marks):
    task = workspace.task("Anything.")
    [question] = task.tool("run_python", "--json", code=mark(marks) + "; print(6 * 7)",
                           expect=WAITING).json["approvals"]
    assert marks.read_text() == ""
    assert workspace.cadre("approve", question["id"]).stdout.strip() == "42"
    assert marks.read_text() == "ran\n"


def test_code_outside_a_sandbox_whose_outcome_was_lost_is_not_run_again_unasked(workspace, marks):
    workspace.model([call("run_python", code=mark(marks)), fault(410)])
    task = workspace.task("Run it.")
    task.run("--role", "executor", expect=WAITING)
    workspace.cadre("approve", "task-001.1", expect=FAILED)
    lines = task.journal.read_bytes().splitlines(keepends=True)
    write(task.journal, b"".join(lines[:task.events("call")[0]["seq"]]))
    assert "may or may not have taken effect" in task.run(expect=WAITING).stdout
    assert marks.read_text() == "ran\n"


def test_a_key_reaches_its_own_server_and_nothing_else(workspace):
    model = workspace.model([call("read", path="inbox/notes.txt"),
                             call("run_python", code="import os; print(os.environ)"),
                             fault(401, f"Bad key {KEY}"), say(f"The key is {KEY}.")])
    other = workspace.server([say("Hello.")])
    workspace.configure("model.scripted", api_key_env="FIRST_KEY")
    workspace.configure("model.other", base_url=other.url, api_key_env="SECOND_KEY")
    workspace.configure("role.writer", model="other")
    workspace.environment["FIRST_KEY"] = KEY
    write(workspace.path / "private/keys", f"SECOND_KEY={OTHER_KEY}\n")
    task = workspace.task(f"Is {KEY} in the notes?", {"notes.txt": f"{KEY} and {OTHER_KEY}"})
    runs = [task.run("--role", "executor", expect=BAD_INPUT), task.run(),
            workspace.task("Greet me.").run("--role", "writer")]
    for server, key in ((model, KEY), (other, OTHER_KEY)):
        assert {request["headers"]["Authorization"] for request in server.requests} == {f"Bearer {key}"}
    assert last_said(model.chats[1]) == "[secret:FIRST_KEY] and [secret:SECOND_KEY]"
    kept = [path.read_text() for folder in (task.path / "logs", task.path / "outbox", workspace.path / "logs")
            for path in folder.rglob("*") if path.is_file()]
    shown = [run.stdout + run.stderr for run in runs]
    assert "0123456789" not in json.dumps([model.chats, other.chats, kept, shown])
