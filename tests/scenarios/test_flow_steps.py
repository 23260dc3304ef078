"""Templates, their steps and their agents."""

import json

import pytest
from flows import System, fields, instances, run, template, waiting
from harness import BAD_INPUT, FAILED, WAITING, write
from scripted import say
from team import last_said


def sure(**answer):
    return say({**answer, "uncertainty": "low"})


def test_check_names_every_mistake_by_line(workspace):
    write(
        workspace.path / "workflows" / "registry.yaml",
        """tools:
  lookup:
    level: write
    schema: {type: object, properties: {sku: {type: string}}}
    http: {url: "http://127.0.0.1:1/{skuu}"}
rules:
  positive: {sql: result.n >> > 0}
""",
    )
    write(
        workspace.path / "workflows" / "bad.yaml",
        "\ufeff"
        + """workflow: bad
trigger: {type: cron, cron: 0 25 * * *, time_zone: Mars/Base}
steps:
  - step: first
    requires: [second]
    tool: lokup
  - step: second
    agent: wrtier
    set: {n: "${third.n}"}
    check: [positive, negative]
  - step: third
    requires: [fifth]
    tool: lookup
    args: {code: "${nowhere.x}"}
  - step: fourth
    requires: [second]
    when: second.m > 1
    ask: Is ${second.n right?
  - {step: Four_th}
""".replace("\n", "\r\n"),
    )
    said = workspace.cadre("workflow", "check", expect=BAD_INPUT).stderr
    expected = [
        ("registry.yaml:2", "confirm"),
        ("registry.yaml:5", "“sku”?"),
        ("registry.yaml:7", "syntax"),
        ("bad.yaml:2", "Field 2"),
        ("bad.yaml:2", "Mars/Base"),
        ("bad.yaml:5", "first → second → first"),
        ("bad.yaml:6", "“lookup”?"),
        ("bad.yaml:8", "“writer”?"),
        ("bad.yaml:9", "“third”, which may not"),
        ("bad.yaml:10", "“negative”"),
        ("bad.yaml:12", "“fifth”"),
        ("bad.yaml:14", "nowhere.x"),
        ("bad.yaml:14", "“code”"),
        ("bad.yaml:17", "“m”"),
        ("bad.yaml:18", "no closing"),
        ("bad.yaml:19", "is taken"),
        ("bad.yaml:19", "one thing"),
    ]
    for place, words in expected:
        assert any(f"{place}: " in line and words in line for line in said.splitlines()), (place, words)
    assert len(said.splitlines()) == len(expected)
    workspace.cadre("workflow", "run", "bad", expect=BAD_INPUT)
    assert instances(workspace) == []


def test_conditions_items_and_expressions_need_no_model(workspace):
    template(
        workspace,
        {
            "step": "lines",
            "for_each": "trigger.items",
            "when": "item.count > 0",
            "set": {"cost": "${item.count * item.price}", "label": "${item.name} x${item.count} $${kept}"},
        },
        {
            "step": "order",
            "set": {
                "total": "${(SELECT sum(value ->> 'cost') FROM json_each(lines))}",
                "first": "${trigger.items[0]}",
            },
        },
        {"step": "large", "when": "order.total > 100", "set": {"flag": True}},
        {"step": "last", "set": {"flag": "${coalesce(large.flag, 'none')}"}},
    )
    items = [{"name": "a'); --${trigger}", "count": 2, "price": 1.25}, {"name": "b", "count": 0, "price": 9}]
    assert run(workspace, {"items": items}).facts == {
        "trigger": {"items": items},
        "lines": [{"cost": 2.5, "label": "a'); --${trigger} x2 ${kept}"}, None],
        "order": {"total": 2.5, "first": items[0]},
        "large": None,
        "last": {"flag": "none"},
    }


def test_a_condition_on_a_missing_field_is_not_taken_for_false(workspace):
    template(workspace, {"step": "guard", "when": "trigger.amout > 10", "set": {}, "on_fail": "compensate"})
    assert "no field “amout”" in run(workspace, {"amount": 50}, expect=FAILED).reason


