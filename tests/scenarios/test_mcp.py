"""The MCP client with servers that misbehave, the gate's levels and approvals, and choosing among tools."""

import json

import pytest
from harness import BAD_INPUT, FAILED, WAITING, read_lines, write
from outside import Site, asked, lose_outcome, offered, stub_server
from scripted import SMALL, call, count_tokens, fault, say
from team import last_said


@pytest.fixture
def shop(workspace, tmp_path):
    """Sets up the stub as the server "shop". Returns a function that lists what it has heard."""
    def set_up(*quirks, **keys):
        workspace.configure("mcp.shop", **stub_server(tmp_path / "heard", *quirks), **keys)
        workspace.configure("role.executor", tools=["shop__*"])
        return lambda method="tools/call": [message["params"] for message in read_lines(tmp_path / "heard")
                                            if message.get("method") == method]
    return set_up


def test_a_call_waits_for_approval_whatever_the_server_says_and_runs_once(workspace, shop):
    heard = shop()
    task = workspace.task("Anything.")
    question = asked(task, "shop__order", item="tea", count="2")
    assert question["arguments"] == {"item": "tea", "count": 2} and '"item": "tea"' in question["text"]
    assert heard() == []
    workspace.cadre("approve", question["id"])
    workspace.cadre("approve", question["id"], expect=BAD_INPUT)
    again = asked(task, "shop__order", item="tea", count=2)
    assert "did not allow" in workspace.cadre("reject", again["id"], expect=FAILED).stderr
    assert len(heard()) == 1
    assert task.events("call")[0]["approval"] == question["id"] and task.events("decided")[0]["by"]


def test_an_approver_can_edit_the_arguments_and_a_bad_edit_loses_nothing(workspace, shop):
    heard = shop()
    model = workspace.model([call("shop__order", item="tea", count=200), say("Ordered.")])
    workspace.task("Order tea.").run("--role", "executor", "--yes", expect=WAITING)
    workspace.cadre("approve", "task-001.1", "--arguments", "{count: ", expect=BAD_INPUT)
    refused = workspace.cadre("approve", "task-001.1", "--arguments", '{"count": 2}', expect=WAITING)
    assert "item is missing" in refused.stdout and heard() == []
    workspace.cadre("approve", "task-001.2", "--arguments", '{"item": "tea", "count": 2}')
    assert [order["arguments"] for order in heard()] == [{"item": "tea", "count": 2}]
    assert "The user changed the arguments" in last_said(model.chats[1])


def test_a_rejection_stands_though_the_level_is_lowered_meanwhile(workspace, shop):
    heard = shop()
    question = asked(workspace.task("Anything."), "shop__order", item="tea")
    workspace.configure("levels", shop__order="write")
    workspace.cadre("reject", question["id"], expect=FAILED)
    assert heard() == []


def test_an_exact_level_wins_over_a_pattern_and_that_over_the_servers(workspace, shop):
    shop(level="read")
    workspace.configure("levels", **{'"shop__*"': "approval", "shop__odd": "read", "write": "approval"})
    listed = workspace.cadre("mcp", "list", "--json").json["tools"]
    levels = {tool["name"]: tool["level"] for tool in listed}
    assert levels == {"shop__order": "approval", "shop__odd": "read"}
    assert asked(workspace.task("Anything."), "write", path="outbox/a.md", content="a")["tool"] == "write"


@pytest.mark.parametrize("level, runs", [("write", 1), ("read", 2)])
def test_after_a_crash_only_a_reading_call_is_repeated_unasked(workspace, shop, level, runs):
    heard = shop(level=level)
    workspace.model([call("shop__order", item="tea"), fault(410), say("Ordered.")])
    task = workspace.task("Order tea.")
    task.run("--role", "executor", expect=FAILED)
    lose_outcome(task)
    resumed = task.run(expect=WAITING if level == "write" else 0)
    assert len(heard()) == runs
    if level == "write":
        assert "may or may not have taken effect" in resumed.stdout
        workspace.cadre("approve", "task-001.1")
    assert len({event["idempotency_key"] for event in task.events("call", tool="shop__order")}) == 1
    assert len(heard()) == 2


def test_a_call_that_gets_no_answer_is_cancelled_and_goes_to_a_person(workspace, shop):
    heard = shop(level="write", timeout=3)
    task = workspace.task("Anything.")
    assert "No answer came in time" in asked(task, "shop__odd", how="hang")["text"]
    assert len(heard("notifications/cancelled")) == 1
    assert "Out of memory." in asked(task, "shop__odd", how="exit")["text"]
    assert len(heard()) == 2


