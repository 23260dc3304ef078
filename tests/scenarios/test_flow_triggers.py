"""Webhooks, call-backs, schedules and folders, under `cadre serve`."""

import http.client
import json
import socket
import time
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

from flows import System, closed, fields, hook, instances, post, run, serve, template
from harness import BAD_INPUT, Task, until, write

NOTE = {"step": "note", "set": {"seen": "${trigger}"}}


def stop(server):
    server.terminate()
    server.finish()


def test_only_a_signed_webhook_starts_an_instance_and_only_once(workspace):
    template(
        workspace,
        NOTE,
        trigger={"type": "webhook", "event": "新订单", "schema": fields(id={"type": "integer"})},
    )
    server, event = serve(workspace), "%E6%96%B0%E8%AE%A2%E5%8D%95"
    assert post(f"{server.url}/hooks/{event}", {"id": 1})[0] == 401
    assert hook(workspace, server, event, {"id": 1}, secret="another")[0] == 401
    assert hook(workspace, server, "other", {"id": 1}, secret="any")[0] == 404
    assert [hook(workspace, server, event, body)[0] for body in (b"{", b"", [], {"id": "x"})] == [400] * 4
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", f"/hooks/{event}", headers={"Content-Length": str(2 << 20)})
        assert connection.getresponse().status == 413
    assert instances(workspace) == []
    status, answer = hook(workspace, server, event, {"id": 1, "b": 2})
    [name] = instances(workspace)
    assert (status, answer) == (202, {"instances": [{"task": name, "is_new": True}]})
    assert hook(workspace, server, event, b'\xef\xbb\xbf{"b": 2,\r\n"id": 1}')[1]["instances"] == [
        {"task": name, "is_new": False}
    ]
    assert (
        closed(workspace, name) == "done"
        and Task(workspace, name).events("opened")[0]["by"] == "webhook 新订单"
    )
    stop(server)


def test_an_edited_template_is_taken_up_and_a_broken_one_is_not(workspace):
    def version_now():
        name = hook(workspace, server, "e", {"at": time.monotonic()})[1]["instances"][0]["task"]
        return Task(workspace, name).events("opened")[0]["version"]

    path = template(workspace, NOTE, version=1, trigger={"type": "webhook", "event": "e"})
    server = serve(workspace)
    write(path, "workflow: [")
    assert "flow.yaml:" in server.stderr.readline() and version_now() == "1"
    template(workspace, NOTE, version=2, trigger={"type": "webhook", "event": "e"})
    until(lambda: version_now() == "2")


def test_a_call_back_is_awaited_across_a_restart(workspace):
    system = System(workspace, {"/report": [{"accepted": True}]})
    template(
        workspace,
        {"step": "report", "tool": "report"},
        tools={"report": system.tool("/report", callback=True)},
    )
    name = run(workspace, expect=BAD_INPUT).name
    assert system.requests == []
    server = serve(workspace)
    until(lambda: Task(workspace, name).events("slept"))
    server.kill()
    server.wait()
    server = serve(workspace, server.port)
    [request] = system.requests
    url = request["headers"]["Callback-Url"]
    assert post(url[:-1] + ("0" if url[-1] != "0" else "1"), {"ok": False})[0] == 404
    assert post(url, {"ok": True, "tel": "13800138000"})[0] == post(url, {"ok": False})[0] == 200
    assert closed(workspace, name) == "done" and len(system.requests) == 1
    assert Task(workspace, name).view()["facts"]["report"]["tel"].startswith("[masked:phone:")
    stop(server)


def test_the_last_missed_time_is_made_up_for_in_its_own_zone(workspace):
    zone = ZoneInfo("Asia/Kathmandu")
    due = datetime.fromtimestamp(time.time() - 7200, zone).replace(second=0, microsecond=0)
    schedule = f"{due.minute} {due.hour} * * *"
    template(workspace, NOTE, trigger={"type": "cron", "cron": schedule, "time_zone": zone.key})
    mark = workspace.path / "logs" / "workflows" / "flow.mark"
    for _ in range(2):
        write(mark, json.dumps({"cron": schedule, "until": int(time.time()) - 5 * 86400}))
        server = serve(workspace)
        until(lambda: json.loads(mark.read_text())["until"] > due.timestamp())
        [name] = instances(workspace)
        assert closed(workspace, name) == "done"
        stop(server)
    assert Task(workspace, name).view()["facts"]["trigger"] == {
        "time": due.isoformat(),
        "date": due.date().isoformat(),
    }


def test_a_file_starts_one_instance_with_a_copy_in_its_inbox(workspace):
    template(
        workspace,
        {
            "step": "sum",
            "tool": "sql",
            "args": {"query": "SELECT sum(n) AS n FROM sales", "output": "outbox/sum.csv"},
        },
        trigger={"type": "file", "folder": "drop", "pattern": "*.csv", "files": ["sales.csv"]},
    )
    write(workspace.path / "drop" / "march.csv", "n\n1\n2\n")
    write(workspace.path / "drop" / "notes.txt", "not a table")
    server = serve(workspace)
    until(lambda: instances(workspace))
    [march] = instances(workspace)
    assert (
        closed(workspace, march) == "done" and Task(workspace, march).outbox()["sum.csv"].split()[-1] == "3"
    )
    stop(server)
    write(workspace.path / "drop" / "april.csv", "n\n5\n")
    server = serve(workspace)
    until(lambda: len(instances(workspace)) > 1)
    stop(server)
    assert len(instances(workspace)) == 2


def test_a_port_that_is_taken_is_an_error(workspace):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"127.0.0.1:{port}" in workspace.cadre("serve", "--port", port, expect=BAD_INPUT).stderr
