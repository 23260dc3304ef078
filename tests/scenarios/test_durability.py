"""Crashes, interruptions and workspaces that have been moved or damaged."""

import itertools
import json
import re
import resource
import shutil
import signal

import pytest
from harness import BAD_INPUT, FAILED, INTERRUPTED, Task, Workspace, read_lines, until, write
from scripted import Hold, call, fault, say
from team import asked, duty_of, finding, held, propose, step, team, writes

APPEND = call("run_python", code="open('outbox/log.txt', 'a').write('once\\n')")
WORK = {"Do log.": [APPEND, say("The line is in.")],
        "Do note.": writes("note.md", "a draft"),
        "Too vague.": [call("edit", path="outbox/note.md", old="a draft", new="a draft, improved"),
                       say("Better.")]}
PLAN = [step("log", role="executor", outputs=["outbox/log.txt"]), step("note", after=["log"])]
OUTBOX = {"log.txt": "once\n", "note.md": "a draft, improved"}


def fussy_team(body):
    """Sends the first draft back. It keeps no state, so it answers a repeated request in the same way."""
    is_improved = "improved" in json.dumps(body)
    verdict = [] if is_improved else [finding("Too vague.", blocking=True, criterion=2)]
    return team(WORK, verdicts=[verdict])(body)


def without_ids(chats):
    """The server numbers its calls, so they differ from run to run."""
    return re.sub(r"call_\d+_", "", json.dumps(chats, indent=1)).splitlines()


def limit_files(size, on_excess=signal.SIG_DFL):
    """The journal is the largest file, so the kernel kills Cadre when it reaches this size."""
    def apply():
        signal.signal(signal.SIGXFSZ, on_excess)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    return {"preexec_fn": apply}


