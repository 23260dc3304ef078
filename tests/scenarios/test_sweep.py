"""A result arrives exactly once, whatever is busy, killed or stuck."""

import json
import shutil
import signal
from datetime import datetime, timedelta

import pytest

from harness import BAD_INPUT, FAILED, read_lines, until
from office import Office, Terminal, delegate, said_to
from ports import free_port
from scripted import Hold, fault, say

FRUIT = "apple, pear, fig, plum, kiwi"


def lead(body):
    return delegate() if len(body["messages"]) == 2 else "Fine."


def rewrite(task, change):
    events = change(read_lines(task.journal))
    task.journal.write_text("".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events))


def cut_before(task, kind):
    """Leaves the journal as a kill just before that event would have."""
    seq = task.events(kind)[0]["seq"]
    rewrite(task, lambda events: [event for event in events if event["seq"] < seq])


def age(task, hours):
    def earlier(event):
        time = datetime.fromisoformat(event["time"].replace("Z", "+00:00")) - timedelta(hours=hours)
        return {**event, "time": time.strftime("%Y-%m-%dT%H:%M:%SZ")}
    rewrite(task, lambda events: [earlier(event) for event in events])


def kill_while_the_worker_works(workspace):
    hold = Hold()
    office = Office(workspace, lead=lead, worker=[say("Lost.", hold=hold), FRUIT])
    chat = workspace.start("chat", "Go.")
    hold.wait()
    until(lambda: office.thread.events("ended"))
    chat.kill()
    chat.wait()
    return office


def test_a_result_waits_in_the_journal_while_the_lead_is_busy(workspace):
    hold = Hold()
    office = Office(workspace, lead=[delegate(), say("On it.", hold=hold), "Done."], worker=[FRUIT])
    chat = workspace.start("chat", "Go.")
    hold.wait()
    until(lambda: office.thread.events("reported"))
    assert len(office.asked["lead"]) == 2
    hold.release()
    assert chat.finish().stdout.count(FRUIT) == 1
    assert len(office.asked["lead"]) == 3 and said_to(office.asked["lead"][2]).count(FRUIT) == 1


def test_a_result_arrives_once_although_the_process_was_killed(workspace):
    office = kill_while_the_worker_works(workspace)
    assert office.meta("run-001")["delivered"] is False
    assert office.chat().stdout.count(FRUIT) == 1
    assert office.chat().stdout == "" and len(office.thread.events("reported")) == 1
    assert len(office.thread.events("delegated")) == 1 and office.meta("run-001")["delivered"]


@pytest.mark.parametrize("crash", ["before the opening", "before the report", "before its receipt"])
def test_a_kill_between_an_intent_and_its_delivery_loses_and_doubles_nothing(workspace, crash):
    office = Office(workspace, lead=lead, worker=lambda _: FRUIT)
    office.chat("Go.")
    run = office.task("run-001")
    if crash == "before the opening":
        last = office.thread.events("delegated")[0]["seq"]
        rewrite(office.thread, lambda events: events[:last])
        shutil.rmtree(run.path / "logs")
    else:
        cut_before(run, "delivered")
    if crash == "before the report":
        cut_before(office.thread, "reported")
    shown = office.chat().stdout
    assert shown.count(FRUIT) == (crash != "before its receipt")
    assert len(office.thread.events("reported")) == len(office.thread.events("delegated")) == 1
    assert len(run.events("opened")) == 1 and office.meta("run-001")["delivered"]


def test_a_result_over_three_hours_late_is_marked_recovered(workspace):
    office = kill_while_the_worker_works(workspace)
    age(office.task("run-001"), 4)
    assert "done, recovered" in office.chat().stdout and office.meta("run-001")["recovered"]


def test_under_serve_work_goes_on_after_the_chat_closes_and_joins_the_digest(workspace):
    hold = Hold()
    office = Office(workspace, lead=lead, worker=[say(FRUIT, hold=hold)])
    serving = office.serve()
    assert "already running" in workspace.cadre("serve", expect=BAD_INPUT).stderr
    terminal = Terminal(workspace)
    terminal.type("Go.\r")
    terminal.expect("Fine.")
    terminal.leave()
    hold.release()
    until(lambda: len(office.thread.events("ended")) == 2 and office.meta("run-001")["delivered"])
    serving.send_signal(signal.SIGTERM)
    serving.finish()
    assert "tasks/run-001/report.md: List the fruit." in workspace.cadre("digest").stdout
    age(office.task("run-001"), 48)
    (workspace.path / ".cadre" / "digested").write_text("2000-01-01")
    result = office.chat()
    [digest] = (workspace.path / "logs" / "digests").iterdir()
    assert result.stdout.count(FRUIT) == 1 and digest.name in result.stderr
    assert "run-001" in digest.read_text()
    assert office.chat().stderr == ""


def test_serve_resumes_what_was_killed_and_leaves_what_was_paused(workspace):
    holds = [Hold(), Hold()]
    office = Office(workspace, worker=[*(say("Lost.", hold=hold) for hold in holds), FRUIT])
    killed, paused = workspace.task("Name fruit."), workspace.task("Name more fruit.")
    for task, hold, number in zip((killed, paused), holds, (signal.SIGKILL, signal.SIGINT)):
        command = task.start("--role", "writer")
        hold.wait()
        command.send_signal(number)
        command.wait()
    office.serve()
    until(lambda: office.meta(killed.name)["status"] == "done")
    assert FRUIT in (killed.path / "report.md").read_text() and paused.view()["status"] == "paused"


def test_a_stuck_run_is_restarted_once_and_the_user_is_told(workspace):
    office = Office(workspace, lead=lead, worker=[{"events": [], "stall": True}, FRUIT])
    workspace.configure("sweep", interval=1, stuck_after=2)
    result = office.chat("Go.")
    assert result.stdout.count(FRUIT) == 1 and result.stderr.count("run-001 was stuck") == 1


def test_a_run_that_is_stuck_again_fails_in_its_thread(workspace):
    office = Office(workspace, lead=lead, worker=lambda _: fault(401, "the key has expired"))
    workspace.configure("sweep", interval=1)
    result = office.chat("Go.", expect=FAILED)
    assert "restarted" in result.stderr and "the key has expired" in result.stdout
    assert len(office.asked["worker"]) == 2 and office.meta("run-001")["status"] == "failed"


def test_a_message_that_cannot_be_delivered_is_seen_and_arrives_once_it_can(workspace, tmp_path):
    office = kill_while_the_worker_works(workspace)
    workspace.configure("sweep", interval=1)
    office.thread.path.rename(tmp_path / "away")
    serving = workspace.start("serve", "--port", free_port())
    assert any("could not be delivered to lead-chat-001" in line for line in serving.stderr)
    until(lambda: "error" in office.meta("run-001"))
    assert not office.meta("run-001")["delivered"]
    assert "lead-chat-001" in office.task("run-001").view()["reason"]
    (tmp_path / "away").rename(office.thread.path)
    until(lambda: office.meta("run-001")["delivered"])
    assert len(office.thread.events("reported")) == 1


def test_a_run_whose_folder_was_removed_is_reported_as_failed(workspace):
    office = kill_while_the_worker_works(workspace)
    shutil.rmtree(office.task("run-001").path)
    assert "run-001 (executor): failed" in office.chat(expect=FAILED).stdout