def test_a_repeated_trigger_starts_nothing_and_a_bad_one_says_why(workspace):
    system = System(workspace)
    template(
        workspace,
        {"step": "book", "tool": "book"},
        tools={"book": system.tool("/book")},
        trigger={"type": "manual", "key": "trigger.id", "schema": fields(id={"type": "integer"})},
    )
    first, again = run(workspace, {"id": 1}), run(workspace, {"id": "1", "note": "resent"})
    assert first.name == again.name and "--fresh" in again.result.stderr and len(system.requests) == 1
    assert run(workspace, {"id": 1}, "--fresh").name != first.name
    batch = workspace.cadre(
        "workflow", "run", "flow", "--input", '[{"id": 1}, {"id": 2}, {}, {"id": 2}]', "--json", expect=FAILED
    ).json["instances"]
    assert [instance["status"] for instance in batch] == ["done", "done", "failed", "done"]
    assert "id" in batch[2]["reason"] and len(system.requests) == len(instances(workspace)) == 3


def test_a_running_instance_keeps_its_version(workspace):
    def publish(version, rate):
        write(workspace.path / "workflows" / "rates.csv", f"zone,rate\nnorth,{rate}\n")
        template(
            workspace,
            {"step": "go", "ask": "Go on with ${trigger.id}?"},
            {
                "step": "price",
                "set": {"v": version, "rate": "${(SELECT rate FROM rates)}", "why": "${go.answer}"},
            },
            version=version,
            tables={"rates": "rates.csv"},
        )

    publish(1, 5)
    old = waiting(workspace, {"id": "a"})
    assert old.question["text"] == "Go on with a?"
    publish(2, 7)
    assert waiting(workspace, {"id": "b"}).approve().facts["price"] == {"v": 2, "rate": 7, "why": ""}
    assert old.approve("--note", "urgent").facts["price"] == {"v": 1, "rate": 5, "why": "urgent"}


def test_the_schema_then_the_rules_then_a_reviewer_send_a_draft_back(workspace):
    model = workspace.model(
        [
            sure(code=7.5),
            sure(code="abc"),
            sure(code="AB-1"),
            sure(reason="Too short.", passed=False),
            sure(code="AB-12"),
            sure(reason="Good.", passed=True),
        ]
    )
    template(
        workspace,
        {"step": "secret", "requires": [], "set": {"aside": "not for the coder"}},
        {
            "step": "make",
            "requires": [],
            "brief": "Make a code.",
            "check": ["sensible", "shape"],
            "output": {"code": {"type": "string", "pattern": "^[A-Za-z]"}},
        },
        rules={
            "shape": {"value": "result.code", "pattern": "[A-Z]+-[0-9]+"},
            "sensible": {"review": "Good?"},
        },
    )
    assert run(workspace, {"topic": "valves"}).facts["make"] == {"code": "AB-12"}
    assert "shape" in last_said(model.chats[2]) and "Too short." in last_said(model.chats[4])
    assert "valves" in last_said(model.chats[0]) and "not for the coder" not in json.dumps(model.chats)


def test_a_draft_that_keeps_failing_goes_to_a_person_who_is_held_to_the_rules(workspace):
    model = workspace.model(lambda _: sure(n=-1))
    template(
        workspace,
        {"step": "count", "brief": "Count.", "output": {"n": {"type": "integer"}}, "check": "positive"},
        rules={"positive": {"sql": "result.n > 0"}},
    )
    stuck = waiting(workspace)
    assert stuck.question["arguments"] == {"n": -1}
    assert (
        stuck.approve(n=0, expect=WAITING).approve(n=4).facts["count"] == {"n": 4} and len(model.chats) == 3
    )


def test_an_expert_says_no_and_a_person_may_overrule(workspace):
    model = workspace.model(lambda _: sure(reason="It is too late.", allowed=False))
    template(
        workspace,
        {"step": "policy", "agent": "lawyer", "brief": "May we refund?"},
        agents={"lawyer": {"type": "expert", "prompt": "Refunds end after 30 days."}},
    )
    refused = waiting(workspace, {"days": 90})
    assert (
        "It is too late." in refused.question["text"]
        and "30 days" in model.chats[0]["messages"][0]["content"]
    )
    assert refused.approve().facts["policy"]["allowed"] is True
    assert "too late" in waiting(workspace, {"days": 91}).reject(expect=FAILED).reason


