"""Several commands in one workspace, and the engine that the host owns."""

import json
import os
import select
import signal

import pytest
from harness import BAD_INPUT, FAILED, INTERRUPTED, WAITING, until, write
from scripted import PATIENCE, Hold, call, engine_launches, say
from team import asked, held, propose, run_plan, step, team, writes

WRITE = call("write", path="outbox/a.md", content="A")
MODEL_FILE = b"GGUF\3\0\0\0" + bytes(16)


@pytest.fixture
def busy(workspace):
    """A host whose task has written a file and now waits for the model. The next reply is "Second."."""
    class Busy:
        hold = Hold()
        model = workspace.model([WRITE, held(say("First."), hold), say("Second.")])
        task = workspace.task("Greet me.")
        host = task.start("--role", "writer")
    Busy.hold.wait()
    return Busy


def test_runs_started_at_the_same_moment_do_the_work_once(workspace):
    model = workspace.model([WRITE, say("Ready.")])
    task = workspace.task("Greet me.")
    runs = [task.start("--role", "writer") for _ in range(6)]
    assert [run.finish().stdout for run in runs] == ["Ready.\n"] * 6
    assert len(model.chats) == 2 and task.outbox() == {"a.md": "A"}
    assert [event["seq"] for event in task.events()] == list(range(1, len(task.events()) + 1))
    assert len(task.events("closed")) == 1


def test_tools_called_at_the_same_moment_all_take_effect(workspace):
    task = workspace.task("Anything.")
    files = [json.dumps({"path": f"outbox/{n}.md", "content": str(n)}) for n in range(12)]
    calls = [workspace.start("tool", "write", file, "--task", task.name) for file in files]
    for command in calls:
        command.finish()
    assert task.outbox() == {f"{n}.md": str(n) for n in range(12)}
    assert len(task.events("result")) == 12


def test_a_busy_host_serves_other_commands(workspace, busy):
    other = workspace.task("Greet me too.")
    done = other.run("--role", "writer")
    assert done.stdout == "Second.\n" and "work (writer)" in done.stderr
    assert busy.task.tool("read", path="outbox/a.md").stdout == "A\n"
    assert "is running" in workspace.cadre("retry", busy.task.name, expect=BAD_INPUT).stderr
    assert (workspace.path / ".cadre/run").stat().st_mode & 0o777 == 0o700
    busy.hold.release()
    assert busy.host.finish().stdout == "First.\n"


@pytest.mark.parametrize("ending", ["killed", "interrupted", "finished"])
def test_a_guest_takes_over_from_a_host_that_has_gone(workspace, busy, ending):
    hold = Hold()
    busy.model.script[2:] = [WRITE, held(say("Lost."), hold), say("Taken over.")]
    other = workspace.task("Greet me too.")
    guest = other.start("--role", "writer")
    hold.wait()
    if ending == "finished":
        busy.hold.release()
    else:
        busy.host.send_signal(signal.SIGKILL if ending == "killed" else signal.SIGINT)
    assert guest.finish().stdout == "Taken over.\n"
    assert len(busy.model.chats) == 5 and other.outbox() == {"a.md": "A"}
    assert busy.task.view()["status"] == ("done" if ending == "finished" else "paused")


def test_a_guest_that_leaves_pauses_only_its_own_task(workspace, busy):
    hold = Hold()
    busy.model.script[2:] = [held(say("Lost."), hold)]
    other = workspace.task("Greet me too.")
    guest = other.start("--role", "writer")
    hold.wait()
    guest.send_signal(signal.SIGINT)
    guest.finish(INTERRUPTED)
    until(lambda: other.events("paused"))
    busy.hold.release()
    assert busy.host.finish().stdout == "First.\n"


def test_cancel_stops_a_run_and_retry_goes_on_from_there(workspace, busy):
    workspace.cadre("cancel", busy.task.name)
    assert "cancelled" in busy.host.finish(FAILED).stdout
    assert "cadre retry" in busy.task.run(expect=FAILED).stdout
    assert len(busy.model.chats) == 2
    assert "Second." in workspace.cadre("retry", busy.task.name).stdout
    assert busy.model.chats[1] == busy.model.chats[2] and busy.task.outbox() == {"a.md": "A"}
    for command in ("cancel", "retry"):
        workspace.cadre(command, busy.task.name, expect=BAD_INPUT)


