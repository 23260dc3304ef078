"""Drives the real binary in a workspace. conftest.py shows how."""

import json
import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from scripted import PATIENCE, ScriptedServer

CADRE = Path(os.environ.get("CADRE", Path(__file__).parents[2] / "build" / "cadre")).resolve()
DONE, FAILED, BAD_INPUT, WAITING, INTERRUPTED = 0, 1, 2, 3, 130


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def read_folder(folder):
    return {str(path.relative_to(folder)): path.read_bytes().decode()
            for path in sorted(folder.rglob("*")) if path.is_file()}


def read_lines(path):
    """The whole lines of a JSON Lines file."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def until(condition):
    """Waits for something that no Hold can signal, such as a file that another process writes."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        os.sched_yield()


class Command(subprocess.Popen):
    """A running `cadre`."""

    def finish(self, expect=DONE):
        """Waits for the end. The result has `stdout`, `stderr` and, after --json, `json`."""
        result = subprocess.CompletedProcess(self.args, None, *self.communicate(timeout=PATIENCE))
        result.returncode = self.returncode
        assert expect in (None, result.returncode), f"{self.args}\n{result.stdout}\n{result.stderr}"
        result.json = json.loads(result.stdout) if "--json" in self.args and self.returncode >= 0 else None
        return result


class Workspace(ExitStack):
    """Closing it ends every command and server that it started."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.settings = {}
        (path / "tasks").mkdir(parents=True, exist_ok=True)
        kept = {name: value for name, value in os.environ.items() if name.endswith(("SAN_OPTIONS", "_SLICE"))}
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(path.parent), "LANG": "C.UTF-8", **kept,
                            "CADRE_LOCAL_SERVERS": "", "CADRE_ENGINE_MIRROR": "file:/nonexistent"}

    def configure(self, table, **keys):
        """Adds keys to a table of config.toml: configure("role.writer", max_steps=3)."""
        self.settings.setdefault(table, {}).update(keys)
        lines = []
        for name, values in self.settings.items():
            lines.append(f"[{name}]")
            lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
        write(self.path / "config.toml", "\n".join(lines) + "\n")

    def server(self, script=(), **options):
        return self.enter_context(ScriptedServer(script, **options))

    def model(self, script=(), **options):
        """Starts a ScriptedServer, and makes it the team's model in place of any earlier one."""
        server = self.server(script, **options)
        self.configure("team", model="scripted")
        self.configure("model.scripted", base_url=server.url)
        return server

    def task(self, request, files=None, name=None):
        """Makes a task. `files` maps names in its inbox to text or bytes."""
        task = Task(self, name or f"task-{len(list((self.path / 'tasks').iterdir())) + 1:03}")
        for file, content in {"request.md": request, **(files or {})}.items():
            write(task.path / "inbox" / file, content)
        return task

    def start(self, *words, **options):
        """Starts a command without waiting for it. `options` are Popen's."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   "cwd": self.path, "env": self.environment, "encoding": "utf-8", **options}
        command = self.enter_context(Command([str(CADRE), *map(str, words)], **options))
        self.callback(command.kill)
        return command

    def cadre(self, *words, expect=DONE, **options):
        return self.start(*words, **options).finish(expect)


class Task:
    def __init__(self, workspace, name):
        self.workspace = workspace
        self.name = name
        self.path = workspace.path / "tasks" / name
        self.journal = self.path / "logs" / "journal.jsonl"

    def start(self, *words):
        return self.workspace.start("run", self.name, *words)

    def run(self, *words, expect=DONE):
        return self.start(*words).finish(expect)

    def tool(self, name, /, *words, expect=DONE, **arguments):
        return self.workspace.cadre("tool", name, json.dumps(arguments), "--task", self.name, *words,
                                    expect=expect)

    def outbox(self):
        """Each delivered file's name, with its text."""
        return read_folder(self.path / "outbox")

    def events(self, kind=None, /, **members):
        """The journal's events, or only those of one type with these members."""
        wanted = {"type": kind, **members} if kind else members
        return [event for event in read_lines(self.journal) if wanted.items() <= event.items()]

    def view(self):
        """What `cadre status --json` says of it."""
        return self.workspace.cadre("status", self.name, "--json").json["tasks"][0]
