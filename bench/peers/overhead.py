#!/usr/bin/python3
"""Measures each system's own cost against a model that answers at once, over a loop of 15 tool calls."""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cadre_system
from options import add_programs, common_parser
from peer_system import FRAMEWORKS, Driver
from scripted import Scripted
from task import Task
from watch import Watched, survey

NOTES = {f"note-{letter}.txt": f"The crate marked {letter} is in the yard.".encode()
         for letter in "abcdefghijklmno"}
TASK = Task("notes", "", "Read each note.", NOTES, lambda delivery: None)


def command_for(name: str, folder: Path, url: str, options: argparse.Namespace) -> list[str]:
    if name != "cadre":
        return Driver(name, options.venvs).prepare(TASK, folder, url, "scripted")
    cadre_system.prepare(TASK, folder)
    config = cadre_system.remote_config(url, "scripted") + "context_length = 32768\nsmall = false\n"
    (folder / "config.toml").write_text(config, encoding="utf-8")
    return [str(options.cadre), "-C", str(folder), "run", TASK.name, "--json", "--role", "executor"]


def measure(name: str, options: argparse.Namespace) -> dict[str, float]:
    peaks: list[float] = []
    server = Scripted(list(NOTES), lambda: peaks.append(survey(process.pid, Watched())))
    with server, tempfile.TemporaryDirectory() as scratch:
        command = command_for(name, Path(scratch), server.url, options)
        start = time.monotonic()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT)
        printed = process.communicate()[0].decode(errors="replace")
    if process.returncode or not all(note.decode() in server.last_request for note in NOTES.values()):
        sys.exit(f"{name} did not read every note:\n{printed[-2000:]}")
    first, last = server.arrivals[0], server.arrivals[len(NOTES)]
    return {"start_ms": 1000 * (first - start), "call_ms": 1000 * (last - first) / len(NOTES),
            "peak_mib": peaks[0]}


def main() -> None:
    parser = common_parser(__doc__)
    add_programs(parser)
    parser.add_argument("--runs", type=int, default=5, help="the median is kept (5), after one to warm up")
    options = parser.parse_args()
    medians = {}
    for name in ["cadre", *FRAMEWORKS]:
        runs = [measure(name, options) for _ in range(options.runs + 1)][1:]
        medians[name] = {key: round(statistics.median(run[key] for run in runs), 2) for key in runs[0]}
        print(name, medians[name], flush=True)
    options.state.mkdir(parents=True, exist_ok=True)
    (options.state / "overhead.json").write_text(json.dumps(medians))


if __name__ == "__main__":
    main()