def test_cancel_withdraws_a_question(workspace):
    model = workspace.model(team())
    task = workspace.task("Greet me.")
    task.run("--plan", expect=WAITING)
    workspace.cadre("cancel", task.name)
    assert workspace.cadre("approvals", "--json").json == {"approvals": []}
    assert "no longer waits" in workspace.cadre("approve", "task-001.1", expect=BAD_INPUT).stderr
    assert asked(model, "work") == []


def test_retry_redoes_only_what_failed_or_was_named(workspace):
    workspace.model(team({"Do a.": writes("a.md", "A"),
                          "Do b.": [call("finish", status="failed", result="No.")]}))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a"), step("b", after=["a"])], expect=FAILED)
    workspace.model(team({"Do b.": writes("b.md", "B")}))
    workspace.cadre("retry", task.name)
    assert task.outbox() == {"a.md": "A", "b.md": "B"}
    workspace.model(team({"Do b.": writes("b.md", "B again")}))
    workspace.cadre("retry", task.name, "b")
    assert task.outbox() == {"a.md": "A", "b.md": "B again"}
    assert "no step “c”" in workspace.cadre("retry", task.name, "c", expect=BAD_INPUT).stderr


def test_of_several_approvals_at_once_one_counts(workspace):
    model = workspace.model(team({"Do a.": writes("a.md", "A")}))
    task = workspace.task("Greet me.")
    question = propose(task, [step("a")])
    approvals = [workspace.start("approve", question) for _ in range(4)]
    assert sorted(command.finish(None).returncode for command in approvals) == [0, 2, 2, 2]
    assert len(task.events("decided")) == 1 and len(asked(model, "work")) == 2


def use_engine(workspace, script, model_file=MODEL_FILE):
    """Returns the folder in which the scripted engine notes its launches."""
    folder = workspace.path.with_name("engine")
    program = workspace.server(script, llama=True).install_engine(folder)
    workspace.configure("engine", server_path=str(program), model_path="models/chat.gguf")
    if model_file is not None:
        write(workspace.path / "models/chat.gguf", model_file)
    return folder


@pytest.mark.parametrize("number", [None, signal.SIGINT, signal.SIGKILL], ids=["done", "int", "kill"])
def test_the_engine_is_never_left_behind(workspace, number):
    hold = Hold()
    folder = use_engine(workspace, [held(say("Hello."), hold)])
    run = workspace.task("Greet me.").start("--role", "writer")
    hold.wait()
    [launch] = engine_launches(folder)
    with open(os.pidfd_open(launch["pid"])) as engine:
        if number:
            run.send_signal(number)
        else:
            hold.release()
        run.finish(None)
        assert select.select([engine], [], [], PATIENCE)[0]


def test_one_engine_serves_every_task_and_is_restarted_when_it_dies(workspace):
    hold = Hold()
    folder = use_engine(workspace, [held(say("Lost."), hold), *[say("Hello.")] * 3])
    run = workspace.task("Greet me.").start(workspace.task("Me too.").name, "--role", "writer")
    hold.wait()
    [launch] = engine_launches(folder)
    os.kill(launch["pid"], signal.SIGKILL)
    assert run.finish().stdout == "Hello.\nHello.\n"
    assert len(engine_launches(folder)) == 2


@pytest.mark.parametrize("model_file", [None, b"<html>Not found</html>", MODEL_FILE + b"broken"],
                         ids=["missing", "not a model", "corrupt"])
def test_a_bad_model_file_gets_one_message_and_the_run_goes_on_once_it_is_fixed(workspace, model_file):
    use_engine(workspace, [say("Hello.")], model_file)
    task = workspace.task("Greet me.")
    stderr = task.run("--role", "writer", expect=BAD_INPUT).stderr
    [message] = [line for line in stderr.splitlines() if line.startswith("cadre:")]
    assert "chat.gguf" in message and "cadre model pull" in message
    write(workspace.path / "models/chat.gguf", MODEL_FILE)
    assert task.run("--role", "writer").stdout == "Hello.\n"
