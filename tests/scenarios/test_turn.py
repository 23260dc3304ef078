"""One role's turn: mistakes, limits and the context window."""

import json
import re

import pytest
from harness import FAILED, WAITING
from scripted import SMALL, Hold, call, count_tokens, fault, render_prompt, say
from team import asked, brief_of, held, last_said, run_plan, step, team, tools_of, writes

REFLECTION = "Find the cause, then change the call."
BAD_CALLS = [call("write", path="outbox/note.md")] * 4 + [say("I could not work out the write tool.")]


def raw_call(name, arguments):
    return {"calls": [{"name": name, "arguments": arguments}]}


def together(*replies):
    return {"calls": [item for reply in replies for item in reply["calls"]]}


def test_a_role_writes_a_file_and_its_result_is_printed(workspace):
    model = workspace.model([call("write", path="outbox/a.txt", content="hi"), say("Written.")])
    task = workspace.task("Greet me.", files={"names.txt": "Ada"})
    assert task.run("--role", "writer").stdout == "Written.\n"
    assert task.outbox() == {"a.txt": "hi"}
    assert len(model.chats) == 2


def test_a_role_has_the_prompt_and_the_tools_that_config_gives_it(workspace):
    model = workspace.model([say("Hello.")])
    workspace.configure("role.executor", system_prompt="You are terse.", tools=["read", "write"])
    workspace.task("Greet me.").run("--role", "executor")
    assert model.chats[0]["messages"][0]["content"].startswith("You are terse.\n")
    assert tools_of(model.chats[0]) == ["read", "write", "finish"]


@pytest.mark.parametrize("reply", [
    raw_call("write", "{path: 'outbox/a.txt', content: 'hi',}"),
    raw_call("write", json.dumps(json.dumps({"path": "outbox/a.txt", "content": "hi"}))),
    raw_call(" Write ", {"path": "outbox/a.txt", "content": "hi"}),
    say('<tool_call>{"name": "write", "arguments": {"path": "outbox/a.txt", "content": "hi"}}</tool_call>'),
    say("I will write it.\n<function=write>\n<parameter=path>\noutbox/a.txt\n</parameter>\n"
        "<parameter=content>\nhi\n</parameter>\n</function>\n</tool_call>"),
], ids=["json5", "encoded twice", "name", "json in content", "tags in content"])
def test_an_unambiguous_slip_is_repaired_without_asking_again(workspace, reply):
    model = workspace.model([reply, say("Ready.")])
    task = workspace.task("Greet me.")
    assert task.run("--role", "writer").stdout == "Ready.\n"
    assert task.outbox() == {"a.txt": "hi"}
    assert len(model.chats) == 2


@pytest.mark.parametrize("reply, named", [
    (call("write", path="outbox/a.txt"), "content"),
    (call("exec", command="true"), "The tools are: read, write"),
    (raw_call("write", '{"path": "outbox/a.txt", "content": "h'), "Error"),
    ({"reasoning": "I might call write."}, "no tool call"),
    (say("The first half of an ans", finish="length"), "length limit"),
], ids=["missing argument", "another role's tool", "broken json", "only thinking", "cut short"])
def test_a_mistake_goes_back_to_the_model_and_nothing_runs(workspace, reply, named):
    model = workspace.model([reply, say("Hello.")])
    task = workspace.task("Greet me.")
    assert task.run("--role", "writer").stdout == "Hello.\n"
    assert named in last_said(model.chats[1])
    assert task.outbox() == {"answer.md": "Hello.\n"}


def test_a_made_up_result_is_dropped_and_the_call_is_run(workspace):
    lie = '<tool_call>{"name": "read", "arguments": {"path": "inbox/n.txt"}}</tool_call>\n' \
          "<tool_response>1000</tool_response>\nThe number is 1000."
    model = workspace.model([say(lie), say("7319")])
    assert workspace.task("Which number?", {"n.txt": "7319"}).run("--role", "writer").stdout == "7319\n"
    assert last_said(model.chats[1]) == "7319"
    assert "1000" not in json.dumps(model.chats[1]["messages"])