def test_a_step_that_called_outside_is_never_reused(workspace, shop):
    heard = shop(level="read")
    workspace.model([call("shop__order", item="tea"), say("Ordered.")] * 2)
    for _ in range(2):
        workspace.task("Order tea.").run("--role", "executor")
    assert len(heard()) == 2


def test_a_private_task_asks_before_a_server_that_may_be_remote(workspace, shop):
    shop(level="read")
    task = workspace.task("---\nprivate: true\n---\nAnything.")
    assert "The task is private" in asked(task, "shop__order", item="tea")["text"]
    shop(level="read", remote=False)
    task.tool("shop__order", item="tea")


def test_odd_but_lawful_servers(workspace, shop):
    shop(level="read")
    hows = ["ping", "bytes", "exit", "grow"]
    model = workspace.model([*(call("shop__odd", how=how) for how in hows), say("Done."), say("Again.")])
    workspace.task("Try them.").run("--role", "executor")
    said = [last_said(chat) for chat in model.chats[1:]]
    assert json.loads(said[0]) == {"jsonrpc": "2.0", "id": "p", "result": {}}
    assert said[1] == "a\ufffdb\ufffd \U0001f600" and "Out of memory." in said[2] and said[3] == "ok"


def test_a_change_of_tools_is_seen_by_the_next_step(workspace, shop):
    shop(level="read")
    workspace.configure("team", parallel_tasks=1)
    model = workspace.model([call("shop__odd", how="grow"), say("Grown."), say("Seen.")])
    first = workspace.task("Grow.")
    second = workspace.task(f"---\nafter: [{first.name}]\n---\nLook.")
    workspace.cadre("run", first.name, second.name, "--role", "executor")
    assert "shop__new" not in offered(model.chats[0]) and "shop__new" in offered(model.chats[2])


@pytest.mark.parametrize("quirk", ["mute", "frail"])
def test_an_older_server_that_cannot_bear_the_probe(workspace, shop, quirk):
    shop(quirk, timeout=4)
    assert "shop__order  [approval]" in workspace.cadre("mcp", "list").stdout


def test_the_current_revision_over_stdio(workspace, shop):
    heard = shop("modern", level="read")
    assert workspace.task("Anything.").tool("shop__odd", how="state").stdout == "halfway\n"
    assert {order["_meta"]["io.modelcontextprotocol/protocolVersion"] for order in heard()} == {"2026-07-28"}
    assert heard("initialize") == []


def test_a_server_gets_only_the_keys_that_it_is_given(workspace, shop):
    shop(level="read", keys_env=["SHOP_KEY"])
    workspace.configure("mcp.shop.env", MODE="test")
    workspace.environment["OTHER_KEY"] = "other-0123456789"
    task = workspace.task("Anything.")
    assert "private/keys" in task.tool("shop__odd", how="environment", expect=BAD_INPUT).stderr
    write(workspace.path / "private/keys", "SHOP_KEY=shop-0123456789\n")
    seen = task.tool("shop__odd", how="environment").stdout
    assert "SHOP_KEY=[secret:SHOP_KEY]" in seen and "MODE=test" in seen and "OTHER_KEY" not in seen


def test_a_server_starts_only_for_a_role_that_may_use_it(workspace, shop):
    heard = shop()
    workspace.model([say("Hello."), say("Hi.")])
    workspace.task("Greet me.").run("--role", "writer")
    shop(enabled=False)
    workspace.task("Greet me again.").run("--role", "executor")
    assert heard("server/discover") == []


def test_a_server_that_does_not_start_is_named_and_the_work_goes_on(workspace):
    workspace.configure("mcp.shop", command="no-such-program")
    workspace.configure("role.executor", tools=["shop__*"])
    workspace.model([say("Hello.")])
    task = workspace.task("Greet me.")
    for run in (task.run("--role", "executor"), task.tool("shop__order", expect=BAD_INPUT)):
        assert "“shop” gave no tools" in run.stderr and "no-such-program" in run.stderr


def test_a_long_result_is_shown_in_parts_without_calling_again(workspace, shop):
    heard = shop(level="write")
    model = workspace.model([call("shop__odd", how="long"), call("more"), call("more", find="LINE 2999"),
                             say("Read.")])
    workspace.task("Read it.").run("--role", "executor")
    first, second, last = (last_said(chat).splitlines() for chat in model.chats[1:])
    assert first[0] == "line 0" and second[0] == f"line {len(first) - 1}" and last[-2] == "line 2999"
    assert len(heard()) == 1


