"""What work costs, and the budgets that pause it."""

import datetime
import json

import pytest
from harness import BAD_INPUT, FAILED, WAITING, read_lines, write
from office import Office, delegate
from scripted import ScriptedServer, call, delta, fault, say
from team import propose, step, team, writes
from vendors import ask, use

USAGE = {"prompt_tokens": 900, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 500}}
PRICES = {"input_price": 1000, "cached_price": 200, "output_price": 5000}  # which make each call cost 1


def steady(calls):
    """Each task takes that many calls of 1,000 tokens."""
    def reply(body):
        done = sum(message["role"] == "assistant" for message in body["messages"]) + 1
        return {**(call("write", path=f"outbox/{done}.txt", content="a") if done < calls else say("Done.")),
                "usage": USAGE}
    return ScriptedServer(reply)


def test_usage_shows_tokens_cache_time_and_money_by_day_task_role_and_model(workspace):
    use(workspace, steady(2), **PRICES)
    ask(workspace)
    ask(workspace, "Greet me again.", role="executor")
    shown = workspace.cadre("usage", "--json").json
    assert shown["total"] == {"calls": 4, "prompt": 3600, "cached": 2000, "generated": 400,
                              "cost": pytest.approx(4), "ms": shown["total"]["ms"]}
    assert [len(shown[by]) for by in ("task", "role", "model")] == [2, 2, 1]
    assert all(datetime.date.fromisoformat(day) for day in shown["day"]) and shown["day"]
    assert "cost: 2.0000" in workspace.cadre("usage", "task-001").stdout


@pytest.mark.parametrize("budget, head", [
    ({"task_tokens": 2000}, ""), ({"task_money": 1.5}, ""), ({"day_tokens": 2000}, ""),
    ({"day_money": 1.5}, ""), ({"task_tokens": 1000000}, "---\nbudget:\n  tokens: 2000\n---\n"),
], ids=str)
def test_a_budget_pauses_and_each_approval_allows_as_much_again(workspace, budget, head):
    model = use(workspace, steady(5), **PRICES)
    workspace.configure("budget", **budget)
    task = ask(workspace, head + "Work.", expect=WAITING)
    task.run("--yes", expect=WAITING)
    assert len(model.chats) == 2 and [question["kind"] for question in task.view()["approvals"]] == ["budget"]
    workspace.cadre("approve", "task-001.1", expect=WAITING)
    assert len(model.chats) == 4
    workspace.cadre("approve", "task-001.2")
    assert len(model.chats) == 5


def test_a_rejection_pauses_the_task_and_a_higher_budget_lets_it_go_on(workspace):
    model = use(workspace, steady(3))
    workspace.configure("budget", task_tokens=1000)
    task = ask(workspace, expect=WAITING)
    workspace.cadre("reject", "task-001.1", expect=FAILED)
    assert (task.view()["status"], len(model.chats)) == ("paused", 1)
    workspace.configure("budget", task_tokens=9000)
    assert task.run("--role", "writer").stdout == "Done.\n"


def test_a_days_budget_and_its_rise_hold_for_every_task_but_only_that_day(workspace):
    use(workspace, steady(1))
    workspace.configure("budget", day_tokens=2000)
    for number in range(5):
        ask(workspace, f"Say {number}.", expect=WAITING if number in (2, 4) else 0)
        if number == 2:
            workspace.cadre("approve", "task-003.1")
    journal = workspace.path / "logs/journal.jsonl"
    long_ago = [{**entry, "time": "2020-01-01T12:00:00Z"}
                for entry in read_lines(journal) if "day" not in entry]
    write(journal, "".join(json.dumps({**entry, "seq": n}) + "\n" for n, entry in enumerate(long_ago, 1)))
    ask(workspace, "Say more.")


def test_steps_that_run_together_share_one_question(workspace):
    workspace.model(team({f"Do {name}.": writes(f"{name}.md", name) for name in "abc"}))
    task = workspace.task("Write three files.")
    plan = propose(task, [step(name) for name in "abc"])
    workspace.configure("budget", task_tokens=1)
    workspace.cadre("approve", plan, expect=WAITING)
    [question] = task.view()["approvals"]
    workspace.configure("budget", task_tokens=1000000)
    workspace.cadre("approve", question["id"])
    assert {"a.md", "b.md", "c.md"} <= task.outbox().keys()