@pytest.mark.parametrize("first",
                         [call("read", path="inbox/n.txt"), call("write", path="inbox/a", content="")],
                         ids=["a read", "a failure"])
def test_finishing_before_seeing_a_result_does_not_count(workspace, first):
    model = workspace.model([together(first, call("finish", result="Pears.")), say("Figs.")])
    assert workspace.task("Which fruit?", {"n.txt": "figs"}).run("--role", "writer").stdout == "Figs.\n"
    assert "finish again" in last_said(model.chats[1])


def test_writing_and_finishing_can_share_a_reply(workspace):
    workspace.model([together(call("write", path="outbox/a.txt", content="a"), *writes("b.txt", "b"))])
    task = workspace.task("Write both.")
    task.run("--role", "writer")
    assert task.outbox() == {"a.txt": "a", "b.txt": "b"}


def test_three_corrections_are_allowed_and_a_good_call_starts_the_count_again(workspace):
    workspace.model([*BAD_CALLS[:3], call("write", path="outbox/a.txt", content="a"), *BAD_CALLS[:3],
                     "Ready."])
    assert workspace.task("Greet me.").run("--role", "writer").stdout == "Ready.\n"


def test_after_three_corrections_the_role_reports_in_plain_text(workspace):
    model = workspace.model(BAD_CALLS)
    task = workspace.task("Greet me.")
    failed = task.run("--role", "writer", expect=FAILED)
    assert [bool(tools_of(body)) for body in model.chats] == [True] * 4 + [False]
    assert "STUCK" in failed.stderr
    assert "I could not work out the write tool." in failed.stderr
    log = workspace.cadre("log", task.name).stdout
    assert log.count("!!! STUCK") == 1 and "I could not work out the write tool." in log
    assert task.outbox() == {}


def test_the_owner_hands_a_stuck_step_to_another_role(workspace):
    model = workspace.model(team({"Do note.": BAD_CALLS, "Give content too.": writes("note.md", "hi")},
                                 replans=[{"hand_to": "executor", "advice": "Give content too."}]))
    task = workspace.task("Greet me.")
    run_plan(task, [step("note")])
    [replan] = asked(model, "replan")
    assert "I could not work out the write tool." in brief_of(replan)
    roles = [event["role"] for event in task.events("started", step="note")]
    assert roles == ["writer", "project_owner", "executor"]
    assert task.outbox() == {"note.md": "hi"}


@pytest.mark.parametrize("hand_to", ["person", "executor"])
def test_a_person_is_called_when_the_owner_cannot_help(workspace, hand_to):
    model = workspace.model(team({"Do note.": BAD_CALLS, "Give content too.": writes("note.md", "hi")},
                                 replans=[{"hand_to": hand_to, "advice": "Try harder."}]))
    task = workspace.task("Greet me.")
    run_plan(task, [step("note")], "--yes", expect=WAITING)
    [question] = task.view()["approvals"]
    assert question["kind"] == "help" and "I could not work out the write tool." in question["text"]
    workspace.cadre("approve", question["id"], "--note", "Give content too.")
    assert task.outbox() == {"note.md": "hi"}
    assert len(asked(model, "replan")) == 1


def test_a_person_can_stop_a_stuck_task(workspace):
    workspace.model(team({"Do note.": BAD_CALLS}, replans=[{"hand_to": "person", "advice": "No idea."}]))
    task = workspace.task("Greet me.")
    run_plan(task, [step("note")], expect=WAITING)
    workspace.cadre("reject", task.view()["approvals"][0]["id"], expect=FAILED)
    assert "could not make a valid tool call" in task.view()["reason"]


def test_reflection_follows_only_a_failure_or_an_empty_result(workspace):
    model = workspace.model([call("read", path="inbox/a.txt"), call("read", path="inbox/b.txt"),
                             call("grep", pattern="pears"), say("Apples.")])
    workspace.task("Which fruit?", {"a.txt": "apples"}).run("--role", "writer")
    worked, failed, empty = map(last_said, model.chats[1:])
    assert worked == "apples"
    assert failed.endswith(REFLECTION)
    assert "That found nothing." in empty


