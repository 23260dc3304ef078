"""One task's graph: validation, parallel steps, and a person's say in the plan."""

import threading

import pytest
from harness import BAD_INPUT, FAILED, WAITING, write
from scripted import PATIENCE, Hold, call, say
from team import asked, brief_of, duty_of, held, last_said, propose, run_plan, step, team, writes

GREETER = {"Greet me.": writes("hello.md", "hello"), "in French": writes("hello.md", "bonjour")}


@pytest.mark.parametrize("steps, named", [
    ([step("a", after=["b"]), step("b", after=["a"])], "cycle"),
    ([step("a", after=["a"])], "cycle"),
    ([step("a", after=["gone"])], "gone"),
    ([step("a"), step("a")], "id is taken"),
    ([step("review")], "id is taken"),
    ([step("../a", outputs=[])], "id"),
    ([step("a", role="writter")], 'Did you mean "writer"'),
    ([step("a", role="reviewer")], "may not write"),
    ([step("a", inputs=["inbox/gone.csv"])], "inbox/gone.csv"),
    ([step("a", outputs=["outbox/../inbox/a.md"])], "under outbox/"),
    ([step("a"), step("b", outputs=["outbox/a.md"])], "at the same time"),
    ([step("a", form="juggle")], "juggle"),
    ([], "plan.yaml"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_plan_that_cannot_run_is_refused_before_any_work(workspace, steps, named):
    model = workspace.model(team())
    assert named in run_plan(workspace.task("Greet me."), steps, expect=BAD_INPUT).stderr
    assert asked(model, "work") == []


def test_a_refused_plan_can_be_corrected(workspace):
    workspace.model(team({"Do a.": writes("a.md", "A")}))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a", role="nobody")], expect=BAD_INPUT)
    write(task.path / "logs/plan.yaml", "\ufeff- id: a\r\n  role: writer\r\n  brief: Do a.\r\n")
    task.run()
    assert task.outbox() == {"a.md": "A"}


def test_independent_steps_overlap_and_the_next_gets_their_files(workspace):
    left, right = Hold(), Hold()
    model = workspace.model(team({
        "Do left.": [call("write", path="outbox/left.md", content="west"), held(say("Left is up."), left)],
        "Do right.": [call("write", path="outbox/right.md", content="east"),
                      held(say("Right is up."), right)],
        "Do both.": [call("read", path="outbox/right.md"), *writes("both.md", "west, east")],
    }))
    task = workspace.task("Greet me.")
    # The order follows from the inputs alone.
    plan = [step("both", inputs=["outbox/left.md", "outbox/right.md"]), step("left"), step("right")]
    run = workspace.start("approve", propose(task, plan))
    left.wait()
    right.wait()
    view = task.view()
    states = {item["id"]: item["state"] for item in view["steps"]}
    assert view["status"] == states["left"] == states["right"] == "running" and states["both"] == "pending"
    assert task.outbox() == {}
    left.release()
    right.release()
    run.finish()
    opening, after_read, _ = asked(model, "work", "Do both.")
    assert all(text in brief_of(opening) for text in ("west", "east", "Left is up.", "Right is up."))
    assert last_said(after_read) == "east"
    assert task.outbox() == {"both.md": "west, east", "left.md": "west", "right.md": "east"}


def test_with_one_at_a_time_a_step_still_sees_nothing_of_its_neighbour(workspace):
    model = workspace.model(team({"Do a.": writes("a.md", "private to a"),
                                  "Do b.": [call("read", path="outbox/a.md"), *writes("b.md", "B")]}))
    workspace.configure("team", parallel_tasks=1)
    task = workspace.task("Greet me.")
    run_plan(task, [step("a"), step("b")])
    order = [(event["type"], event["step"]) for event in task.events(role="writer")]
    assert order.index(("ended", "a")) < order.index(("started", "b"))
    assert "private to a" not in str(asked(model, "work", "Do b."))


def test_a_write_on_a_stale_base_goes_back_to_the_model(workspace):
    a_wrote, b_writes = Hold(), Hold()
    model = workspace.model(team({
        "Do a.": [call("write", path="outbox/list.md", content="apples"), held(say("A is in."), a_wrote)],
        "Do b.": [held(call("write", path="outbox/list.md", content="pears"), b_writes),
                  call("read", path="outbox/list.md"), *writes("list.md", "apples, pears")],
    }))
    task = workspace.task("Greet me.")
    run = workspace.start("approve", propose(task, [step("a", outputs=[]), step("b", outputs=[])]))
    a_wrote.wait()
    b_writes.release()
    a_wrote.release()
    run.finish()
    _, conflict, reread, _ = map(last_said, asked(model, "work", "Do b."))
    assert "Another step changed outbox/list.md first" in conflict
    assert reread == "apples"
    assert task.outbox() == {"list.md": "apples, pears"}


def test_many_parallel_steps_lose_nothing(workspace):
    names = [f"s{number:02}" for number in range(24)]
    script = team({f"Do {name}.": writes(f"{name}.md", name) for name in names})
    eight_at_once = threading.Barrier(8, timeout=PATIENCE)

    def in_batches(body):
        if duty_of(body) == "work" and len(body["messages"]) == 2:
            eight_at_once.wait()
        return script(body)

    model = workspace.model(in_batches)
    workspace.configure("team", parallel_tasks=8)
    task = workspace.task("Greet me.")
    run_plan(task, [step(name) for name in names])
    assert task.outbox() == {f"{name}.md": name for name in names}
    assert [event["seq"] for event in task.events()] == list(range(1, len(task.events()) + 1))
    assert workspace.cadre("usage", "--json").json["total"]["calls"] == len(model.chats)


def test_a_failed_step_stops_what_follows_it(workspace):
    model = workspace.model(team({"Do a.": writes("a.md", "A"),
                                  "Do b.": [call("finish", status="failed", result="There is no data.")]}))
    task = workspace.task("Greet me.")
    failed = run_plan(task, [step("a"), step("b", after=["a"]), step("c", after=["b"])], expect=FAILED)
    assert 'Step "b" failed. There is no data.' in failed.stderr
    assert asked(model, "work", "Do c.") == asked(model, "review") == []
    assert task.outbox() == {"a.md": "A"}


def test_without_the_plan_option_nothing_waits(workspace):
    workspace.model(team(GREETER))
    task = workspace.task("Greet me.")
    task.run()
    assert task.outbox() == {"hello.md": "hello"}
    assert [item["kind"] for item in task.view()["steps"]] == ["plan", "work", "review", "deliver"]


def test_a_plan_waits_until_it_is_approved_once(workspace):
    model = workspace.model(team(GREETER))
    task = workspace.task("Greet me.")
    assert "cadre approve task-001.1" in task.run("--plan", expect=WAITING).stdout
    drafting = len(model.chats)
    task.run(expect=WAITING)
    [question] = workspace.cadre("approvals", "--json").json["approvals"]
    assert (question["id"], question["kind"]) == ("task-001.1", "plan") and "Greet me." in question["text"]
    assert len(model.chats) == drafting
    workspace.cadre("approve", "task-001.1")
    assert task.outbox() == {"hello.md": "hello"}
    for verb in ("approve", "reject"):
        assert "already decided: approved" in workspace.cadre(verb, "task-001.1", expect=BAD_INPUT).stderr
    assert len(asked(model, "work")) == 2
    assert workspace.cadre("approvals", "--json").json == {"approvals": []}


def test_a_brief_comes_through_the_plan_file_unchanged(workspace):
    request = '  Greet me.\n- key: "value" # not a comment\n\n\t第三行：{braces} \\ 😀\n---\n[end]'
    model = workspace.model(team(GREETER))
    workspace.task(request).run("--plan", "--yes")
    assert all(line.strip() in brief_of(asked(model, "work")[0]) for line in request.splitlines())


def test_a_rejected_plan_does_no_work(workspace):
    model = workspace.model(team(GREETER))
    workspace.task("Greet me.").run("--plan", expect=WAITING)
    assert "The plan was rejected." in workspace.cadre("reject", "task-001.1", expect=FAILED).stderr
    assert asked(model, "work") == []


def test_every_change_that_was_asked_for_reaches_the_work(workspace):
    model = workspace.model(team(GREETER))
    task = workspace.task("Greet me.")
    task.run("--plan", expect=WAITING)
    notes = ["Say it in French.", "Keep it short.", "Be polite."]
    for number, note in enumerate(notes, 1):
        assert note in workspace.cadre("reject", f"task-001.{number}", "--note", note, expect=WAITING).stdout
    workspace.cadre("approve", "task-001.4")
    assert all(note in brief_of(asked(model, "work")[0]) for note in notes)
    assert task.outbox() == {"hello.md": "bonjour"}


def test_approving_one_plan_does_not_approve_the_plan_for_a_changed_request(workspace):
    model = workspace.model(team(GREETER))
    task = workspace.task("Greet me.")
    task.run("--plan", expect=WAITING)
    write(task.path / "inbox/request.md", "Greet me in French.")
    assert "Greet me in French." in workspace.cadre("approve", "task-001.1", expect=WAITING).stdout
    assert asked(model, "work") == []


def test_asking_for_a_plan_after_one_role_had_the_task_brings_in_the_team(workspace):
    workspace.model(team(GREETER))
    task = workspace.task("Greet me.")
    task.run("--role", "writer")
    task.run("--plan", expect=WAITING)
