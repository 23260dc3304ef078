"""Each command's words for growth.py. What a function does to prepare them is not timed."""

from collections.abc import Callable

from scene import PROJECT, THREAD, Scene

UNTIMED = {
    "serve": "run.py times its start",
    "engine": "it needs the network",
    "worker": "bench/workers times it",
    "resume": "it then runs the project, as `send` does",
}


def undoable(scene: Scene) -> list[str]:
    scene.workspace.configure("role.keeper", tools=["write"], folder="kept")
    scene.workspace.task("Keep.", name=(name := scene.fresh("job-"))).tool(
        "write", "--role", "keeper", path=f"folder/{name}.txt", content="Kept.")
    return ["undo"]


COMMANDS: dict[str, Callable[[Scene], list[str]]] = {
    "init": lambda _: ["init"],
    "doctor": lambda _: ["doctor"],
    "model list": lambda _: ["model", "list"],
    "run": lambda scene: ["run", scene.new_task(), "--role", "writer"],
    "ask": lambda scene: ["ask", "--role", "writer", scene.words()],
    "revise": lambda scene: ["revise", scene.done_task(), "Shorter."],
    "retry": lambda scene: ["retry", scene.done_task(), "work"],
    "cancel": lambda scene: ["cancel", scene.paused_task()],
    "tool": lambda scene: ["tool", "read", '{"path": "inbox/request.md"}', "--task", scene.new_task()],
    "status": lambda _: ["status"],
    "status TASK": lambda _: ["status", "task-001"],
    "status, a conversation": lambda _: ["status", THREAD],
    "log": lambda _: ["log", "task-001"],
    "log, a conversation": lambda _: ["log", THREAD],
    "diff": lambda scene: ["diff"] if scene.done_task() else [],
    "usage": lambda _: ["usage"],
    "usage TASK": lambda _: ["usage", "task-001"],
    "digest": lambda _: ["digest"],
    "approvals": lambda _: ["approvals"],
    "approve": lambda scene: ["approve", scene.question()],
    "reject": lambda scene: ["reject", scene.question()],
    "undo": undoable,
    "chat": lambda scene: ["chat", scene.words()],
    "chat --new": lambda scene: ["chat", "--new", "--role", "writer", scene.words()],
    "send": lambda scene: ["send", "--task", PROJECT, "--no-wait", "--kind", "status", scene.words()],
    "pause": lambda _: ["pause", PROJECT],
    "messages": lambda _: ["messages"],
    "search": lambda scene: ["search", scene.prose.sentence(3)],
    "skill list": lambda _: ["skill", "list"],
    "account list": lambda _: ["account", "list"],
    "workflow run": lambda scene: ["workflow", "run", "note", "--input", f'{{"n": {scene.fresh("")}}}'],
    "workflow check": lambda _: ["workflow", "check"],
    "workflow audit": lambda _: ["workflow", "audit"],
    "mcp list": lambda _: ["mcp", "list"],
    "team show": lambda _: ["team", "show"],
    "example": lambda _: ["example"],
    "import": lambda scene: ["import", "openclaw", scene.file("../openclaw/openclaw.json", "{}")],
}

# Which end as they should with another exit status than 0.
STATUSES = {"reject": 1, "doctor": None}
