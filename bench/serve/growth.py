"""The processor time of each command and API route, on a small workspace and on larger ones. No model runs.

CADRE=build/cadre python3 bench/serve/growth.py [--scales 1 10 100] [--only PATTERN]

Scale 1 has 100 tasks, 10 projects of 100 messages, a conversation of 10 turns and 10 documents.
"""

import argparse
import re
import resource
import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import commands
import routes
from scene import Scene
from served import Served, scratch_workspace

REPEATS = 3


def children_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def time_command(scene: Scene, label: str) -> float:
    words = commands.COMMANDS[label](scene)
    before = children_ms()
    scene.workspace.cadre(*words, expect=commands.STATUSES.get(label, 0))
    return children_ms() - before


def time_route(scene: Scene, served: Served, label: str) -> float:
    call = routes.ROUTES[label](scene, served)
    served.come_to_rest()
    notices: Iterator[dict[str, Any]] = served.notices() if call.starts_work else iter([{"type": "settled"}])
    before = served.processor_ms()
    served.request(label.split()[0], call.path, call.body, **call.headers)
    next(notice for notice in notices if notice["type"] == "settled")
    served.come_to_rest()
    return served.processor_ms() - before


def typical(measure: Callable[[], float]) -> float:
    """The first time is left out, since it may make an index."""
    return statistics.median([measure() for _ in range(REPEATS + 1)][1:])


def check_none_is_left_out(scene: Scene, served: Served) -> None:
    paths = served.get("/api/openapi.json")["paths"]
    offered = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    offered |= set(re.findall(r"(?m)^  (?!cadre)([a-z]+) ", scene.workspace.cadre("--help").stdout))
    known = {*routes.ROUTES, *routes.UNTIMED, *commands.UNTIMED}
    if missing := offered - known - {re.split(r"\W", label)[0] for label in commands.COMMANDS}:
        sys.exit(f"Add these to commands.py or routes.py: {sorted(missing)}")


def measure(scale: int, only: str) -> dict[str, float]:
    times = {}
    with scratch_workspace() as workspace:
        scene = Scene(workspace, scale)
        for label in filter(partial(re.search, only), commands.COMMANDS):
            times[label] = typical(partial(time_command, scene, label))
        with closing(Served(workspace)) as served:
            check_none_is_left_out(scene, served)
            for label in filter(partial(re.search, only), routes.ROUTES):
                times[label] = typical(partial(time_route, scene, served, label))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10, 100])
    parser.add_argument("--only", default="", help="a regular expression for the commands and routes")
    options = parser.parse_args()
    columns = [measure(scale, options.only) for scale in options.scales]
    print(*(f"{scale:>7}x" for scale in options.scales), " ms, the widest gap first")
    for label in sorted(columns[0], key=lambda label: columns[0][label] - columns[-1][label]):
        print(*(f"{column[label]:8.1f}" for column in columns), "", label)


if __name__ == "__main__":
    main()
