"""Declared tools, their failures, and effects that happen once."""

import base64
import hmac
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from flows import ANYTHING, System, fields, holding, run, signature, start, template, waiting
from harness import BAD_INPUT, FAILED, WAITING, write
from ports import free_port
from scripted import Hold

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
NASTY = "a/b?c=1&d='; DROP TABLE stock; -- 名"


def one_step(workspace, tool, **step):
    template(workspace, {"step": "only", "tool": "it", **step}, tools={"it": tool})


def keys(requests):
    return {request["headers"]["Idempotency-Key"] for request in requests}


def test_values_stay_text_in_an_address_and_keys_stay_out_of_the_journal(workspace):
    system = System(workspace)
    workspace.environment["ERP_TOKEN"] = "a-long-secret-token"
    tool = system.tool("/parts/{sku}", "read", schema=fields(sku=TEXT, note=TEXT))
    tool["http"]["headers"] = {"Authorization": "Bearer ${env.ERP_TOKEN}"}
    one_step(workspace, tool, on_fail="compensate")
    instance = run(workspace, {"sku": "a/b c", "note": NASTY})
    [request] = system.requests
    address = urlsplit(request["path"])
    assert address.path == "/parts/a%2Fb%20c" and parse_qs(address.query) == {"note": [NASTY]}
    assert request["headers"]["Authorization"] == "Bearer a-long-secret-token"
    assert "secret-token" not in instance.journal.read_text()
    assert (
        "sku" in run(workspace, {"sku": "..", "note": ""}, expect=FAILED).reason and len(system.requests) == 1
    )


def test_a_safe_call_is_retried_once_and_then_goes_to_a_person(workspace):
    system = System(workspace, {"/book": [(503, {}), None, {"ok": True}]})
    # Too few digits to be masked as a phone or card number.
    one_step(workspace, system.tool("/book", idempotent=True), args={"at": "${random() % 100000000}"})
    stuck = waiting(workspace)
    assert len(system.requests) == 2 and "may or may not" in stuck.question["text"]
    stuck.approve()
    assert len(system.requests) == 3 and len(keys(system.requests)) == 1
    assert len({request["raw"] for request in system.requests}) == 1


def test_on_fail_retry_repeats_a_refusal_but_never_an_unknown_outcome(workspace):
    system = System(workspace, {"/book": [(409, {"error": "locked"}), (500, {})]})
    one_step(workspace, system.tool("/book"), on_fail="retry")
    unsure = waiting(workspace)
    assert len(system.requests) == 2 and "may or may not" in unsure.question["text"]
    assert unsure.reject(expect=WAITING).reject(expect=FAILED) and len(system.requests) == 2


@pytest.mark.parametrize("idempotent", [True, False])
def test_after_a_kill_a_write_is_repeated_only_if_it_is_idempotent(workspace, idempotent):
    hold = Hold()
    system = System(workspace, {"/pay": [holding(hold), {"ok": True, "id": 7}]})
    template(
        workspace,
        {"step": "first", "tool": "first"},
        {"step": "pay", "tool": "pay"},
        {"step": "note", "set": {"id": "${pay.id}"}},
        tools={"first": system.tool("/first"), "pay": system.tool("/pay", idempotent=idempotent)},
    )
    command = start(workspace)
    hold.wait()
    command.kill()
    command.wait()
    hold.release()
    done = run(workspace) if idempotent else waiting(workspace).reject(expect=WAITING).approve(id=7)
    assert done.facts["note"] == {"id": 7} and len(system.got("/first")) == 1
    assert len(system.got("/pay")) == 1 + idempotent and len(keys(system.got("/pay"))) == 1


def test_an_approval_is_edited_used_once_and_covers_its_own_retry(workspace):
    system = System(workspace, {"/ship": [(502, {}), {"ok": True}]})
    one_step(workspace, system.tool("/ship", "approval", idempotent=True, schema=fields(boxes=WHOLE)))
    asked = waiting(workspace, {"boxes": 9})
    assert asked.question["arguments"] == {"boxes": 9} and system.requests == []
    again = asked.approve(boxes="many", expect=WAITING)
    assert again.approve(boxes=2).facts["only"]["args"] == {"boxes": 2}
    assert "already decided" in workspace.cadre("approve", again.question["id"], expect=BAD_INPUT).stderr
    assert [request["body"] for request in system.requests] == [{"boxes": 2}] * 2


def test_a_write_counts_only_once_it_is_confirmed(workspace):
    system = System(workspace, {"/a": [{"ok": False, "why": "no credit"}], "/look": [{"state": "absent"}]})
    one_step(workspace, system.tool("/a"), on_fail="compensate")
    assert "no credit" in run(workspace, expect=FAILED).reason
    look = {"tool": "look", "expect": "found.state = 'booked'"}
    template(
        workspace,
        {"step": "only", "tool": "it", "on_fail": "compensate"},
        tools={"it": system.tool("/b", read_back=look), "look": system.tool("/look", "read")},
    )
    assert "reading it back" in waiting(workspace, {"second": 1}).question["text"]