class Rehearsal:
    """A run of PLAN from its approval to its delivery, to be repeated with a fault at some point."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.model = workspace.model(fussy_team)
        self.task = workspace.task("Greet me.")
        self.question = propose(self.task, PLAN)
        self.before = shutil.copytree(workspace.path, workspace.path.with_name("before"))
        self.first = len(self.task.events())
        workspace.cadre("approve", self.question)
        assert self.task.outbox() == OUTBOX
        self.after = shutil.copytree(workspace.path, workspace.path.with_name("after"))
        self.chats = list(self.model.chats)
        self.lines = self.task.journal.read_bytes().splitlines(keepends=True)

    def restore(self, copy):
        shutil.rmtree(self.workspace.path)
        shutil.copytree(copy, self.workspace.path, ignore=shutil.ignore_patterns(".cadre"))

    def middles(self):
        """An offset inside each event between the approval and the last, whose place varies too much."""
        ends = itertools.accumulate(map(len, self.lines))
        return [end - len(line) // 2 for end, line in zip(ends, self.lines)][self.first + 1:-1]

    def resume(self):
        """Only the model calls that are not on record are made, and the outcome is the same."""
        recorded = sum("usage" in event for event in self.task.events())
        self.model.chats.clear()
        self.task.run()
        assert without_ids(self.model.chats) == without_ids(self.chats[recorded:])
        assert self.task.outbox() == OUTBOX
        events = self.task.events()
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert self.task.events("edited") == []
        spent = [event["id"] for event in read_lines(self.workspace.path / "logs/journal.jsonl")[1:]]
        assert len(set(spent)) == len(spent) == len(self.chats)


@pytest.fixture
def rehearsal(workspace):
    return Rehearsal(workspace)


def test_death_in_the_middle_of_every_event(workspace, rehearsal):
    for offset in rehearsal.middles():
        rehearsal.restore(rehearsal.before)
        workspace.cadre("approve", rehearsal.question, expect=-signal.SIGXFSZ, **limit_files(offset))
        rehearsal.resume()


def test_death_straight_after_every_event(workspace, rehearsal):
    """The working copies are ahead of the journal, and the last model call is not in the accounts."""
    for count in range(rehearsal.first + 1, len(rehearsal.lines) + 1):
        rehearsal.restore(rehearsal.after)
        task, accounts = rehearsal.task, workspace.path / "logs/journal.jsonl"
        write(task.journal, b"".join(rehearsal.lines[:count]))
        spent = sum("usage" in event for event in task.events()[:-1])
        write(accounts, b"".join(accounts.read_bytes().splitlines(keepends=True)[:1 + spent]))
        if not task.events("published"):
            shutil.rmtree(task.path / "outbox")
        rehearsal.resume()


def test_a_full_disk_stops_the_run_and_loses_nothing(workspace, rehearsal):
    for offset in rehearsal.middles()[::-5]:
        rehearsal.restore(rehearsal.before)
        stopped = workspace.cadre("approve", rehearsal.question, expect=FAILED,
                                  **limit_files(offset, signal.SIG_IGN))
        assert "journal.jsonl" in stopped.stderr
        rehearsal.resume()


@pytest.mark.parametrize("words, replies", [
    (["--plan", "--yes"], [say("Hello.")]),
    (["--role", "writer"], [call("read", path="gone.txt"), say("Hello, all 4817 of you.")]),
    (["--role", "writer"], writes("hello.md", "Hello, all 4817 of you.")),
], ids=["planning and confirming", "marking an answer", "marking a file"])
def test_death_anywhere_from_the_first_byte(workspace, words, replies):
    model = workspace.model(team({"Greet me.": replies}))
    task = workspace.task("---\nconfirm: true\n---\nGreet me.", {"names.txt": "Ada"})
    words = [*words, "--yes", "--json"]
    [first] = task.run(*words).json["tasks"]
    chats, whole, outbox = list(model.chats), task.journal.read_bytes(), task.outbox()
    for size in [0, 9, *itertools.accumulate(map(len, whole.splitlines(keepends=True)))]:
        write(task.journal, whole[:size])
        shutil.rmtree(workspace.path / ".cadre")
        if not task.events("published"):
            shutil.rmtree(task.path / "outbox")
        recorded = sum("usage" in event for event in task.events())
        model.chats.clear()
        [again] = task.run(*words).json["tasks"]
        assert without_ids(model.chats) == without_ids(chats[recorded:])
        assert (task.outbox(), again["result"], again["notes"]) == (outbox, first["result"], first["notes"])


@pytest.mark.parametrize("number, expect", [(signal.SIGINT, INTERRUPTED), (signal.SIGTERM, INTERRUPTED),
                                            (signal.SIGKILL, -signal.SIGKILL)], ids=["int", "term", "kill"])
def test_a_signal_during_a_model_call_loses_only_that_call(workspace, number, expect):
    hold = Hold()
    model = workspace.model([APPEND, held(say("Lost."), hold), say("The line is in.")])
    task = workspace.task("Add a line.")
    run = task.start("--role", "executor")
    hold.wait()
    run.send_signal(number)
    run.finish(expect)
    assert task.view()["status"] == "paused"
    assert task.run("--role", "executor").stdout == "The line is in.\n"
    assert model.chats[1] == model.chats[2]
    assert model.chats[2]["messages"][2]["tool_calls"][0]["function"]["name"] == "run_python"
    assert task.outbox() == {"log.txt": "once\n"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["int", "kill"])
def test_a_signal_during_generated_code_undoes_its_half_done_work(workspace, number):
    code = "import os\nopen('outbox/log.txt', 'a').write('once\\n')\n" \
           "while not os.path.exists('outbox/go'): pass\nos.remove('outbox/go')"
    model = workspace.model([call("run_python", code=code), say("The line is in.")])
    task = workspace.task("Add a line.")
    copy = task.path / "logs/steps/work/outbox"
    run = task.start("--role", "executor")
    until(lambda: (copy / "log.txt").exists())
    run.send_signal(number)
    run.finish(None)
    (copy / "stale").touch()
    run = task.start("--role", "executor")
    until(lambda: len(task.events("call")) == 2)
    (copy / "go").touch()
    run.finish()
    assert task.outbox() == {"log.txt": "once\n"} and len(model.chats) == 2


def test_a_reply_that_breaks_off_runs_no_partial_call(workspace):
    torn = {**call("write", path="outbox/a.md", content="torn"), "drop": True}
    model = workspace.model([APPEND, torn, say("The line is in.")])
    task = workspace.task("Add a line.")
    task.run("--role", "executor")
    assert task.outbox() == {"log.txt": "once\n"} and model.chats[1] == model.chats[2]


def test_an_unfinished_workspace_can_be_copied_elsewhere(workspace, tmp_path):
    script = team({"Do a.": writes("a.md", "A"), "Do b.": [APPEND, fault(410)]})
    workspace.model(script)
    task = workspace.task("Greet me.", {"sales.csv": "city,total\nOslo,2\n"})
    plan = [step("a"), step("b", role="executor", after=["a"], outputs=["outbox/log.txt"])]
    workspace.cadre("approve", propose(task, plan), expect=FAILED)
    far = tmp_path / ("很长的 文件夹" * 9) / "copy"
    shutil.copytree(workspace.path, far, ignore=shutil.ignore_patterns(".cadre"))
    shutil.rmtree(workspace.path)
    with Workspace(far) as copy:
        model = copy.model(team({"Do b.": [None, say("The line is in.")]}))
        moved = Task(copy, task.name)
        moved.run()
        assert moved.outbox() == {"a.md": "A", "log.txt": "once\n"}
        assert list(map(duty_of, model.chats)) == ["work", "review"]
        assert "Oslo" in str(asked(model, "work"))
    assert not workspace.path.exists()


def test_deleting_the_cache_loses_nothing(workspace):
    model = workspace.model([call("sql", query="SELECT sum(total) FROM sales"), say("5")])
    task = workspace.task("Sum it.", {"sales.csv": "city,total\nOslo,2\nOslo,3\n"})
    task.run("--role", "executor")
    looks = [("status", task.name), ("usage",), ("diff",), ("log", task.name),
             ("run", task.name, "--role", "executor")]
    before = [workspace.cadre(*words).stdout for words in looks]
    shutil.rmtree(workspace.path / ".cadre")
    assert [workspace.cadre(*words).stdout for words in looks] == before
    assert len(model.chats) == 2
    assert "5" in task.tool("sql", query="SELECT sum(total) FROM sales").stdout


@pytest.mark.parametrize("old, new, named", [(b'"format":1', b'"format":2', "has format 2"),
                                             (b'"type":"reply"', b'"type":"reply', "is damaged")])
def test_a_journal_that_cannot_be_read_is_left_as_it_is(workspace, old, new, named):
    workspace.model(lambda body: say("Hello."))
    task, other = workspace.task("Greet me."), workspace.task("Greet me too.")
    task.run("--role", "writer")
    unreadable = task.journal.read_bytes().replace(old, new) + b'{"torn'
    write(task.journal, unreadable)
    for command in ("run", "log", "retry"):
        assert named in workspace.cadre(command, task.name, expect=BAD_INPUT).stderr
    assert task.journal.read_bytes() == unreadable
    other.run("--role", "writer")
    assert named in workspace.cadre("status").stdout


def test_a_journal_that_git_checked_out_with_crlf_still_resumes(workspace):
    workspace.model([APPEND, fault(410), say("The line is in.")])
    task = workspace.task("Add a line.")
    task.run("--role", "executor", expect=FAILED)
    write(task.journal, task.journal.read_bytes().replace(b"\n", b"\r\n"))
    task.run()
    assert task.outbox() == {"log.txt": "once\n"}
