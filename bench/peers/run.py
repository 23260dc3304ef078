#!/usr/bin/python3
"""Runs Cadre and its peers on a set of tasks, one after another, and keeps each result as it comes."""
import argparse
import fnmatch
import os
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import cadre_system
import results
import task_sets
from engine import settings_among
from options import add_data, add_programs, common_parser, full_path
from peer_system import FRAMEWORKS, SCRIPT, Peer
from results import Result
from system import Solver, System
from task import Delivery, Task, Wrong

PEERS = [SCRIPT, *FRAMEWORKS]
USUAL = [*cadre_system.OPTIONS, *PEERS]
WITH_FLAGS = [f"{name}+flags" for name in PEERS]
DATA_HOME = Path(os.environ.get("XDG_DATA_HOME", Path.home() / ".local/share"))
OWN_ENGINE = DATA_HOME / "cadre/engine/bin/llama-server"


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("set", choices=task_sets.NAMES)
    model = parser.add_mutually_exclusive_group(required=True)
    model.add_argument("--model", type=full_path, metavar="FILE.gguf")
    model.add_argument("--url", help="the base URL of an OpenAI-compatible server that needs no key")
    parser.add_argument("--model-name", default="bench", metavar="NAME", help="the model's name at --url")
    parser.add_argument("--server", default=OWN_ENGINE if OWN_ENGINE.exists() else "llama-server",
                        metavar="PATH", help="the engine, for all (Cadre's own, else the one on PATH)")
    parser.add_argument("--threads", type=int, metavar="N", help="the engine's threads, for all")
    parser.add_argument("--chat-template", type=full_path, metavar="FILE", help="for the peers' engine")
    parser.add_argument("--engine-flags", type=shlex.split, metavar="FLAGS",
                        help="for PEER+flags (those of Cadre's engine in its latest run)")
    parser.add_argument("--cap", type=float, default=120, metavar="SECONDS", help="for each task (120)")
    parser.add_argument("--only", action="append", choices=USUAL + WITH_FLAGS, help="may be repeated")
    parser.add_argument("--tasks", default="*", metavar="PATTERN", help="such as 'sales-*'")
    parser.add_argument("--keep", type=full_path, metavar="DIR", help="for outputs and logs (STATE/kept)")
    parser.add_argument("--fresh", action="store_true", help="run again what already has a result")
    parser.add_argument("--recheck", action="store_true", help="run nothing; judge the kept outputs again")
    add_programs(parser)
    add_data(parser)
    options = parser.parse_args()
    server = shutil.which(options.server)
    if options.model and not server:
        parser.error(f"{options.server} is not a program; name llama-server with --server")
    options.server = str(full_path(server or ""))
    return options


def make_system(name: str, options: argparse.Namespace) -> System:
    if name in cadre_system.OPTIONS:
        return cadre_system.Cadre(name, options)
    if name in PEERS:
        return Peer(name, options, [])
    seen = [result.engine_flags for result in results.load(options.state) if result.engine_flags]
    if options.url or not (options.engine_flags or seen):
        sys.exit(f"{name} needs --model, and either an earlier run of cadre or --engine-flags.")
    return Peer(name.removesuffix("+flags"), options, options.engine_flags or settings_among(seen[-1]))


def judge(task: Task, message: str, folder: Path) -> tuple[str, str]:
    try:
        task.check(Delivery(message, folder / "outputs"))
    except Wrong as fault:
        return "WRONG", " ".join(str(fault).split())
    return "right", ""


class Run:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.conditions, self.speed = results.conditions_of(options), results.machine_speed()

    def standing(self, name: str, system: System) -> dict[str, Result]:
        """By the task's fingerprint."""
        return {result.fingerprint: result for result in results.load(self.options.state)
                if (result.system, result.version) == (name, system.version)
                and result.holds_under(self.conditions, self.speed)}

    def attempt(self, name: str, system: System, solve: Solver, task: Task, folder: Path) -> Result:
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "outputs").mkdir(parents=True)
        attempt = solve(task, folder)
        watched = attempt.watched
        if attempt.message is not None:
            verdict, reason = judge(task, attempt.message, folder)
        else:
            verdict, reason = ("capped", "") if watched.capped else ("failed", f"status {watched.status}")
        return Result(name, system.version, self.conditions, self.speed, task.name, task.fingerprint(),
                      verdict, reason, round(watched.seconds, 3), round(watched.peak_mib, 1), attempt.counts,
                      watched.engine_flags, attempt.message, str(folder))

    def show(self, result: Result, note: str = "") -> None:
        """A held-out task's reason would give the task away."""
        reason = "" if "held-out" in self.options.set else result.reason[:100]
        print(f"{result.system:16} {result.task:30} {result.verdict:6} {result.seconds:6.1f} s "
              f"{result.counts['calls']:3.0f} calls  {note}{reason}".rstrip(), flush=True)

    def keep(self, result: Result, task: Task) -> None:
        if self.options.recheck and result.message is not None:
            verdict, reason = judge(task, result.message, Path(result.folder))
            result = replace(result, verdict=verdict, reason=reason)
            results.save(self.options.state, result)
        self.show(result, "(kept) ")

    def run_system(self, name: str, tasks: list[Task]) -> None:
        system = make_system(name, self.options)
        standing = {} if self.options.fresh else self.standing(name, system)
        due = []
        for task in filter(system.takes, tasks):
            if task.fingerprint() in standing:
                self.keep(standing[task.fingerprint()], task)
            elif not self.options.recheck:
                due.append(task)
        if not due:
            return
        folder = (self.options.keep or self.options.state / "kept") / name
        folder.mkdir(parents=True, exist_ok=True)
        with system.session(folder) as solve:
            for task in due:
                result = self.attempt(name, system, solve, task, folder / task.name)
                results.save(self.options.state, result)
                self.show(result)


def main() -> None:
    options = parse_options()
    tasks = [task for task in task_sets.load(options.set, options.data)
             if fnmatch.fnmatch(task.name, options.tasks)]
    if not tasks:
        sys.exit(f"No task of {options.set} matches {options.tasks}.")
    options.state.mkdir(parents=True, exist_ok=True)
    run = Run(options)
    for name in options.only or USUAL:
        run.run_system(name, tasks)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} does not exist.")