def test_a_budget_of_money_does_not_overlook_a_cloud_model_with_no_prices(workspace):
    model = use(workspace, steady(1), cloud=True)
    workspace.configure("cloud", enabled=True)
    workspace.configure("budget", day_money=5)
    assert "input_price" in ask(workspace, expect=BAD_INPUT).ran.stderr
    assert not model.requests


def test_a_reply_that_was_all_thinking_is_paid_for_too(workspace):
    workspace.model([{"reasoning": "Hm", "finish": "length", "usage": USAGE}, say("Hello.", usage=USAGE)])
    task = ask(workspace)
    assert (task.ran.stdout, task.view()["usage"]["generated"]) == ("Hello.\n", 200)


def test_a_reply_that_broke_off_is_charged_to_the_model_that_began_it(workspace):
    broken = {"events": [{**delta(content="Hel"), "usage": USAGE}]}
    use(workspace, ScriptedServer([broken, fault(402)]), fallbacks=["spare"], **PRICES)
    use(workspace, steady(1), "spare")
    assert ask(workspace).ran.stdout == "Done.\n"
    shown = workspace.cadre("usage", "--json").json["model"]
    assert (shown["main"]["calls"], shown["main"]["cost"]) == (1, pytest.approx(1))
    assert shown["spare"]["calls"] == 1 and "cost" not in shown["spare"]


def test_embeddings_are_counted_in_a_task_and_outside_one(workspace):
    answer = {"data": [{"embedding": [1, 0]}], "usage": {"prompt_tokens": 1000}}
    workspace.model()
    use(workspace, ScriptedServer(routes={"/v1/embeddings": (200, answer)}), "vectors", **PRICES)
    workspace.configure("team", embedding_model="vectors")
    write(workspace.path / "knowledge/stock.md", "The stock is counted on Friday.")
    workspace.cadre("search", "stock")
    workspace.task("Anything.").tool("search", query="Friday")
    shown = workspace.cadre("usage", "--json").json["task"]
    assert {name: usage["cost"] for name, usage in shown.items()} == {"": 2, "task-001": 1}


def test_a_task_and_its_workers_draw_on_one_budget(workspace):
    script = [delegate(role="writer"), call("write", path="outbox/a.md", content="fig"), say("Only fig."),
              say("It is fig.")]
    office = Office(workspace, worker=[{**reply, "usage": USAGE} for reply in script])
    workspace.configure("role.planner", tools=["read", "write", "delegate"])
    ask(workspace, "---\nbudget:\n  tokens: 2000\n---\nWhich fruit?", role="planner", expect=WAITING)
    assert len(office.asked["worker"]) == 2
    assert "It is fig." in workspace.cadre("approve", "run-001.1").stdout


def test_a_conversation_that_is_over_budget_is_not_summarised(workspace):
    office = Office(workspace, {"llama": True, "window": 4096}, lead=["Lorem ipsum dolor. " * 600, "Yes."],
                    notes=["They said hello."])
    workspace.configure("role.pal", tools=[])
    workspace.configure("budget", task_tokens=1)
    office.chat("--role", "pal", "Hello.")
    office.chat("--role", "pal", "Still there?", expect=WAITING)
    assert not office.asked["notes"]
    workspace.configure("budget", task_tokens=100000)
    workspace.cadre("approve", "pal-chat-001.1")
    assert len(office.asked["notes"]) == 1 and len(office.asked["lead"]) == 2


def test_a_project_heeds_the_model_and_the_money_in_its_front_matter(workspace):
    usual = workspace.model()
    named = use(workspace, steady(9), "named", **PRICES)
    task = workspace.task("---\nteam: writing\nmodel: named\nbudget:\n  money: 0.5\n---\nWork.")
    task.run(expect=WAITING)
    assert [question["limit"] for question in task.events("asked")] == ["task_money"]
    assert len(named.chats) == 1 and not usual.chats