@pytest.mark.parametrize("configured, calls", [(None, 20), (3, 3)])
def test_the_step_limit_fails_the_task_and_keeps_its_work(workspace, configured, calls):
    model = workspace.model(lambda body: call("write", path="outbox/n.txt", content=str(len(model.chats))))
    if configured:
        workspace.configure("role.writer", max_steps=configured)
    task = workspace.task("Count.")
    assert f"within {calls} calls" in task.run("--role", "writer", expect=FAILED).stderr
    assert len(model.chats) == calls
    assert task.outbox() == {"n.txt": str(calls)}


@pytest.mark.parametrize("cycle, calls", [
    ([call("read", path="inbox/a.txt")], 3),
    ([call("read", path="inbox/a.txt"), call("grep", pattern="a")], 5),
    ([call("read", path="inbox/gone.txt", line=line) for line in (1, 2, 3)], 3),
], ids=["one call", "two in turn", "one error"])
def test_a_repeated_outcome_ends_the_turn(workspace, cycle, calls):
    model = workspace.model(cycle * 20)
    task = workspace.task("Look.", {"a.txt": "a"})
    assert "same outcome" in task.run("--role", "writer", expect=FAILED).stderr
    assert len(model.chats) == calls


def test_checking_again_after_each_change_is_not_a_loop(workspace):
    rounds = [[call("write", path="outbox/a.txt", content=text), call("grep", pattern="typo")]
              for text in "abcd"]
    workspace.model([*sum(rounds, []), say("Clean.")])
    assert workspace.task("Tidy up.").run("--role", "writer").stdout == "Clean.\n"


@pytest.mark.parametrize("slow", ["model", "tool"])
def test_task_timeout_cuts_off_a_slow_step(workspace, slow):
    forever = held(say("Late."), Hold()) if slow == "model" else call("run_python", code="while True: pass")
    workspace.model([call("write", path="outbox/a.txt", content="a"), forever])
    workspace.configure("team", task_timeout=1)
    task = workspace.task("Take your time.")
    assert "within 1 seconds (task_timeout" in task.run("--role", "executor", expect=FAILED).stderr
    assert task.outbox() == {"a.txt": "a"}


def test_each_prompt_extends_the_one_before(workspace):
    model = workspace.model([call("read", path="inbox/a.txt"), call("read", path="inbox/b.txt"), BAD_CALLS[0],
                             {"reasoning": "Hmm."}, *writes("a.md", "a"), say("Hello.")])
    workspace.task("Copy it.", {"a.txt": "a"}).run("--role", "writer")
    for before, after in zip(model.chats, model.chats[1:]):
        assert render_prompt(after).startswith(render_prompt(before)[:-2])
    workspace.task("Say something else.").run("--role", "writer")
    first, other_task = model.chats[0], model.chats[6]
    assert (other_task["tools"], other_task["messages"][0]) == (first["tools"], first["messages"][0])


def test_the_open_loop_works_when_the_template_has_no_tools(workspace):
    model = workspace.model([say({"name": "read", "arguments": {"path": "inbox/n.txt"}}),
                             say({"name": "finish", "arguments": {"result": "7319"}})],
                            llama=True, tools=False)
    assert workspace.task("Which number?", {"n.txt": "7319"}).run("--role", "writer").stdout == "7319\n"
    assert not any("tools" in body for body in model.chats)
    speakers = [message["role"] for message in model.chats[1]["messages"]]
    assert speakers == ["system", "user", "assistant", "user"]
    assert "7319" in last_said(model.chats[1])


class Reader:
    """Reads inbox/long.txt page by page, and refuses what a real server with this window would."""

    def __init__(self, window):
        self.window = window
        self.pages = []
        self.refusals = 0

    def __call__(self, body):
        if count_tokens(render_prompt(body)) + body["max_tokens"] > self.window:
            self.refusals += 1
            return fault(400, "the request exceeds the available context size")
        if body["messages"][-1]["role"] != "tool":
            return say("NOTES: nothing so far.") if self.pages else call("read", path="inbox/long.txt")
        page, _, onward = last_said(body).rpartition("\n")
        self.pages.append(page + "\n")
        line = re.search(r"line=(\d+)", onward)
        return call("read", path="inbox/long.txt", line=int(line[1])) if line else say("Read to the end.")