def test_compensations_run_latest_first_and_people_are_told(workspace):
    system = System(
        workspace,
        {
            "/do": [lambda request: {"ok": True, "id": request["body"]["n"]}],
            "/undo": [{"ok": True}, (404, {}), {"ok": True}],
            "/fail": [(422, {"error": "no"})],
        },
    )
    undo = {"tool": "undo", "args": {"id": "${result.id}"}}
    template(
        workspace,
        *[{"step": f"s{n}", "tool": "do", "args": {"n": n}, "compensate": undo} for n in (1, 2)],
        {"step": "skipped", "when": "1 = 2", "tool": "do", "compensate": undo},
        {
            "step": "each",
            "for_each": "json_array(3)",
            "tool": "do",
            "args": {"n": "${item}"},
            "compensate": undo,
        },
        {"step": "aside", "requires": ["s1"], "tool": "ship"},
        {"step": "last", "requires": ["each"], "tool": "fail", "on_fail": "reject_and_notify"},
        tools={
            "ship": system.tool("/ship", "approval"),
            **{n: system.tool(f"/{n}") for n in ("do", "undo", "fail")},
        },
        notify=[{"url": system.url + "/chat"}],
    )
    stuck = waiting(workspace)
    assert (
        stuck.question["step"] == "s2.undo"
        and stuck.question["id"] in system.got("/chat")[-1]["body"]["text"]
    )
    failed = stuck.reject(expect=FAILED)
    assert [request["body"]["id"] for request in system.got("/undo")] == [3, 2, 1] and system.got(
        "/ship"
    ) == []
    assert (
        "Undone: each.1, s1." in failed.reason and "yourself: s2." in system.got("/chat")[-1]["body"]["text"]
    )
    workspace.cadre("retry", failed.name, expect=FAILED)
    assert len(system.got("/do")) == 3 and system.got("/undo")[-1]["body"] == {"id": 2}


def test_retry_goes_on_from_the_failed_step(workspace):
    system = System(workspace, {"/b": [(422, {}), {"ok": True}]})
    template(
        workspace,
        {"step": "a", "tool": "a"},
        {"step": "b", "tool": "b", "on_fail": "compensate"},
        tools={name: system.tool(f"/{name}") for name in "ab"},
    )
    workspace.cadre("retry", run(workspace, expect=FAILED).name)
    assert system.paths() == ["/a", "/b", "/b"]


def test_a_write_that_was_never_sent_is_tried_again(workspace):
    system = System(workspace, {"/book": [(429, {}), {"ok": True}]})
    one_step(workspace, system.tool("/book"))
    run(workspace)
    assert len(system.requests) == 2 and len(keys(system.requests)) == 1


def test_the_breaker_spares_a_sick_system(workspace):
    system = System(workspace, {"/a": [(500, {}), {"ok": True}]})
    one_step(workspace, system.tool("/a", "read", breaker={"failures": 1, "seconds": 2}))
    instance = run(workspace)
    failure, pause = instance.events("result")[0], instance.events("slept")[-1]
    assert (
        pause["key"].startswith("breaker")
        and failure["seq"] < pause["seq"] < instance.events("call")[1]["seq"]
    )


def test_polled_work_holds_no_thread(workspace):
    def job(_):
        return {"state": "done" if len(system.got("/start")) == 20 else "running", "ok": True}

    system = System(workspace, {"/start": [{"job": 5}], "/job": [(500, {}), job]})
    poll = {"tool": "job", "args": {"id": "${result.job}"}, "until": "found.state = 'done'", "every": 0.05}
    template(
        workspace,
        {"step": "all", "for_each": "trigger.items", "tool": "start"},
        tools={"start": system.tool("/start", poll=poll), "job": system.tool("/job", "read")},
    )
    assert [item["state"] for item in run(workspace, {"items": [0] * 20}).facts["all"]] == ["done"] * 20
    assert system.got("/job")[0]["path"] == "/job?id=5"


def test_a_command_gets_separate_arguments_and_a_time_limit(workspace):
    script = "import json, sys; print(json.dumps({'argv': sys.argv[1:], **json.load(sys.stdin)}))"
    one_step(
        workspace,
        {"level": "read", "schema": fields(name=TEXT), "command": [sys.executable, "-c", script, "{name}"]},
        on_fail="compensate",
    )
    found = run(workspace, {"name": "$(touch x); " + NASTY}).facts["only"]
    assert (
        found["argv"] == [found["name"]] == ["$(touch x); " + NASTY] and len(found["idempotency_key"]) == 32
    )
    assert "option" in run(workspace, {"name": "--force"}, expect=FAILED).reason
    one_step(
        workspace,
        {"level": "write", "schema": ANYTHING, "confirm": "1", "timeout": 1, "command": ["sleep", "60"]},
    )
    assert "ran out of time" in waiting(workspace).question["text"]


