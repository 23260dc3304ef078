"""Workspaces that released versions wrote, with kept.py, open whole and go on."""

import re
import tarfile

import api
import pytest
from harness import WAITING, Task, read_lines, write
from kept import CREW, FIXTURES, PASSWORD, PHONE
from office import said_to
from scripted import say
from team import duty_of, team


@pytest.fixture(params=sorted(FIXTURES.glob("*.tar.xz")), ids=lambda path: path.name)
def old(workspace, request):
    with tarfile.open(request.param) as archive:
        archive.extractall(workspace.path)
    [instance] = workspace.path.glob("tasks/flow-*")
    workspace.instance = instance.name
    return workspace


def use_model(workspace, script):
    """The old settings stay, but for the address."""
    server, settings = workspace.server(script), workspace.path / "config.toml"
    write(settings, re.sub(r'http://[^"]+', server.url, settings.read_text()))
    return server


def test_todays_format_has_a_fixture(workspace):
    workspace.task("Greet me.").tool("read", path="inbox/request.md")
    header = read_lines(workspace.path / "logs/journal.jsonl")[0]
    assert (FIXTURES / f"format-{header['format']}.tar.xz").exists()


def test_an_old_workspace_is_shown_whole(old):
    states = {"finished": "done", "paused": "paused", "lead-chat-001": "idle", "run-001": "done",
              "task-001": "waiting", old.instance: "waiting"}
    told = {"finished": "The total is 5.", "paused": "乙", "lead-chat-001": "Which fruit is left?",
            "run-001": "Only fig.", "task-001": "Write yours.", old.instance: "Shall we call?"}
    assert {view["task"]: view["status"] for view in old.cadre("status", "--json").json["tasks"]} == states
    assert Task(old, "lead-chat-001").view()["request"] == "Which fruit is left?"
    for name, words in told.items():
        assert words in old.cadre("log", name, "--full").stdout
    assert "+The total is 5." in old.cadre("diff", "finished").stdout
    assert "Write yours." in old.cadre("messages", "task-001").stdout
    calls = len(read_lines(old.path / "logs/journal.jsonl")) - 1
    assert old.cadre("usage", "--json").json["total"]["calls"] == calls > 0
    owner = api.serve(old)
    owner.other().post("/api/session", {"name": "ann", "password": PASSWORD})
    ann = owner.other(Authorization="Bearer " + (old.path / "token.txt").read_text().strip())
    assert {name: ann.get(f"/api/tasks/{name}")["status"] for name in states} == states
    assert ann.get("/api/tasks/finished/files/outbox/sum.md") == b"The total is 5."
    assert len(ann.get("/api/approvals")["approvals"]) == 2


def test_the_work_in_an_old_workspace_goes_on(old):
    model = use_model(old, team({"Do b.": [None, say("It is written.")]}))
    old.cadre("run", "paused")
    assert Task(old, "paused").outbox() == {"a.md": "甲", "b.md": "乙"}
    assert list(map(duty_of, model.chats)) == ["work", "review"]

    use_model(old, CREW)
    asked_again = old.cadre("approve", "task-001.1", expect=WAITING).stdout
    assert str(old.path.parent) in asked_again, "the call would now run in another folder"
    old.cadre("approve", "task-001.2")
    assert Task(old, "task-001").view()["status"] == "done"
    assert Task(old, "task-001").outbox() == {"a.md": "A"}

    old.cadre("approve", f"{old.instance}.1")
    assert Task(old, old.instance).outbox() == {"call.md": f"Call {PHONE}."}

    model = use_model(old, lambda _: say("Hello."))
    old.cadre("chat", "And now?")
    old.cadre("chat", "--new", "Hello.")
    assert "Only fig." in said_to(model.chats[0]) and "Use British spelling." in said_to(model.chats[1])
