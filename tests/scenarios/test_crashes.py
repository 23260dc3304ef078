"""Each way of working, with a fault at each write: all with CADRE_SLOW_TESTS=1, and else a sample."""

import os
import random
import shutil
import signal

import pytest
from faults import Disk
from harness import DONE, FAILED, WAITING, read_lines
from stories import STORIES, Delegation

KILLS = ["before", "after", "power cut"]
FAULTS = [*KILLS, "hiccup", "full"]


class Struck(Exception):
    pass


def was_cut_short(call):
    """Such a call is paid for by an estimate, but leaves no answer to keep."""
    return call["type"] == "spent" and "estimated" in call["usage"]


class Trial:
    """Plays a story again and again. After a fault it has another server, which so counts the calls since."""

    def __init__(self, workspace, shim, kind):
        self.workspace, self.shim = workspace, shim
        workspace.configure("team", parallel_tasks=1, model="scripted")
        workspace.configure("sweep", interval=1)
        self.story = kind(workspace)
        self.first, self.second = workspace.server(self.story.reply), workspace.server(self.story.reply)
        self.fresh = shutil.copytree(workspace.path, workspace.path.with_name("fresh"))

    def use(self, server):
        self.workspace.configure("model.scripted", base_url=server.url)
        server.chats.clear()

    def cadre(self, *words):
        self.disk.count_as_synced(*self.story.saved)
        result = self.workspace.cadre(*words, "--json", expect=None, env=self.disk.environment)
        if not self.disk.has_failed:
            assert result.returncode in (DONE, WAITING), (words, result.stdout, result.stderr)
            return result
        self.story.shown += result.stdout
        raise Struck(result)

    def play_until_struck(self, fault, at):
        """The result of the command that met the fault, if any did."""
        shutil.rmtree(self.workspace.path)
        shutil.copytree(self.fresh, self.workspace.path)
        self.story.forget()
        self.use(self.first)
        self.disk = Disk(self.workspace, self.shim, fault, at)
        self.story.cadre = self.cadre
        try:
            self.story.play()
        except Struck as struck:
            return struck.args[0]
        finally:
            del self.story.cadre

    def calls_on_record(self):
        return sum("usage" in event and not was_cut_short(event) for event in self.story.events())

    def rehearse(self, fault):
        """Returns how many writes that fault can strike."""
        self.play_until_struck(fault, 0)
        self.calls, self.outcome = len(self.first.chats), self.story.outcome()
        assert (self.outcome["acts"], self.outcome["files"]) == (1, self.story.FILES)
        return self.disk.writes

    def check_end(self, fault, result):
        if fault in KILLS:
            assert result.returncode == -signal.SIGKILL
        elif result.returncode not in (DONE, WAITING):
            assert result.returncode == FAILED and "No space left" in result.stderr, result.stderr

    def check_records(self, fault):
        spending = self.workspace.path / "logs/journal.jsonl"
        for events in map(read_lines, [spending, *self.story.journals()]):
            assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert not [event for event in self.story.events() if event["type"] == "edited"]
        spent = [event["id"] for event in read_lines(spending)[1:]]
        calls = [f"{events[0]['id']}:{event['seq']}" for events in map(read_lines, self.story.journals())
                 for event in events if "usage" in event]
        # A call that a power cut took from its task was paid for all the same.
        assert set(calls) <= set(spent) if fault == "power cut" else sorted(calls) == sorted(spent)

    def survive(self, fault, at):
        if result := self.play_until_struck(fault, at):
            self.check_end(fault, result)
        if fault == "power cut":
            self.disk.lose_what_was_not_synced()
        recorded = self.calls_on_record()
        self.use(self.second)
        self.story.play()
        assert self.story.outcome() == self.outcome
        assert recorded + len(self.second.chats) == self.calls_on_record() == self.calls
        self.check_records(fault)


def test_a_run_that_was_named_but_never_recorded_leaves_no_task(workspace):
    story = Delegation(workspace)
    workspace.model(story.reply)
    (workspace.path / "tasks/run-001").mkdir()
    story.play()
    assert sorted(path.name for path in workspace.path.glob("tasks/*")) == ["lead-chat-001", "run-002"]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("kind", STORIES)
def test_nothing_is_lost_or_doubled(workspace, shim, kind, fault):
    trial = Trial(workspace, shim, kind)
    points = range(1, trial.rehearse(fault) + 1)
    if not os.environ.get("CADRE_SLOW_TESTS"):
        points = random.Random(fault).sample(points, 1)
    failures = []
    for at in points:
        try:
            trial.survive(fault, at)
        except AssertionError as failure:
            failures.append(f"at write {at}: {failure}")
    print(f"{kind.__name__}, {fault}: {len(points)} points")
    assert not failures, "\n".join(failures)
