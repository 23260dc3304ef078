"""A time of day that jumps forwards and back."""

import time
from datetime import datetime, timezone

import pytest
from faults import Clock
from flows import System, closed, instances, run, serve, start, template
from harness import WAITING, Task, read_lines, until
from scripted import Hold, call, say

HOUR, DAY, YEAR = 3600, 86400, 365 * 86400


@pytest.fixture
def clock(workspace, shim):
    """It starts at noon, so that no test runs into midnight."""
    made = Clock(workspace, shim)
    made.jump(DAY // 2 - int(time.time()) % DAY)
    workspace.environment["TZ"] = "UTC"
    return made


def polled(workspace, replies, every, **more):
    system = System(workspace, {"/job": replies})
    poll = {"tool": "job", "until": "found.state = 'done'", "every": every}
    template(workspace, {"step": "only", "tool": "start"},
             tools={"start": system.tool("/start", poll=poll, **more), "job": system.tool("/job", "read")})
    return system


def interrupt_the_wait(workspace):
    command = start(workspace)
    until(lambda: any(Task(workspace, name).events("slept") for name in instances(workspace)))
    command.kill()
    command.wait()


def test_a_timer_that_ran_out_while_nothing_was_running_ends_at_once(workspace, clock):
    system = polled(workspace, [{"state": "done"}], every=HOUR)
    interrupt_the_wait(workspace)
    clock.jump(2 * HOUR)
    run(workspace)
    assert system.paths() == ["/start", "/job"]


def test_a_timer_does_not_wait_for_a_clock_that_was_put_back(workspace, clock):
    system = polled(workspace, [{"state": "running"}, {"state": "done"}], every=0.2)
    interrupt_the_wait(workspace)
    clock.jump(-YEAR)
    run(workspace)
    assert len(system.got("/start")) == 1


def test_polling_gives_up_in_time_although_the_clock_was_put_back(workspace, clock):
    def put_back(_):
        clock.jump(-YEAR)
        return {"state": "running"}

    def a_minute_later(_):
        clock.jump(60)
        return {"state": "running"}

    system = polled(workspace, [put_back, a_minute_later], every=0.01, wait=170)
    assert "170" in run(workspace, expect=WAITING).question["text"] and len(system.got("/job")) <= 4


def test_a_schedule_follows_the_clock_and_serves_no_time_twice(workspace, clock):
    def jump_and_wait(seconds):
        before = mark.stat().st_ino
        clock.jump(seconds)
        until(lambda: mark.stat().st_ino != before)

    template(workspace, {"step": "note", "set": {"day": "${trigger.date}"}},
             trigger={"type": "cron", "cron": "0 6 * * *"})
    mark, today = workspace.path / "logs/workflows/flow.mark", time.time() + clock.ahead
    serve(workspace)
    until(mark.exists)
    for days in (30, -30, 1, -1, 1):
        jump_and_wait(days * DAY)
    assert [closed(workspace, name) for name in instances(workspace)] == ["done"] * 2
    assert {Task(workspace, name).view()["facts"]["note"]["day"] for name in instances(workspace)} == {
        datetime.fromtimestamp(today + days * DAY, timezone.utc).date().isoformat() for days in (1, 30)}


@pytest.mark.parametrize("seconds", [YEAR, -YEAR])
def test_a_jump_during_a_model_call_uses_up_no_time(workspace, clock, seconds):
    hold = Hold()
    model = workspace.model([{**call("write", path="outbox/a.md", content="A"), "hold": hold}, say("Ready.")])
    workspace.configure("team", task_timeout=HOUR)
    task = workspace.task("Greet me.")
    command = task.start("--role", "writer")
    hold.wait()
    clock.jump(seconds)
    hold.release()
    assert command.finish().stdout == "Ready.\n" and len(model.chats) == 2
    assert 0 <= task.view()["usage"]["ms"] < HOUR * 1000


def test_a_days_budget_is_not_renewed_by_coming_back_to_the_day(workspace, clock):
    workspace.model(lambda _: say("Hello."))
    workspace.configure("budget", day_tokens=1)
    serve(workspace)
    for days, expect in [(0, 0), (0, WAITING), (1, 0), (-1, WAITING), (-1, 0)]:
        clock.jump(days * DAY)
        workspace.task(f"Greet me {len(instances(workspace))} times.").run("--role", "writer", expect=expect)
    assert len(read_lines(workspace.path / "logs/journal.jsonl")) == 1 + 3
