#!/usr/bin/env python3
"""What one `cadre workflow run` of three steps costs beside 10 finished tasks, and beside 10,000."""

import argparse
import statistics
import tempfile
from pathlib import Path

from speed import Times, make_workspace, run_batch, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cadre", type=Path, default=Path("build/cadre"))
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs: dict[int, list[Times]] = {10: [], 10_000: []}
        for tasks in runs:
            run_batch(options.cadre, make_workspace(Path(folder, str(tasks)), 3), tasks)
        for number in range(options.runs):
            for tasks, times in runs.items():
                times.append(
                    timed(
                        options.cadre,
                        "-C",
                        Path(folder, str(tasks)),
                        "workflow",
                        "run",
                        "chain.yaml",
                        "--input",
                        f'{{"n": {number}}}',
                    )
                )
    print("| Tasks | Wall ms | CPU ms |\n|---|---|---|")
    for tasks, times in runs.items():
        wall, cpu = (1000 * statistics.median(run[clock] for run in times) for clock in ("wall", "cpu"))
        print(f"| {tasks:,} | {wall:.1f} | {cpu:.1f} |")


if __name__ == "__main__":
    main()
