#!/usr/bin/python3
"""Prints a set's results as Markdown tables: each system's latest version, under the latest conditions."""
import json
import sys

import results
import targets
import task_sets
from options import add_data, common_parser
from peer_system import FRAMEWORKS, SCRIPT
from results import Result
from score import Score, duration
from task import Task

COUNTS = {"calls": "Model calls", "computed": "Prompt tokens computed", "cached": "Cached",
          "generated": "Generated"}


def print_table(headings: list[str], lines: list[list[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *lines):
        print(f"| {' | '.join(cells)} |")
    print()


def latest_scores(kept: list[Result]) -> dict[str, Score]:
    standing = [result for result in kept if result.holds_under(kept[-1].conditions, kept[-1].speed)]
    versions = {result.system: result.version for result in standing}
    return {name: Score(name, {result.task: result for result in standing
                               if (result.system, result.version) == (name, versions[name])})
            for name in sorted(versions)}


def system_line(score: Score) -> list[str]:
    peak = max(result.peak_mib for result in score.results.values())
    return [score.name, score.tally(), str(len(score.having("WRONG"))), str(len(score.having("capped"))),
            duration(score.seconds), duration(score.per_right),
            *(f"{score.total(count):,.0f}" for count in COUNTS), f"{peak:.0f} MiB"]


def target_lines(scores: dict[str, Score], kinds: dict[str, list[str]]) -> list[list[str]]:
    """A framework is compared only once it has a result for each task that Cadre has."""
    if not (cadre := scores.get("cadre")):
        return []
    peers = [scores[name].on(cadre.results) for name in FRAMEWORKS
             if name in scores and set(cadre.results) <= set(scores[name].results)]
    script = scores.get(SCRIPT, Score(SCRIPT, {})).on(cadre.results)
    questions = kinds.get("dabench", [])
    lines = targets.against_frameworks(cadre, peers)
    if not set(script.results) <= set(questions):
        lines += targets.against_script(cadre, script, "tasks with a table")
    lines += targets.against_script(cadre, script.on(questions), "DABench")
    return lines + targets.own(cadre, cadre.on(kinds.get("sales", [])), cadre.on(questions))


def print_scores(scores: dict[str, Score], tasks: list[Task], kinds: dict[str, list[str]]) -> None:
    print_table(["System", "Right", "Wrong, marked done", "Over the cap", "Wall time", "Per right answer",
                 *COUNTS.values(), "Peak memory"], [system_line(score) for score in scores.values()])
    print_table(["Kind", *scores], [[kind, *(score.on(names).tally() for score in scores.values())]
                                    for kind, names in kinds.items()])
    for name, score in scores.items():
        version = next(iter(score.results.values())).version
        due = sum(task.name not in score.results for task in tasks
                  if task.table or not name.startswith(SCRIPT))
        print(f"- {name}: `{version}`" + f"; {due} tasks have not been run" * bool(due))
    print()


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("set", choices=task_sets.NAMES)
    add_data(parser)
    options = parser.parse_args()
    tasks = task_sets.load(options.set, options.data)
    fingerprints = {task.fingerprint() for task in tasks}
    kept = [result for result in results.load(options.state) if result.fingerprint in fingerprints]
    if not kept:
        sys.exit(f"{options.state} has no results for {options.set}.")
    scores = latest_scores(kept)
    kinds = {task.kind: [other.name for other in tasks if other.kind == task.kind] for task in tasks}
    print("; ".join(f"{name}: {value}" for name, value in kept[-1].conditions.items()), end="\n\n")
    print_scores(scores, tasks, kinds)
    lines = target_lines(scores, kinds)
    if (path := options.state / "overhead.json").exists():
        medians = json.loads(path.read_bytes())
        print_table(["Scripted model", *medians],
                    [[measure, *(f"{figures[key]:,.1f} {unit}" for figures in medians.values())]
                     for key, (measure, unit, _) in targets.OVERHEADS.items()])
        lines += targets.overhead(medians)
    print_table(targets.HEADINGS, lines)


if __name__ == "__main__":
    main()
