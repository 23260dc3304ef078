"""Times /api/usage over a year of 10,000 tasks, with ten model calls each.

    CADRE=build/cadre /usr/bin/python3 bench/usage/run.py [TASKS]
"""

import importlib
import random
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "scenarios"))
harness, api, spent = (importlib.import_module(name) for name in ("harness", "api", "spent"))

ROLES = ["project_owner", "executor", "writer", "reviewer", "analyst", "researcher"]


def fill(workspace: Any, tasks: int) -> None:
    chance = random.Random(1)
    spent.write_journal(workspace, *(
        spent.spent(364 * (1 - number / tasks), f"task-{number:05}", chance.choice(ROLES),
                    chance.choice(["engine", "lan"]), chance.randrange(4000), chance.randrange(400), 2000)
        for number in range(tasks) for _ in range(10)))


def timed(client: Any, days: int) -> float:
    start = time.perf_counter()
    connection, answer = client.send("GET", "/api/usage", days=days)
    assert answer.status == 200 and answer.read()
    connection.close()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, harness.Workspace(Path(folder) / "workspace") as workspace:
        fill(workspace, int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
        client = api.serve(workspace)
        print(f"the first request, which makes the index: {timed(client, 30):.0f} ms")
        for days in (30, 365):
            times = sorted(timed(client, days) for _ in range(200))
            print(f"{days} days: median {times[99]:.1f} ms, 99th percentile {times[197]:.1f} ms")


if __name__ == "__main__":
    main()
