"""What real systems and triggers send: values stay values, secrets stay out, and effects happen once."""

import json

import pytest
from flows import System, closed, fields, hook, post, run, serve, template, waiting
from harness import BAD_INPUT, FAILED, Task, until, write
from scripted import call, say


def everything_logged(workspace):
    return "".join(path.read_text() for path in workspace.path.glob("tasks/*/logs/**/*") if path.is_file())


def test_a_write_that_was_accepted_but_not_confirmed_is_not_sent_again_unasked(workspace):
    system = System(workspace, {"/pay": [{"ok": False, "state": "pending"}]})
    template(workspace, {"step": "a", "tool": "pay", "on_fail": "retry"}, tools={"pay": system.tool("/pay")})
    assert "pending" in waiting(workspace).question["text"] and len(system.requests) == 1


def test_work_that_is_started_again_waits_for_its_own_call_back(workspace):
    system = System(workspace, {"/report": [{"accepted": True}]})
    template(
        workspace,
        {"step": "report", "tool": "report", "on_fail": "retry", "retries": 1},
        trigger={"type": "webhook", "event": "e"},
        tools={"report": system.tool("/report", callback=True, idempotent=True)},
    )
    server = serve(workspace)
    name = hook(workspace, server, "e", {})[1]["instances"][0]["task"]
    for count, outcome in enumerate([False, True], 1):
        until(lambda: len(system.requests) == count)
        assert post(system.requests[-1]["headers"]["Callback-Url"], {"ok": outcome})[0] == 200
    assert len(Task(workspace, name).events("called_back")) == 2 and closed(workspace, name) == "done"


def test_a_refusal_that_quotes_the_request_leaks_nothing(workspace):
    def refuse(request):
        return 422, {"input": request["body"], "why": "电话13900139000无效", "as": "x\n13700137000"}

    system = System(workspace, {"/hire": [refuse]})
    write(workspace.path / "workflows" / "names.csv", "standard,ours\nsalary,pay\n")
    template(
        workspace,
        {"step": "hire", "tool": "hire", "on_fail": "compensate"},
        tools={"hire": system.tool("/hire", schema=fields(name={}, salary={}))},
        mapping={"file": "names.csv"},
        mask=["name", "salary"],
        reveal={"hire": ["all"]},
    )
    assert "无效" in run(workspace, {"name": "张三丰", "salary": 7654321}, expect=FAILED).reason
    logged = everything_logged(workspace)
    assert [bit for bit in ("13900139000", "13700137000", "7654321", "张三丰", "u5f20") if bit in logged] == []


@pytest.mark.parametrize("status", [200, 401])
def test_a_key_that_a_system_quotes_stays_out_of_the_log(workspace, status):
    system = System(workspace, {"/a": [lambda request: (status, {"sent": request["headers"]["X-Key"]})]})
    workspace.environment["ERP_LOGIN"] = "a-long-secret-word"
    tool = system.tool("/a", "read")
    tool["http"]["headers"] = {"X-Key": "${env.ERP_LOGIN}"}
    template(workspace, {"step": "a", "tool": "a", "on_fail": "continue"}, tools={"a": tool})
    assert "sent" in json.dumps(run(workspace).facts["a"])
    assert "secret-word" not in everything_logged(workspace)


def test_a_number_that_a_system_sends_as_text_compares_as_a_number(workspace):
    expected = {
        "trigger.left < 200": 1,
        "200 >= trigger.left": 1,
        "trigger.left < trigger.wanted": 1,
        "trigger.left < trigger.most": 1,
        "trigger.left BETWEEN 4 AND 100": 1,
        "trigger.left = 30": 1,
        "trigger.left = trigger.thirty": 1,
        "trigger.left <> '30.0'": 1,
        "trigger.debt > 0": 0,
        "trigger.code = '7'": 0,
        "trigger.code || '/' || trigger.half": "007/2.0",
        "trigger.day > '2027-01-01'": 1,
    }
    given = {"left": "30", "wanted": 200, "most": "1000", "thirty": 30, "debt": "-5.50", "code": "007"}
    template(workspace, {"step": "all", "set": {text: "${%s}" % text for text in expected}})
    assert run(workspace, {**given, "half": 2.0, "day": "2027-02-01"}).facts["all"] == expected