def sql_workflow(workspace, database):
    def tool(level, query, **more):
        return {
            "level": level,
            "schema": fields(sku=TEXT),
            "sql": {"database": database, "query": query},
            **more,
        }

    write(workspace.path / "workflows" / "names.csv", "standard,ours\nsku,Material Code\ncount_left,qty\n")
    add = "INSERT INTO stock ({sku}, {count_left}, made_by) VALUES (:sku, 3, :idempotency_key)"
    template(
        workspace,
        {"step": "add", "tool": "add"},
        {"step": "find", "tool": "find"},
        {"step": "wipe", "tool": "wipe", "on_fail": "continue"},
        mapping={"file": "names.csv"},
        tools={
            "add": tool("write", add, confirm="result.changed = 1"),
            "wipe": tool("read", "DELETE FROM stock"),
            "find": tool(
                "read",
                "SELECT {sku}, {count_left}, ':sku' AS plain, CAST(2.5 AS NUMERIC) AS price, "
                "NULL AS blank FROM stock WHERE {sku} = :sku",
            ),
        },
    )
    facts = run(workspace, {"sku": NASTY}).facts
    assert facts["find"]["rows"] == [
        {"sku": NASTY, "count_left": 3, "plain": ":sku", "price": 2.5, "blank": None}
    ]
    assert facts["find"]["count_left"] == 3 and "only" in facts["wipe"]["failed"]


STOCK = 'CREATE TABLE stock ("Material Code" TEXT, qty INTEGER, made_by TEXT UNIQUE)'


def test_sqlite_binds_parameters_and_a_read_cannot_write(workspace):
    with closing(sqlite3.connect(workspace.path / "erp.db")) as db:
        db.execute(STOCK)
        sql_workflow(workspace, "../erp.db")
        assert db.execute("SELECT count(*) FROM stock").fetchone() == (1,)


@pytest.fixture
def postgres():
    """The URL of a real server with an empty stock table. It will not run as root."""
    [programs, *_] = sorted(Path("/usr/lib/postgresql").glob("*/bin")) or [
        Path(shutil.which("initdb")).parent
    ]
    with tempfile.TemporaryDirectory() as folder:
        user = {"user": "postgres"} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(folder, "postgres")

        def command(name, *words):
            subprocess.run(
                [programs / name, *words], check=True, cwd=folder, stdout=subprocess.DEVNULL, **user
            )

        port = free_port()
        url = f"postgresql://cadre@127.0.0.1:{port}/postgres"
        command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "cadre", "-A", "trust", "data")
        command(
            "pg_ctl", "-D", "data", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -F", "-w", "start"
        )
        try:
            command("psql", url, "-c", STOCK)
            yield url
        finally:
            command("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def test_postgresql_does_the_same_and_stops_a_slow_write(workspace, postgres):
    workspace.environment["ERP_DB"] = postgres
    sql_workflow(workspace, "${env.ERP_DB}")
    slow = {"database": postgres, "query": "INSERT INTO stock (qty) SELECT 1::int FROM pg_sleep(30)"}
    one_step(
        workspace,
        {"level": "write", "schema": ANYTHING, "timeout": 1, "confirm": "result.changed = 1", "sql": slow},
        on_fail="compensate",
    )
    assert "statement timeout" in run(workspace, expect=FAILED).reason


def test_notifications_come_in_each_chat_s_format(workspace):
    system = System(workspace, {"/wecom": [{"errcode": 93000, "errmsg": "invalid webhook"}]})
    workspace.environment["BOT"] = secret = "SEC-bot-secret"
    formats = ["wecom", "feishu", "dingtalk", "slack", "json"]
    template(
        workspace,
        {"step": "tell", "notify": "${trigger.text}", "on_fail": "compensate"},
        notify=[
            {"url": f"{system.url}/{name}?key=1", "format": name, "secret_env": "BOT"} for name in formats
        ],
    )
    text = "库存不足 <!channel> & more"
    assert "invalid webhook" in run(workspace, {"text": text}, expect=FAILED).reason
    wecom, feishu, dingtalk, slack, plain = (system.got(f"/{name}")[0] for name in formats)

    def signed(key, message):
        return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()

    assert wecom["body"] == dingtalk["body"] == {"msgtype": "text", "text": {"content": text}}
    stamp = feishu["body"]["timestamp"]
    assert feishu["body"] == {
        "timestamp": stamp,
        "sign": signed(f"{stamp}\n{secret}", ""),
        "msg_type": "text",
        "content": {"text": text},
    }
    query = parse_qs(urlsplit(dingtalk["path"]).query)
    assert (
        query["sign"] == [signed(secret, f"{query['timestamp'][0]}\n{secret}")]
        and len(query["timestamp"][0]) == 13
    )
    assert slack["body"]["text"] == "库存不足 &lt;!channel&gt; &amp; more"
    assert plain["body"]["text"] == text and plain["headers"]["X-Cadre-Signature"] == signature(
        secret, plain["raw"]
    )
