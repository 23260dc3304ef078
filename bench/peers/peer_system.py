"""A peer: its driver runs once for each task, in a sandbox, against an engine that is already warm."""
import argparse
import json
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import engine
import venvs
from proxy import Proxy
from sandbox import confine
from system import Attempt, Solver
from task import Task, read
from watch import watch

DRIVERS = Path(__file__).resolve().parent / "drivers"
FRAMEWORKS = list(venvs.PINS)
SCRIPT = "pandas"
WARM_UP = Task("warm-up", "", "How many rows are there?", {"rows.csv": b"n\n1\n"}, lambda delivery: None)


class Driver:
    def __init__(self, name: str, venvs_folder: Path) -> None:
        self.name, self.python = name, venvs.interpreter(name, venvs_folder)
        self.version, self.readable = venvs.describe(self.python, name)

    def prepare(self, task: Task, folder: Path, url: str, model: str) -> list[str]:
        """Lays out the task, and returns the command that does it."""
        task.write_files(folder / "work")
        job = {"url": url, "model": model, "request": task.request, "files": list(task.files)}
        (folder / "job.json").write_text(json.dumps(job, ensure_ascii=False), encoding="utf-8")
        command = [self.python, str(DRIVERS / f"with_{self.name}.py"), str(folder / "job.json")]
        return confine(command, folder, folder / "work", [DRIVERS, *self.readable])


def collect(task: Task, folder: Path) -> None:
    """Copies what the peer made or changed."""
    for path in (folder / "work").rglob("*"):
        name = path.relative_to(folder / "work")
        is_cache = any(part.startswith((".", "__pycache__")) for part in name.parts)
        if is_cache or path.is_symlink() or not path.is_file():
            continue
        if path.read_bytes() != task.files.get(str(name)):
            (folder / "outputs" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / "outputs" / name)


class Peer:
    def __init__(self, name: str, options: argparse.Namespace, flags: list[str]) -> None:
        self.driver, self.options, self.flags = Driver(name, options.venvs), options, flags
        self.version = shlex.join([self.driver.version, *flags])

    def takes(self, task: Task) -> bool:
        return self.driver.name != SCRIPT or task.table is not None

    @contextmanager
    def session(self, folder: Path) -> Iterator[Solver]:
        """One uncounted call first puts the peer's system prompt in the engine's cache."""
        with engine.serve(self.options, self.flags, folder / "engine.log") as url:
            shutil.rmtree(folder / WARM_UP.name, ignore_errors=True)
            if not self.solve(url, WARM_UP, folder / WARM_UP.name).counts["calls"]:
                raise SystemExit(f"{self.driver.name} did not reach the model. See {folder / WARM_UP.name}.")
            yield partial(self.solve, url)

    def solve(self, url: str, task: Task, folder: Path) -> Attempt:
        cap = engine.PATIENCE_SECONDS if task is WARM_UP else self.options.cap
        proxy = Proxy(url, folder / "calls.jsonl", warm_up=task is WARM_UP)
        with proxy:
            command = self.driver.prepare(task, folder, proxy.url, self.options.model_name)
            watched = watch(command, cap, folder / "printed.txt", folder / "log.txt")
        if watched.capped and not self.options.url:
            engine.wait_until_idle(url)
        collect(task, folder)
        answer = folder / "answer.txt"
        done = answer.exists() and not watched.status and not watched.capped
        return Attempt(watched, read(answer) if done else None, dict(proxy.counts))