def test_a_value_cannot_be_pasted_into_a_query_or_a_script(workspace):
    shell = {"level": "read", "schema": fields(name={}), "command": ["sh", "-ec", "echo {name}"]}
    template(
        workspace,
        {"step": "a", "tool": "sql", "args": {"query": "SELECT '${trigger.name}'"}},
        {"step": "b", "tool": "exec", "args": {"command": "echo ${trigger.name}"}},
        {"step": "c", "tool": "run_python", "args": {"code": "print('${trigger.name}')"}},
        tools={"shell": shell},
    )
    assert workspace.cadre("workflow", "check", expect=BAD_INPUT).stderr.count("would be read as") == 4
    shell["command"] = ["sh", "-ec", 'echo "$1"', "sh", "{name}"]
    query = {"query": "SELECT ${quote(trigger.name)} AS name"}
    template(
        workspace,
        {"step": "a", "tool": "sql", "args": query},
        {"step": "b", "tool": "shell"},
        tools={"shell": shell},
    )
    facts = run(workspace, {"name": "O'Brien; echo"}).facts
    assert "O'Brien; echo" in json.dumps(facts["a"]) and facts["b"]["text"] == "O'Brien; echo"


def test_a_signed_body_cannot_be_replayed_as_another_event(workspace):
    for event in ("paid", "refund"):
        template(workspace, {"step": "a", "set": {}}, name=event, trigger={"type": "webhook", "event": event})
    server = serve(workspace)
    key = (workspace.path / "private" / "webhook.paid.key").read_text()
    assert [hook(workspace, server, event, {"id": 1}, key)[0] for event in ("paid", "refund")] == [202, 401]


def test_a_table_in_the_inbox_reaches_the_model_masked(workspace):
    model = workspace.model(
        [call("read", path="inbox/staff.csv"), call("write", path="outbox/a.txt", content="hi"), say("Done.")]
    )
    staff = workspace.path / "staff.csv"
    write(staff, "Name,phone,team,pay\n张三丰,13800138000,sales,7654321\nAda Byron,,sales,\n")
    template(workspace, {"step": "a", "brief": "Greet.", "outputs": ["outbox/a.txt"]}, mask=["name", "pay"])
    run(workspace, {}, staff)
    seen = json.dumps(model.chats, ensure_ascii=False) + everything_logged(workspace)
    assert "sales" in seen
    assert [bit for bit in ("13800138000", "张三丰", "Ada Byron", "7654321") if bit in seen] == []


def test_an_audit_sheet_holds_no_formula(workspace):
    template(workspace, {"step": "a", "ask": "Go?"})
    waiting(workspace).approve("--note", "=1+1")
    workspace.cadre("workflow", "audit", "--output", workspace.path / "audit.csv")
    assert ",=1+1" not in (workspace.path / "audit.csv").read_text()


def test_a_mail_address_after_an_escape_keeps_the_escape(workspace):
    template(workspace, {"step": "a", "set": {"to": "${trigger.raw ->> '$.to'}", "plain": "${trigger.mail}"}})
    facts = run(workspace, {"raw": json.dumps({"to": "A\nbob@x.cn"}), "mail": "bob@x.cn"}).facts
    assert facts["a"]["to"] == "A\n" + facts["a"]["plain"] and "\\n[masked:email:" in facts["trigger"]["raw"]


def test_a_masked_word_does_not_hide_that_the_model_is_unsure(workspace):
    workspace.model([say({"text": "Perhaps.", "uncertainty": "high"})])
    template(workspace, {"step": "a", "brief": "Advise."}, mask=["pressure"])
    assert "not sure" in waiting(workspace, {"pressure": "high"}).question["text"]


def test_a_reply_s_own_args_do_not_reach_the_compensation(workspace):
    system = System(workspace, {"/do": [{"ok": True, "args": {}}]})
    undo = {"tool": "undo", "args": {"n": "${args.n}"}}
    template(
        workspace,
        {"step": "a", "tool": "do", "args": {"n": 5}, "compensate": undo},
        {"step": "b", "check": "never", "on_fail": "compensate"},
        rules={"never": {"sql": "1 = 2"}},
        tools={name: system.tool(f"/{name}") for name in ("do", "undo")},
    )
    run(workspace, expect=FAILED)
    assert system.got("/undo")[0]["body"] == {"n": 5}


def test_json_too_deep_for_a_journal_is_refused(workspace):
    write(workspace.path / "deep.json", '{"a":' * 2047 + "1" + "}" * 2047)
    tool = {"level": "read", "schema": fields(), "command": ["cat", "../deep.json"]}
    template(workspace, {"step": "a", "tool": "cat", "on_fail": "compensate"}, tools={"cat": tool})
    refused = workspace.cadre("workflow", "run", "flow", "--input", "@deep.json", expect=BAD_INPUT)
    assert "levels deep" in refused.stderr and "levels deep" in run(workspace, expect=FAILED).reason