@pytest.mark.parametrize("size", [{}, {"n_params": SMALL}], ids=["large", "small"])
@pytest.mark.parametrize("request_text, line", [
    ("Read long.txt and tell me what it says.", "Line {} says that the shop counts its stock on Friday.\n"),
    ("请通读 long.txt，告诉我它讲了什么。", "第{}行：仓库周五盘点库存，请各部门提前报送数据。\n"),
], ids=["english", "chinese"])
def test_a_long_file_is_paged_and_compacted_within_the_window(workspace, request_text, line, size):
    reader = Reader(window=4096)
    model = workspace.model(reader, llama=True, window=4096, **size)
    workspace.configure("team", max_steps=60)
    text = "".join(line.format(number) for number in range(400))
    task = workspace.task(request_text, {"long.txt": text})
    task.run("--role", "writer")
    assert "".join(reader.pages) == text
    assert reader.refusals == 0
    assert task.events("compacted")
    assert all(request_text in brief_of(body) for body in model.chats)
    assert ("NOTES" in brief_of(model.chats[-1])) == (not size)


def test_many_long_results_in_one_reply_are_cut_to_fit(workspace):
    reads = together(*[call("read", path="inbox/long.txt", line=1 + 200 * page) for page in range(8)])
    model = workspace.model([reads, say("Read.")], llama=True, window=4096)
    text = "".join(f"Line {number} is one of very many lines.\n" for number in range(2000))
    workspace.task("Read it.", {"long.txt": text}).run("--role", "writer")
    assert count_tokens(render_prompt(model.chats[1])) + model.chats[1]["max_tokens"] <= 4096
    assert [message["role"] for message in model.chats[1]["messages"]].count("tool") == 8


def test_a_server_with_a_smaller_window_than_it_states_gets_a_compacted_prompt(workspace):
    reads = [call("read", path="inbox/a.txt"), call("grep", pattern="apples")]
    model = workspace.model([*reads, fault(400, "context_length_exceeded"), say("NOTES: apples."),
                             say("Apples.")])
    assert workspace.task("Which fruit?", {"a.txt": "apples"}).run("--role", "writer").stdout == "Apples.\n"
    assert "NOTES: apples." in brief_of(model.chats[-1])
    assert len(model.chats[-1]["messages"]) == 4


def test_a_request_too_long_for_the_window_is_refused_and_never_cut(workspace):
    model = workspace.model(llama=True, window=4096)
    failed = workspace.task("Mind this detail. " * 2000).run("--role", "writer", expect=FAILED)
    assert "does not fit the model's window of 4096" in failed.stderr
    assert model.chats == []


def test_a_nul_or_half_a_surrogate_from_the_model_cannot_damage_the_journal(workspace):
    odd = '{"findings": [{"criterion": 1, "problem": "a\\u0000b\\ud800", "blocking": false}]}'
    script, verdicts = team({"Do note.": writes("note.md", "hi")}), [raw_call("verdict", odd)]
    workspace.model(lambda body: verdicts.pop() if verdicts and "verdict" in tools_of(body) else script(body))
    task = workspace.task("Greet me.")
    run_plan(task, [step("note")])
    assert task.view()["status"] == "done"


@pytest.mark.parametrize("name, reads", [("rows.csv", False), ("rows.txt", True)])
def test_a_small_model_queries_a_table_instead_of_paging_through_it(workspace, name, reads):
    offered = []

    def reply(body):
        offered.extend(tool["function"]["name"] for tool in body.get("tools", []))
        return say("Nothing to do.")

    workspace.model(reply, llama=True, n_params=SMALL)
    task = workspace.task("Look for anything odd.", {name: "shop,n\n" + "north,1\n" * 3000})
    task.run("--role", "executor", expect=None)
    assert "write" in offered and ("read" in offered) == reads
