"""A piece of work in each of the four ways, with a person who sees it through.

Each has model calls, files, a question and one act in the outside world that must not be repeated. The
models keep no state and the person goes by what can be seen, so a story can be broken off anywhere and
played on.
"""

import json
import shutil

from flows import System, fields, template
from harness import DONE, WAITING, Task, read_lines, write
from office import delegate
from projects import finish, leads, play, put, send, team_text
from scripted import call, say
from team import finding, step, team, writes


def place_of(body):
    return sum(message["role"] == "assistant" for message in body["messages"])


class Story:
    """`cadre` runs a command with --json, and may be replaced by one that injects faults."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.acts_folder = workspace.path.with_name("acts")
        self.forget()
        self.set_up()

    def forget(self):
        """Makes the outside world and the person as new."""
        shutil.rmtree(self.acts_folder, ignore_errors=True)
        self.acts_folder.mkdir()
        self.answered, self.shown, self.saved = {}, "", []

    def cadre(self, *words):
        result = self.workspace.cadre(*words, "--json", expect=None)
        assert result.returncode in (DONE, WAITING), (words, result.stdout, result.stderr)
        return result

    def act(self):
        return call("host_exec", command=f"mktemp -p {self.acts_folder}")

    def acts(self):
        return len(list(self.acts_folder.iterdir()))

    def task(self, name=None):
        return Task(self.workspace, name or self.name)

    def events(self):
        return [event for path in self.journals() for event in read_lines(path)]

    def journals(self):
        return sorted(self.workspace.path.glob("tasks/*/logs/journal.jsonl"))

    def answer(self, question):
        """Asked about the act, the person looks whether it has happened."""
        return ["reject" if question.get("tool") and self.acts() else "approve", question["id"]]

    def next_question(self):
        result = self.cadre(*self.command())
        self.shown += result.stdout
        views = result.json.get("tasks", [result.json])
        return views[0]["approvals"][0] if result.returncode == WAITING else None

    def play(self):
        while question := self.next_question():
            assert len(self.answered) < 5, "the questions do not end"
            assert question["id"] not in self.answered, "an answer that was acknowledged is lost"
            words = self.answer(question)
            self.cadre(*words)
            self.answered[question["id"]] = words

    def outcome(self):
        return {"acts": self.acts(), "files": self.task().outbox(), "tasks": len(self.journals()),
                "ends": [event["status"] for event in self.events() if event["type"] == "closed"]}


class Plan(Story):
    name = "task-001"
    STEPS = [step("log", role="executor", outputs=["outbox/log.txt"]), step("note", after=["log"])]
    FILES = {"log.txt": "once\n", "note.md": "a draft, improved"}

    def set_up(self):
        self.workspace.configure("role.executor", tools=["read", "write", "host_exec", "finish"])
        self.workspace.task("Greet me.", {"names.txt": "Ada"})

    def reply(self, body):
        work = {"Do log.": [self.act(), *writes("log.txt", "once\n")],
                "Do note.": writes("note.md", "a draft"),
                "Too vague.": [call("edit", path="outbox/note.md", old="a draft", new="a draft, improved"),
                               say("Better.")]}
        is_improved = "improved" in json.dumps(body)
        verdict = [] if is_improved else [finding("Too vague.", blocking=True, criterion=2)]
        return team(work, verdicts=[verdict])(body)

    def command(self):
        return ["run", self.name, "--plan"]

    def answer(self, question):
        if question["kind"] == "plan":
            self.saved = [self.task().path / "logs/plan.yaml"]
            write(*self.saved, json.dumps(self.STEPS))
        return super().answer(question)


class Workflow(Story):
    FILES = {"note.md": "Paid."}

    def forget(self):
        super().forget()
        self.system = getattr(self, "system", None) or System(self.workspace)
        self.system.requests.clear()

    def set_up(self):
        template(self.workspace,
                 {"step": "judge", "brief": "Is it urgent?", "agent": "clerk",
                  "output": {"urgent": {"type": "boolean"}}},
                 {"step": "book", "tool": "book", "for_each": "trigger.rooms", "args": {"room": "${item}"}},
                 {"step": "pay", "tool": "pay", "args": {"phone": "${trigger.phone}"}},
                 {"step": "note", "tool": "write", "args": {"path": "outbox/note.md", "content": "Paid."}},
                 agents={"clerk": {"prompt": "Be brief."}}, reveal={"pay": ["phone"]},
                 tools={"book": self.system.tool("/book", idempotent=True),
                        "pay": self.system.tool("/pay", "approval", schema=fields(phone={"type": "string"}))})

    @property
    def name(self):
        return next(self.workspace.path.glob("tasks/flow-*")).name

    def reply(self, body):
        return say({"urgent": True, "uncertainty": "low"})

    def command(self):
        return ["workflow", "run", "flow", "--input", json.dumps({"rooms": [1, 2], "phone": "13812345678"})]

    def acts(self):
        return len(self.system.got("/pay"))

    def answer(self, question):
        """Having refused to pay twice, the person says that the payment went through."""
        if question["kind"] != "action" and self.acts():
            return ["approve", question["id"], "--arguments", '{"ok": true}']
        return super().answer(question)

    def outcome(self):
        booked = {(one["body"]["room"], one["headers"]["Idempotency-Key"])
                  for one in self.system.got("/book")}
        return {**super().outcome(), "booked": sorted(room for room, _ in booked),
                "paid": [request["body"] for request in self.system.got("/pay")]}


class Project(Story):
    name = "task-001"
    FILES = {"a.md": "A", "b.md": "B"}

    def set_up(self):
        write(self.workspace.path / "team.md", team_text().replace("exec", "host_exec"))

    def reply(self, body):
        return play(Ann=leads(send("Bob", "Write yours."), send("Cy", "Write yours.")),
                    Bob=[put("a.md", "A"), finish()], Cy=[self.act(), put("b.md", "B"), finish()])(body)

    def command(self):
        """Sent again, the message would open a project that has ended."""
        return ["run", self.name] if self.task().events("closed") else ["send", "Make two notes."]

    def outcome(self):
        mail = self.cadre("messages", self.name).json["messages"]
        return {**super().outcome(), "mail": sorted((one["from"], one["to"], one["kind"]) for one in mail)}


class Delegation(Story):
    name = "run-001"
    FILES = {"fruit.md": "fig"}

    def set_up(self):
        self.workspace.configure("delegation", review_share=0)
        self.workspace.configure("role.lead", tools=["write", "host_exec"], delegates=["executor"])
        self.workspace.configure("role.executor", tools=["write", "host_exec"])

    def reply(self, body):
        if "talking with the user" in body["messages"][0]["content"]:
            return delegate() if len(body["messages"]) == 2 else say("Fine.")
        return [self.act(), put("fruit.md", "fig"), say("Only fig.")][place_of(body)]

    def command(self):
        return ["chat"] if self.task("lead-chat-001").events("said") else ["chat", "Go."]

    def outcome(self):
        thread = self.task("lead-chat-001")
        [delegated] = thread.events("delegated")
        self.name = delegated["run"]
        return {**super().outcome(), "is_shown": "Only fig." in self.shown,
                "folders": len(list(self.workspace.path.glob("tasks/*"))),
                "thread": [len(thread.events(kind)) for kind in ("said", "reported")]}


STORIES = [Plan, Workflow, Project, Delegation]
