"""Measures `cadre serve`: its start, its rest, its lists and searches, and its event streams. No model runs.

CADRE=build/cadre python3 bench/serve/run.py [--tasks N] [--messages N] [--streams N]
"""

import argparse
import os
import selectors
import socket
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from typing import Any
from urllib.parse import quote

import corpus
from served import Served, scratch_workspace

MESSAGES_EACH = 1000
REQUESTS = 200
REST_SECONDS = 5


def spread(values: list[float]) -> str:
    last = statistics.quantiles(values, n=100, method="inclusive")[-1]
    return f"median {statistics.median(values):.1f} ms, 99th percentile {last:.1f} ms"


def measure_start(workspace: Any, label: str) -> None:
    times = []
    for _ in range(5):
        with closing(Served(workspace)) as served:
            times.append(served.ready_ms)
    print(f"ready, {label}: median {statistics.median(times):.0f} ms of 5")


def measure_rest(served: Served, label: str) -> None:
    time.sleep(2)
    before = served.processor_ms()
    time.sleep(REST_SECONDS)
    share = (served.processor_ms() - before) / REST_SECONDS / 10
    print(f"idle, {label}: {served.resident_mib():.1f} MiB, {share:.3f}% of a core")


def measure_lists(served: Served, prose: corpus.Prose) -> None:
    """Searches draw their words as the texts do, so many are for a word that most texts have."""
    paths: dict[str, Callable[[], str]] = {
        "list tasks": lambda: "/api/tasks",
        "search tasks": lambda: "/api/tasks?q=" + quote(prose.sentence(1)),
        "list messages": lambda: "/api/messages",
        "search messages": lambda: "/api/messages?search=" + quote(prose.sentence(1)),
        "search messages, two words": lambda: "/api/messages?search=" + quote(prose.sentence(2)),
        "filter messages, none found": lambda: "/api/messages?member=nobody",
        "search and filter messages": lambda: "/api/messages?kind=ruling&search=" + quote(prose.sentence(1)),
    }
    for label, path in paths.items():
        before = served.processor_ms()
        times = [served.time(path()) for _ in range(REQUESTS)]
        each = (served.processor_ms() - before) / REQUESTS
        print(f"{label}: {spread(times)}, {each:.1f} ms of processor each")


def arrivals(streams: list[socket.socket], mark: bytes) -> list[float]:
    """When each stream had `mark`."""
    times = []
    with selectors.DefaultSelector() as waiting:
        for stream in streams:
            waiting.register(stream, selectors.EVENT_READ, bytearray())
        while waiting.get_map():
            for key, _ in waiting.select():
                key.data.extend(os.read(key.fd, 65536))
                if mark in key.data:
                    times.append(time.time())
                    waiting.unregister(key.fileobj)
    return times


def measure_events(workspace: Any, served: Served, count: int) -> None:
    """From the time in a task's last event, to its notice on each stream."""
    streams = [served.open_stream() for _ in range(count)]
    delays = []
    for number in range(20):
        task = workspace.task(f"Greet number {number}.", name=f"live-{number}")
        running = task.start("--role", "writer")
        times = arrivals(streams, f'"closed","task":"{task.name}"'.encode())
        running.finish()
        written = datetime.fromisoformat(task.events("closed")[0]["time"]).timestamp()
        delays += [1000 * (arrival - written) for arrival in times]
    print(f"an event, on each of {count} streams: {spread(delays)}")
    measure_rest(served, f"with {count} streams")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"tasks": 10_000, "messages": 100_000, "streams": 200}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with scratch_workspace() as workspace:
        workspace.model(lambda _: "Written.")
        measure_start(workspace, "empty")
        with closing(Served(workspace)) as served:
            measure_rest(served, "empty")
        prose = corpus.Prose()
        corpus.add_projects(workspace, prose, options.messages // MESSAGES_EACH, MESSAGES_EACH)
        corpus.add_tasks(workspace, prose, options.tasks)
        with closing(Served(workspace)) as served:
            print(f"first list, which makes the index: {served.time('/api/tasks') / 1000:.1f} s")
            print("tasks by status:", served.get("/api/tasks")["counts"])
        measure_start(workspace, "full")
        with closing(Served(workspace)) as served:
            print(f"first list after a restart: {served.time('/api/tasks'):.0f} ms")
            measure_lists(served, prose)
            measure_rest(served, "full, after those")
            measure_events(workspace, served, options.streams)


if __name__ == "__main__":
    main()
