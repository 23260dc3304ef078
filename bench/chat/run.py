"""Measures chat and delivery against the scripted model, so that only Cadre's own work is timed.

    CADRE=build/cadre python3 bench/chat/run.py [KILLS]
"""

import importlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "scenarios"))
harness, office = importlib.import_module("harness"), importlib.import_module("office")

RESULT = "apple, pear, fig"


def lead(body: dict[str, Any]) -> Any:
    return office.delegate() if body["messages"][-1]["content"].endswith("Go.") else "Fine."


def kills(workspace: Any, count: int) -> None:
    """Kills a delegating chat at random moments, and counts what arrived."""
    team = office.Office(workspace, lead=lead, worker=lambda _: RESULT, notes=lambda _: "Nothing.")
    workspace.configure("delegation", concurrency=count + 1)
    start = time.monotonic()
    team.chat("Go.")
    whole = time.monotonic() - start
    chance = random.Random(1)
    for _ in range(count):
        chat = workspace.start("chat", "Go.")
        time.sleep(chance.uniform(0, 1.5 * whole))
        chat.kill()
        chat.communicate()
    team.chat()
    said, started, reported = (team.thread.events(kind) for kind in ("said", "delegated", "reported"))
    runs = sorted(event["run"] for event in started)
    assert len(said) == len(runs) and runs == sorted(event["run"] for event in reported)
    assert all(team.meta(run)["delivered"] and team.meta(run)["status"] == "done" for run in runs)
    print(f"{count} kills: {len(said)} messages were accepted, and each had one run and one report")


def long_conversation(workspace: Any, _: int) -> None:
    team = office.Office(workspace, lead=lambda _: "Fine.", notes=lambda _: "Nothing.")
    for batch in range(5):
        start = sum(os.times()[2:4])
        chat = workspace.start("chat", stdin=subprocess.PIPE)
        chat.communicate("".join(f"This is message {batch}.{number}\n" for number in range(200)))
        assert len(team.thread.events("ended")) == 200 * (batch + 1)
        print(f"messages up to {200 * (batch + 1)}: {5 * (sum(os.times()[2:4]) - start):.0f} ms of CPU each")
    serving = team.serve()
    stat = Path(f"/proc/{serving.pid}/stat")
    before = sum(map(int, stat.read_text().split()[13:15]))
    time.sleep(65)
    ticks = sum(map(int, stat.read_text().split()[13:15])) - before
    print(f"serve, idle for 65 s: {1000 * ticks // os.sysconf('SC_CLK_TCK')} ms of CPU")


if __name__ == "__main__":
    for measure in (kills, long_conversation):
        with tempfile.TemporaryDirectory() as folder, harness.Workspace(Path(folder) / "workspace") as made:
            measure(made, int(sys.argv[1]) if sys.argv[1:] else 200)
