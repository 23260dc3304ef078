"""`cadre mcp`: the team as an MCP server."""

import fcntl
import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import FAILED, write
from scripted import PATIENCE, Hold, call, fault, say


class Client:
    def __init__(self, workspace):
        self.server = workspace.start("mcp", stdin=subprocess.PIPE)

    def send(self, line):
        print(line, file=self.server.stdin, flush=True)

    def request(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}))
        return json.loads(self.server.stdout.readline())

    def tool(self, name, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)["result"]
        return result["content"][0]["text"] if result["isError"] else result["structuredContent"]


@pytest.fixture
def connect(workspace):
    """Starts the server once the workspace is configured, and checks that it ends cleanly."""
    clients = []
    yield lambda: clients.append(Client(workspace)) or clients[-1]
    for client in clients:
        client.server.finish()


def test_a_long_task_goes_on_between_calls_and_its_files_can_be_read(workspace, connect, tmp_path):
    hold = Hold()
    workspace.model([{**call("write", path="outbox/a.md", content="你好, Ada"), "hold": hold}, say("Written.")])
    write(tmp_path / "names.txt", "Ada")
    client = connect()
    greeting = client.request("initialize", protocolVersion="2025-03-26")
    assert greeting["result"]["protocolVersion"] == "2025-03-26"
    started = client.tool("ask", request="Greet them.", files=[str(tmp_path / "names.txt")],
                          role="Writer", wait=0)
    hold.wait()
    assert started["status"] == client.tool("status", task=started["task"], wait=0)["status"] == "running"
    hold.release()
    done = client.tool("status", task=started["task"])
    assert (done["status"], done["result"], done["files"]) == ("done", "Written.", ["outbox/a.md"])
    assert client.tool("read_file", task=done["task"], path="outbox/a.md") == {"text": "你好, Ada"}
    assert isinstance(client.tool("read_file", task=done["task"], path="outbox/../inbox/names.txt"), str)
    assert client.tool("list_tasks")["tasks"] == [
        {"task": "task-001", "status": "done", "request": "Greet them."}]


def test_only_a_person_approves(workspace, connect):
    workspace.configure("levels", write="approval")
    workspace.model([call("write", path="outbox/a.md", content="Hi"), say("Written.")])
    client = connect()
    waiting = client.tool("ask", request="Greet me.", role="writer")
    assert waiting["status"] == client.tool("resume", task="task-001")["status"] == "waiting"
    assert client.request("tools/call", name="approve", arguments={})["error"]["code"] == -32602
    workspace.cadre("approve", waiting["approvals"][0]["id"])
    assert client.tool("status", task="task-001")["status"] == "done"


def test_a_private_task_is_not_shown(workspace, connect):
    workspace.model([say("A rash.")])
    workspace.task("---\nprivate: true\n---\nWhat ails me?").run("--role", "writer")
    client = connect()
    assert client.tool("list_tasks") == {"tasks": []}
    for name, more in (("status", {}), ("read_file", {"path": "answer.md"}),
                       ("revise", {"request": "More."})):
        assert "is private" in client.tool(name, task="task-001", **more)


def test_a_private_task_cannot_be_attached_and_is_private_before_it_runs(workspace, connect, tmp_path):
    workspace.model(["Read."])
    task = workspace.task("---\nprivate: true\n---\nWhat ails me?", {"notes.txt": "A rash."})
    shared = workspace.task("Greet them.", {"names.txt": "Ada"})
    write(workspace.path / "private/memory/writer/facts.md", "A rash.")
    (tmp_path / "link.txt").symlink_to(task.path / "inbox/notes.txt")
    client = connect()
    assert [listed["task"] for listed in client.tool("list_tasks")["tasks"]] == [shared.name]
    for path in (task.path, "tasks/task-001/inbox/notes.txt", tmp_path / "link.txt"):
        assert "is private" in client.tool("ask", request="Read it.", files=[str(path)])
    for path in ("private/memory/writer/facts.md", "tasks", "."):
        assert "own records" in client.tool("ask", request="Read it.", files=[path])
    done = client.tool("ask", request="Read it.", role="writer", files=[str(shared.path / "inbox/names.txt")])
    assert done["result"] == "Read."


def test_a_request_that_is_hard_to_read_is_private_all_the_same(workspace, connect):
    private = "---\nprivate: true\n---\nWhat ails me?"
    for request in (private.encode("utf-16"), private + " So?" * 40_000, private.replace(": ", "：")):
        workspace.task(request)
    assert connect().tool("list_tasks") == {"tasks": []}


def test_a_task_can_be_revised_and_cancelled(workspace, connect):
    hold = Hold()
    workspace.model([say("Hello."), say("Good day."), {**say("Hi."), "hold": hold}])
    client = connect()
    client.tool("ask", request="Greet me.", role="writer")
    assert client.tool("revise", task="task-001", request="Be formal.")["result"] == "Good day."
    client.tool("ask", request="Greet me again.", role="writer", wait=0)
    hold.wait()
    assert client.tool("cancel", task="task-002")["status"] == "cancelled"


def test_leaving_pauses_the_work(workspace):
    hold = Hold()
    workspace.model([{**say("Hi."), "hold": hold}, say("Hello.")])
    client = Client(workspace)
    client.tool("ask", request="Greet me.", role="writer", wait=0)
    hold.wait()
    client.server.finish()
    assert "Hello." in workspace.cadre("run", "task-001").stdout


def test_bad_messages_get_errors_and_the_session_goes_on(workspace, connect):
    client = connect()
    client.send("{not json")
    assert json.loads(client.server.stdout.readline())["error"]["code"] == -32700
    assert client.request("resources/list")["error"]["code"] == -32601
    future = client.request("tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"})
    assert future["error"]["data"] == {"supported": ["2026-07-28"], "requested": "2099-01-01"}
    assert "request is missing" in client.tool("ask")
    assert "no file or folder" in client.tool("ask", request="Read it.", files=["none.txt"])
    assert client.request("ping")["result"] == {}


def test_a_task_is_cancelled_although_the_host_goes_away_before_it_answers(workspace, connect, monkeypatch):
    workspace.model([fault(410)])
    workspace.task("Greet me.").run("--role", "writer", expect=FAILED)
    client, lock = connect(), os.open(workspace.path, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    monkeypatch.chdir(workspace.path / ".cadre/run")
    with socket.create_server("host.sock", family=socket.AF_UNIX) as host, ThreadPoolExecutor() as pool:
        host.settimeout(PATIENCE)
        cancelled = pool.submit(client.tool, "cancel", task="task-001")
        host.accept()[0].close()
        host.close()
        os.close(lock)
        assert cancelled.result()["status"] == "cancelled"
