"""Cadre as a user runs it: one workspace, and one command for each task, which starts its own engine."""
import argparse
import hashlib
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import journal
from engine import WINDOW
from system import Attempt, Solver
from task import Task
from watch import watch

OPTIONS: dict[str, list[str]] = {"cadre": [], "cadre-role": ["--role", "executor"]}


def quote(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def remote_config(url: str, model: str) -> str:
    return f'[team]\nmodel = "bench"\n[model.bench]\nbase_url = {quote(url)}\nmodel = {quote(model)}\n'


def config(options: argparse.Namespace) -> str:
    if options.url:
        return remote_config(options.url, options.model_name)
    return (f"[engine]\nmodel_path = {quote(options.model)}\nserver_path = {quote(options.server)}\n"
            f"context_length = {WINDOW}\n" + f"threads = {options.threads}\n" * bool(options.threads))


def prepare(task: Task, workspace: Path) -> Path:
    folder = workspace / "tasks" / task.name
    task.write_files(folder / "inbox")
    (folder / "inbox" / "request.md").write_text(task.request + "\n", encoding="utf-8")
    return folder


class Cadre:
    def __init__(self, name: str, options: argparse.Namespace) -> None:
        self.name, self.options = name, options
        self.binary = options.cadre.read_bytes()
        self.version = hashlib.sha256(self.binary).hexdigest()[:12]

    def takes(self, task: Task) -> bool:
        return True

    @contextmanager
    def session(self, folder: Path) -> Iterator[Solver]:
        """The workspace is new, so that no task's steps are reused from an earlier run of it."""
        workspace = folder / "workspace"
        shutil.rmtree(workspace, ignore_errors=True)
        workspace.mkdir()
        (workspace / "config.toml").write_text(config(self.options), encoding="utf-8")
        program = folder / "cadre"  # a copy, so that a rebuild cannot change what is being measured
        program.write_bytes(self.binary)
        program.chmod(0o755)
        yield partial(self.solve, program, workspace)

    def solve(self, program: Path, workspace: Path, task: Task, folder: Path) -> Attempt:
        place, engine_log = prepare(task, workspace), workspace / ".cadre" / "engine.log"
        engine_log.unlink(missing_ok=True)
        command = [str(program), "-C", str(workspace), "run", task.name, "--yes", "--json"]
        started = time.time()
        watched = watch(command + OPTIONS[self.name], self.options.cap, folder / "result.json",
                        folder / "log.txt")
        counts = journal.counts(place / "logs" / "journal.jsonl", engine_log, started)
        for path in (place / "logs" / "journal.jsonl", engine_log):
            if path.exists():
                shutil.copy(path, folder)
        if (place / "outbox").exists():
            shutil.copytree(place / "outbox", folder / "outputs", dirs_exist_ok=True)
        if watched.status or watched.capped:
            return Attempt(watched, None, counts)
        result = json.loads((folder / "result.json").read_bytes())["tasks"][0].get("result")
        return Attempt(watched, result or "", counts)
