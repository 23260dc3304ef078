"""Projects under loops, races and crashes."""

import collections
import random
import threading

import pytest
from harness import DONE, WAITING
from projects import Project, Round, declare, finish, judge, leads, play, put, rounds_of, send, together
from scripted import PATIENCE, Hold, call
from team import held


def forwards(to):
    def member(round):
        return [together(send(to, f"Please see #{round.mail[0].id}.", kind="request"), finish())]
    return member


def test_forwarding_in_a_circle_is_stopped_and_shown(workspace):
    project = Project(workspace, Planner="", Writer="Planner", Reviewer="Planner")
    model = workspace.model(play(Planner=forwards("Writer"), Writer=forwards("Reviewer"),
                                 Reviewer=forwards("Planner")))
    project.send("Go.", "--set", "hops=6", expect=WAITING)
    text = project.question()["text"]
    assert "a chain of 7 messages" in text and "Planner → Writer → Reviewer → Planner" in text
    assert len(model.chats) == 6
    workspace.model(play(Planner=[declare()], Writer=[finish()], Reviewer=[finish()]))
    project.decide("approve", "--note", "Stop that.")


def test_the_same_words_again_and_again_are_circling(workspace):
    project = Project(workspace)
    workspace.model(play(Ann=[send("Bob", "Is it ready?"), finish()],
                         Bob=lambda r: [finish(f"No {r.mail[0].id}.")]))
    project.send("Go.", expect=WAITING)
    assert "Ann has sent Bob the same words 3 times" in project.question()["text"]


def test_endless_rejection_calls_a_person(workspace):
    def ann(round):
        return [*(judge(round.of("delivery"), "reject", "No.") or [send("Bob", "Write.")]), finish()]

    project = Project(workspace)
    workspace.model(play(Ann=ann, Bob=lambda round: [put("a.md", f"Try {round.mail[0].id}."), finish()]))
    project.send("Go.", expect=WAITING)
    assert "rejected the work of Bob 4 times" in project.question()["text"]


def test_two_members_at_once_cannot_overwrite_each_other(workspace):
    both = threading.Barrier(2, timeout=PATIENCE)

    def adds(line):
        def member(round):
            if not round.results:
                both.wait()
            if round.results and round.results[0].startswith("Error"):
                return [None, call("read", path="outbox/list.md"), put("list.md", round.results[-1] + line),
                        finish()]
            return [put("list.md", line), finish()]
        return member

    project = Project(workspace)
    workspace.configure("team", parallel_tasks=2)
    workspace.model(play(Ann=leads(send("Bob", "Add yours."), send("Cy", "Add yours.")),
                         Bob=adds("Bob\n"), Cy=adds("Cy\n")))
    project.send("Make a list.")
    assert sorted(project.outbox()["list.md"].split()) == ["Bob", "Cy"]


def test_notes_from_two_processes_survive_the_death_of_the_host(workspace):
    project, hold = Project(workspace), Hold()
    model = workspace.model(play(Ann=[held(declare(), hold)]))
    host = workspace.start("send", "Begin.")
    hold.wait()
    notes = 25

    def add_notes(name):
        for number in range(notes):
            project.send("--from", name, "--kind", "status", f"{name} {number}")
            if name == "Bob" and number == notes // 2:
                host.kill()

    writers = [threading.Thread(target=add_notes, args=(name,)) for name in ("Bob", "Cy")]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    hold.release()
    for claimant in [project.start(), project.start()]:
        claimant.finish()
    assert sorted(message["content"] for message in project.messages("--kind", "status")) == sorted(
        f"{name} {number}" for name in ("Bob", "Cy") for number in range(notes))
    assert len(project.events("started", kind="round")) == 1 and len(model.chats) == 2