def test_a_coordinator_hands_out_work_and_a_circle_calls_a_person(workspace):
    system = System(workspace, {"/stock": [{"left": 3}]})
    choice = sure(next="clerk/stock", work="Look up ${trigger.sku}.")
    model = workspace.model(
        [choice, sure(sku="A"), choice, sure(sku="A"), sure(next="done", work="Three are left.")]
    )
    template(
        workspace,
        {"step": "find", "agent": "boss", "team": ["clerk"], "brief": "How many are left?"},
        agents={"boss": {"type": "coordinator"}, "clerk": {"tools": ["stock"]}},
        tools={"stock": system.tool("/stock", "read", schema=fields(sku={"type": "string"}))},
    )
    circling = waiting(workspace, {"sku": "A"})
    assert "circles" in circling.question["text"] and len(system.requests) == 1
    assert "Look up ${trigger.sku}." in last_said(model.chats[1]) and "left: 3" in last_said(model.chats[2])
    assert circling.approve().facts["find"]["text"] == "Three are left."


@pytest.mark.parametrize("limit, waits", [({}, True), ({"max_handoffs": 21}, False)])
def test_twenty_hand_offs_are_the_limit_and_a_for_each_is_one(workspace, limit, waits):
    steps = [{"step": f"s{n}", "agent": ["writer", "executor"][n % 2], "set": {"n": n}} for n in range(21)]
    steps[0]["for_each"] = "trigger.items"
    template(workspace, *steps, **limit)
    instance = run(workspace, {"items": list(range(30))}, expect=WAITING if waits else 0)
    assert [question["step"] for question in instance.last["approvals"]] == ["s20"] * waits
    assert not waits or instance.approve().facts["s20"] == {"n": 20}


def test_personal_data_reaches_only_who_is_allowed_it(workspace):
    real = {
        "note": "请联系13912345678或li@example.com，身份证11010519491231002X，卡号4111 1111 1111 1111，找赵敏敏",
        "name": "赵敏敏",
        "salary": 98765,
    }
    system = System(workspace, {"/crm": [{"ok": True, "backup": 13700137000}]})
    write(workspace.path / "list.csv", "who,tel\nA,13600136000\n")
    model = workspace.model(lambda _: sure(note="Call [masked:phone:00000000]."))
    template(
        workspace,
        {"step": "look", "tool": "read", "args": {"path": "${trigger.file}"}},
        {
            "step": "save",
            "tool": "crm",
            "args": {"note": "${trigger.note}", "pay": "${trigger.salary}"},
            "when": "trigger.salary > 90000",
        },
        {"step": "tell", "notify": "Saved ${trigger.name}: ${trigger.note}"},
        {"step": "leak", "tool": "blog", "args": {"text": "${trigger.note}"}, "on_fail": "continue"},
        {
            "step": "invent",
            "tool": "crm",
            "brief": "Write a note.",
            "args": {"pay": 1},
            "on_fail": "continue",
        },
        {"step": "sign", "ask": "${trigger.note}"},
        tools={
            "crm": system.tool("/crm", schema=fields(pay={"type": "integer"}, note={"type": "string"})),
            "blog": system.tool("/blog"),
        },
        mask=["name", "salary"],
        reveal={"crm": ["all"], "blog": ["phone"]},
        approvers={"*": ["email"]},
        notify=[{"url": system.url + "/chat"}],
    )
    instance = run(workspace, real, "list.csv", expect=WAITING)
    assert [request["body"] for request in system.got("/crm")] == [{"note": real["note"], "pay": 98765}]
    assert system.got("/blog") == [] and "reveal" in instance.facts["leak"]["failed"]
    assert "reveal" in instance.facts["invent"]["failed"]
    assert instance.facts["trigger"]["name"] in instance.facts["trigger"]["note"]
    chat = json.dumps([request["body"] for request in system.got("/chat")], ensure_ascii=False)
    assert "Saved ***: 请联系***" in chat and "masked" not in chat
    files = [path for path in workspace.path.rglob("*") if path.is_file() and "logs" in path.parts]
    seen = chat + json.dumps(model.chats, ensure_ascii=False) + "".join(path.read_text() for path in files)
    for value in (
        "13912345678",
        "li@example.com",
        "11010519491231002X",
        "4111 1111",
        "赵敏敏",
        ":98765",
        "13700137000",
        "13600136000",
    ):
        assert value not in seen
    shown = workspace.cadre("approvals").stdout
    assert "li@example.com" in shown and "13912345678" not in shown
    assert (
        run(workspace, {**real, "other": 1}, "list.csv", expect=WAITING).facts["trigger"]["note"]
        == instance.facts["trigger"]["note"]
    )
