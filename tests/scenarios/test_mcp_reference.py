"""Cadre's MCP client and server against the reference implementations."""

import json
import os
import subprocess

import pytest
from harness import CADRE, FAILED, WAITING, write
from outside import HERE, SDK_PYTHON, install_reference_servers, node_server, offered, start_listener
from ports import free_port
from scripted import PATIENCE, call, say
from team import last_said


@pytest.fixture(scope="module", autouse=True)
def installed():
    install_reference_servers()


def results_of(workspace, calls):
    model = workspace.model([*calls, say("Done.")])
    workspace.configure("role.executor", tools=["group:mcp"])
    task = workspace.task("Use the tools.")
    task.run("--role", "executor")
    return task, [last_said(chat) for chat in model.chats[1:]]


def test_everything_over_stdio(workspace):
    workspace.configure("mcp.all", **node_server("everything", "stdio"), level="read")
    task, said = results_of(workspace, [
        call("all__echo", message="你好"), call("all__get-sum", a="2", b=3), call("all__get-tiny-image"),
        call("all__get-structured-content", location="Chicago"), call("all__get-resource-links", count=1),
        call("all__get-sum", a="two", b=3)])
    assert said[0] == "Echo: 你好" and "is 5" in said[1] and "<demo://" in said[4]
    [picture] = (task.path / "outbox/all").iterdir()
    assert picture.read_bytes().startswith(b"\x89PNG") and f"outbox/all/{picture.name}" in said[2]
    assert "temperature" in task.events("result")[3]["data"]["structured"]
    assert "a must be a number" in said[5]


def test_everything_over_http_in_an_older_revision(workspace):
    port = free_port()
    command = ["node", "-r", HERE / "loopback.js", *node_server("everything", "streamableHttp")["args"]]
    start_listener(workspace, command, port, env={**os.environ, "PORT": str(port)})
    workspace.configure("mcp.all", url=f"http://127.0.0.1:{port}/mcp", level="read")
    _, said = results_of(workspace, [call("all__echo", message="hi"),
                                     call("all__trigger-long-running-operation", duration=0.1, steps=2)])
    assert said[0] == "Echo: hi" and "completed" in said[1]


def test_the_filesystem_server_reads_freely_and_writes_once_approved(workspace, tmp_path):
    notes = tmp_path / "notes/notes.md"
    write(notes, "Milk")
    workspace.configure("mcp.files", **node_server("filesystem", notes.parent))
    workspace.configure("levels", **{'"files__read_*"': "read"})
    workspace.configure("role.executor", tools=["files__*"], deny=["files__move_file"])
    model = workspace.model([
        call("choose_tool", name="read_text_file"), call("files__read_text_file", path=str(notes)),
        call("files__read_text_file", path=str(notes.parent / "none")),
        call("files__write_file", path=str(notes), content="Milk, eggs"), say("Added.")])
    task = workspace.task("Add eggs to my notes.")
    assert '"content": "Milk, eggs"' in task.run("--role", "executor", "--yes", expect=WAITING).stdout
    assert notes.read_text() == "Milk" == last_said(model.chats[2])
    assert "Error: ENOENT" in last_said(model.chats[3])
    workspace.cadre("approve", "task-001.1")
    assert notes.read_text() == "Milk, eggs"
    assert [name for name in offered(model.chats[1]) if "__" in name] == ["files__read_text_file"]
    assert "move_file" not in json.dumps(model.chats)


def test_the_time_server(workspace):
    workspace.configure("mcp.time", command=SDK_PYTHON, args=["-m", "mcp_server_time"], level="read")
    task = workspace.task("Anything.")
    tokyo = task.tool("time__convert_time", source_timezone="Asia/Shanghai", time="09:00",
                      target_timezone="Asia/Tokyo")
    assert "T10:00:00+09:00" in tokyo.stdout


def test_the_current_revision_over_http(workspace):
    port = free_port()
    start_listener(workspace, [SDK_PYTHON, HERE / "mcp_sdk.py", "serve", str(port)], port)
    workspace.configure("mcp.sdk", url=f"http://127.0.0.1:{port}/mcp", level="read")
    task = workspace.task("Anything.")
    for name in ("Ada", "李雷\n", "=?base64?QQ==?="):
        assert task.tool("sdk__greet", name=name).stdout == f"Hello {name}, in 2026-07-28\n"
    workspace.configure("mcp.sdk", url=f"http://127.0.0.1:{port}/wrong")
    assert "HTTP 404" in workspace.cadre("mcp", "list", expect=FAILED).stderr


def test_the_official_client_hands_the_team_a_task(workspace):
    workspace.model([say("Hello.")])
    client = subprocess.run([SDK_PYTHON, HERE / "mcp_sdk.py", "ask", CADRE, "-C", workspace.path, "mcp"],
                            stdout=subprocess.PIPE, timeout=PATIENCE, check=True)
    seen = json.loads(client.stdout)
    assert seen["version"] == "2026-07-28" and "ask" in seen["tools"]
    assert (seen["answer"]["status"], seen["answer"]["result"]) == ("done", "Hello.")