@pytest.mark.parametrize("seed, strictness", enumerate(["strict", "balanced", "autonomous"]))
def test_members_that_act_at_random_still_end_in_order(workspace, seed, strictness):
    names = ["Ann", "Bob", "Cy", "Dee", "user"]
    kinds = ["request", "request", "reply", "delivery", "accept", "reject", "status", "ack"]

    def member(round):
        pick = random.Random(f"{seed} {round.member} {[letter.id for letter in round.mail]}").choice
        moves = [lambda: send(pick(names), pick("abcdef"), kind=pick(kinds)),
                 lambda: send(pick(names), "Go."),
                 lambda: put(pick(["a.md", "b.json", "drafts/Bob/c.md"]), pick(["1", "2", "{"])),
                 lambda: call("fact", name=pick("xy"), value=pick([1, 2, "3"])),
                 lambda: call("rule", name=pick("xy"), value=1, reason="One."), declare]
        return [together(*(pick(moves)() for _ in range(4))), finish(), finish()]

    project = Project(workspace, Ann="", Dee="Ann", Bob="Dee", Cy="Ann, Dee")
    workspace.model(play(**dict.fromkeys(names, member)))
    project.send("Go.", "--to", "Dee", "--set", f"strictness={strictness}", "--set", "rounds=15", expect=None)
    for _ in range(2):
        if project.view()["approvals"]:
            assert project.decide("approve", expect=None).returncode in (DONE, WAITING)
    view = project.view()
    waits = [m for m in project.messages("--unread") if m["to"] != "user" and m["kind"] not in QUIET]
    assert view["project"]["rounds"] <= 45
    assert view["approvals"] or (view["status"] == "done" and not waits and not view["project"]["conflicts"])


QUIET = ("status", "ack", "accept")
LINES = {"Morgan": ["Ada", "Quinn", "Iris"], "Ada": ["Felix", "Bruno", "Tess"]}
PHASES = 7


def phase_of(round):
    return max(int(word[1:]) for word in round.brief.split() if word[0] == "§" and word[1:].isdigit())


def worker(round):
    if round.of("ruling") and not round.of("request"):
        return [finish("I follow the ruling.")]
    phase = phase_of(round)
    claim = [call("fact", name=f"size {phase}", value=len(round.member))] * (round.member in ("Felix",
                                                                                              "Tess"))
    return [together(put(f"{round.member}-{phase}.md", f"Part {phase}."), *claim,
                     finish(f"§{phase} is ready."))]


def manager(round):
    """Hands each phase to its three members, accepts their work, and rules on what they dispute."""
    phase = phase_of(round)
    calls = judge(round.of("delivery"))
    calls += [call("rule", name=letter.content.split('"')[1], value=4, reason="Four.")
              for letter in round.of("conflict")]
    is_next = round.of("reminder") and phase + 1 < PHASES
    if round.of("request") or is_next:
        calls += [send(name, f"{name}, do §{phase + bool(is_next)} now.", kind="request")
                  for name in LINES[round.member]]
    ends = round.of("reminder") and not is_next
    return [together(*calls, declare() if ends else finish(f"At §{phase + bool(is_next)} now."))]


def test_seven_members_survive_kill_9_with_no_message_lost_or_doubled(workspace):
    members = play(Morgan=manager, Ada=manager, Quinn=worker, Iris=worker, Felix=worker, Bruno=worker,
                   Tess=worker)
    chance, calls, due = random.Random(9), threading.Semaphore(0), []

    def reply(body):
        calls.release()
        return members(body)

    project = Project(workspace)
    workspace.configure("team", parallel_tasks=3)
    model = workspace.model(reply, llama=True)
    command = ["send", "--team", "software", "Build it, from §0 on."]
    for _ in range(8):
        while calls.acquire(blocking=False):
            pass
        running = workspace.start(*command)
        for _ in range(chance.randint(2, 7)):
            assert calls.acquire(timeout=PATIENCE), running.communicate()
        running.kill()
        running.wait()
        due.append(project.messages())
    running = workspace.start(*command)
    _, errors = running.communicate(timeout=10 * PATIENCE)  # some sixty rounds are left
    assert running.returncode == DONE, errors

    messages = project.messages()
    assert len(messages) > 120 and len(project.outbox()) == 5 * PHASES
    for earlier in due:
        assert [m["content"] for m in earlier] == [m["content"] for m in messages[:len(earlier)]]
    kinds = collections.Counter(message["kind"] for message in messages)
    assert (kinds["request"], kinds["conflict"], kinds["ruling"]) == (1 + 6 * PHASES, PHASES, 2 * PHASES)
    assert kinds["delivery"] == kinds["accept"] == 6 * PHASES
    read = collections.Counter(id for event in project.events("posted") for id in event.get("read", []))
    shown = {letter.id for body in model.chats for letter in Round(body).mail}
    waking = {m["id"] for m in messages if m["kind"] not in QUIET and m["to"] != "user"}
    assert set(read.values()) == {1} and waking <= set(read) == shown
    usage = project.view()["usage"]
    assert (usage["prompt"] + usage["generated"]) / len(waking) < 15000 and not project.events("compacted")
    assert all(len(rounds_of(model, name)) >= PHASES for name in [*LINES, *sum(LINES.values(), [])])