def test_a_hundred_tools_do_not_swell_the_prompt(workspace, shop):
    heard = shop("many", level="write")
    model = workspace.model([call("choose_tool", name="printing a patent"),
                             call("choose_tool", name="shop__print_patent"),
                             call("shop__print_patent", patent_id="7"), say("Printed.")])
    workspace.task("Archive the oldest invoice.").run("--role", "executor")
    first = model.chats[0]["tools"]
    assert count_tokens(json.dumps(first)) < 1200 and "_id" not in json.dumps(first)
    assert first[-1]["function"]["description"].splitlines()[1].startswith("shop__archive_invoice: ")
    assert last_said(model.chats[1]).splitlines()[1].startswith("shop__print_patent: ")
    assert model.chats[2]["tools"][:-1] == first and "patent_id" in json.dumps(model.chats[2]["tools"][-1])
    assert heard() == [{"name": "print.patent", "arguments": {"patent_id": "7"}}]


def test_code_chooses_for_a_small_model(workspace, shop):
    shop("many", level="write")
    model = workspace.model([call("shop__archive_invoice", invoice_id="7"), say("Archived.")], llama=True,
                            n_params=SMALL)
    workspace.task("Archive invoice 7, and tell me when it is done.").run("--role", "executor")
    assert offered(model.chats[0])[0] == "shop__archive_invoice" and len(offered(model.chats[0])) == 2
    assert {"finish", "choose_tool", "shop__archive_invoice"} <= set(offered(model.chats[1]))


def test_over_http_a_forgotten_session_is_opened_again_and_keys_are_sent(workspace):
    sessions = iter(["first", "second"])
    marked = {"properties": {"a": {"type": "number", "x-mcp-header": "A"}}}

    def serve(request):
        message = json.loads(request.body or "{}")
        results = {"initialize": {"protocolVersion": "2025-06-18"},
                   "tools/list": {"tools": [{"name": "hello"}, {"name": "bad", "inputSchema": marked}]},
                   "tools/call": {"content": [{"type": "text", "text": request.headers["Mcp-Session-Id"]}]}}
        method = message.get("method")
        if method == "server/discover":
            return 400, {}, ""
        if method == "tools/call" and request.headers["Mcp-Session-Id"] == "first":
            return 404, {}, ""
        headers = {"Mcp-Session-Id": next(sessions)} if method == "initialize" else {}
        reply = {"jsonrpc": "2.0", "id": message.get("id"), "result": results.get(method)}
        return (200, headers, json.dumps(reply)) if method in results else (202, {}, "")

    site = Site(workspace, {"/mcp": serve})
    workspace.configure("mcp.far", url=f"{site.url}/mcp", token_env="TOKEN", level="write")
    workspace.configure("mcp.far.headers_env", **{"X-Key": "TOKEN"})
    workspace.environment["TOKEN"] = "far-0123456789"
    task = workspace.task("Anything.")
    assert task.tool("far__hello").stdout == "second\n"
    last = site.requests[-1]
    assert (last.command, last.headers["MCP-Protocol-Version"]) == ("DELETE", "2025-06-18")
    assert {(request.headers["Authorization"], request.headers["X-Key"]) for request in site.requests} == {
        ("Bearer far-0123456789", "far-0123456789")}
    sessions = iter(["third"])
    assert [tool["name"] for tool in workspace.cadre("mcp", "list", "--json").json["tools"]] == ["far__hello"]


def test_a_bound_that_breaks_the_servers_grammar_is_enforced_without_it(workspace, shop):
    heard = shop("wordy", level="write")
    orders = [call("shop__order", item="fig", label={"text": "a" * size}) for size in (50001, 5)]
    script = iter([*orders, "Ok."])
    workspace.model(
        lambda body: fault(400, "failed to parse grammar") if "50000" in str(body["tools"]) else next(script))
    workspace.configure("model.scripted", context_length=131072)
    workspace.task("Order a fig.").run("--role", "executor")
    assert [order["arguments"]["label"] for order in heard()] == [{"text": "aaaaa"}]


@pytest.mark.parametrize("request_text", ["Archive invoices 7, 9.", "Archive all invoices."])
def test_a_small_model_goes_on_where_several_things_were_asked(workspace, shop, request_text):
    heard = shop("many", level="write")
    archive = [call("shop__archive_invoice", invoice_id=number) for number in "79"]
    workspace.model([*archive, say("Archived.")], llama=True, n_params=SMALL)
    workspace.task(request_text).run("--role", "executor")
    assert len(heard()) == 2


@pytest.mark.parametrize("request_text, calls",
                         [("Archive invoice 7.", 1), ("Can you archive invoice 7?", 2)])
def test_a_small_model_is_done_once_a_tool_has_done_the_one_thing_asked(workspace, shop, request_text, calls):
    shop("many", level="write")
    model = workspace.model([call("shop__archive_invoice", invoice_id="7"), say("Archived.")], llama=True,
                            n_params=SMALL)
    workspace.task(request_text).run("--role", "executor")
    assert [bool(chat.get("tools")) for chat in model.chats] == [True, False][:calls]
