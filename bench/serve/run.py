"""Measures `cadre serve`: its start, its rest, its lists and searches, and its event streams. No model runs.

CADRE=build/cadre python3 bench/serve/run.py [--tasks N] [--messages N] [--streams N]
"""

import argparse
import http.client
import importlib
import json
import os
import re
import selectors
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import corpus

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "scenarios"))
harness, flows, scripted = (importlib.import_module(name) for name in ("harness", "flows", "scripted"))

REQUESTS = 200
REST_SECONDS = 5


class Served:
    """A running server, from its start until its first answer to a signed-in request."""

    def __init__(self, workspace: Any, token: str) -> None:
        self.headers = {"Authorization": f"Bearer {token}"}
        start = time.perf_counter()
        self.command = flows.serve(workspace)
        self.connection = http.client.HTTPConnection("127.0.0.1", self.command.port)
        self.get("/api/me")
        self.ready_ms = 1000 * (time.perf_counter() - start)

    def get(self, path: str) -> bytes:
        self.connection.request("GET", path, headers=self.headers)
        answer = self.connection.getresponse()
        data = answer.read()
        assert answer.status == 200, data
        return data

    def time(self, path: str) -> float:
        start = time.perf_counter()
        self.get(path)
        return 1000 * (time.perf_counter() - start)

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.command.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def processor_ms(self) -> float:
        """The whole process's clock, as clock_getcpuclockid would name it."""
        return 1000 * time.clock_gettime(~self.command.pid << 3 | 2)

    def close(self) -> None:
        self.connection.close()
        self.command.terminate()
        self.command.finish()


def spread(values: list[float]) -> str:
    last = statistics.quantiles(values, n=100, method="inclusive")[-1]
    return f"median {statistics.median(values):.1f} ms, 99th percentile {last:.1f} ms"


def measure_start(workspace: Any, token: str, label: str) -> None:
    times = []
    for _ in range(5):
        with closing(Served(workspace, token)) as served:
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


def open_stream(served: Served) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", served.command.port))
    stream.sendall(
        f"GET /api/events HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: {served.headers['Authorization']}\r\n\r\n".encode()
    )
    received = b""
    while b"hello" not in received:
        received += stream.recv(4096) or sys.exit(received.decode())
    return stream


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
    streams = [open_stream(served) for _ in range(count)]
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
    with tempfile.TemporaryDirectory() as folder, harness.Workspace(Path(folder) / "workspace") as workspace:
        workspace.model([scripted.fault(410)] * 99)
        token = workspace.cadre("account", "token", "owner", "bench").stdout.strip()
        measure_start(workspace, token, "empty")
        with closing(Served(workspace, token)) as served:
            measure_rest(served, "empty")
        prose = corpus.Prose()
        corpus.add_projects(workspace, prose, options.messages // corpus.MESSAGES_EACH)
        workspace.model(lambda _: "Written.")
        corpus.add_tasks(workspace, prose, options.tasks)
        with closing(Served(workspace, token)) as served:
            print(f"first list, which makes the index: {served.time('/api/tasks') / 1000:.1f} s")
            print("tasks by status:", json.loads(served.get("/api/tasks"))["counts"])
        measure_start(workspace, token, "full")
        with closing(Served(workspace, token)) as served:
            print(f"first list after a restart: {served.time('/api/tasks'):.0f} ms")
            measure_lists(served, prose)
            measure_rest(served, "full, after those")
            measure_events(workspace, served, options.streams)


if __name__ == "__main__":
    main()
