"""A workspace of some size, and the things in it that growth.py's commands and routes are tried on."""

import itertools
from typing import Any

import corpus
from served import flows, harness, scripted

THREAD, PROJECT, PASSWORD = "lead-chat-001", "live-001", "correct horse"
SKILL = "---\ndescription: Writes minutes.\n---\nDecisions first."
NOTE = {"step": "note", "set": {"seen": "${trigger}"}}
FAIL = "Fail at this."


def answer(body: dict[str, Any]) -> Any:
    return scripted.fault(410) if FAIL in body["messages"][-1]["content"] else "Written."


class Scene:
    def __init__(self, workspace: Any, scale: int) -> None:
        self.workspace, self.prose, self.numbers = workspace, corpus.Prose(), itertools.count()
        workspace.model(answer)
        corpus.add_projects(workspace, self.prose, 9, 100 * scale)
        corpus.add_projects(workspace, self.prose, 1, 100 * scale, name="live", ending="pause")
        corpus.add_tasks(workspace, self.prose, 100 * scale)
        corpus.add_conversation(workspace, self.prose, 10 * scale)
        corpus.add_knowledge(workspace, self.prose, 10 * scale)
        flows.install_examples(workspace)
        flows.template(workspace, NOTE, name="note", trigger={"type": "webhook", "event": "noted"})
        flows.template(workspace, {"step": "sign", "ask": "Sign?"}, name="sign")
        self.file("skills/minutes/SKILL.md", SKILL)
        self.file(f"tasks/{THREAD}/inbox/a.csv", "item,count\npear,12\n")
        self.file("teams/own/team.md", (flows.ROOT / "teams" / "en" / "writing.md").read_text())
        workspace.cadre("account", "add", "ann", "viewer")

    def fresh(self, word: str) -> str:
        return f"{word}{next(self.numbers)}"

    def words(self) -> str:
        return self.prose.sentence(12)

    def file(self, name: str, text: str) -> str:
        harness.write(self.workspace.path / name, text)
        return str(self.workspace.path / name)

    def new_task(self, request: str | None = None) -> str:
        return str(self.workspace.task(request or self.words(), name=self.fresh("job-")).name)

    def task_after(self, *words: str, request: str | None = None) -> str:
        name = self.new_task(request)
        self.workspace.cadre("run", name, *words, expect=None)
        return name

    def done_task(self) -> str:
        return self.task_after("--role", "writer")

    def paused_task(self) -> str:
        return self.task_after("--role", "writer", request=FAIL)

    def planned_task(self) -> str:
        return self.task_after("--plan")

    def question(self) -> str:
        return str(flows.waiting(self.workspace, {"n": self.fresh("")}, name="sign").question["id"])
