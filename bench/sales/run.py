#!/usr/bin/python3
"""Runs Cadre on each variant of a set, in a fresh workspace, and checks what it delivers.

A variant is right, failed (Cadre said so, or ran over the limit) or WRONG (marked done but incorrect).
The exit status is 0 if none is WRONG and at least 9 in 10 are right.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from check import check
from generate import generate, write_inbox
from variant import Variant, Wrong, load_set


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", metavar="SET", help="a name in sets/, or the path of a .json file")
    model = parser.add_mutually_exclusive_group(required=True)
    model.add_argument("--model", type=Path, metavar="FILE.gguf", help="a model for Cadre's own engine")
    model.add_argument("--url", help="the base URL of an OpenAI-compatible server")
    parser.add_argument("--cadre", type=Path, metavar="PATH",
                        default=Path(__file__).resolve().parents[2] / "build" / "cadre")
    parser.add_argument("--only", metavar="NAME", help="run this variant alone")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave each workspace in DIR/NAME")
    parser.add_argument("--limit", type=float, metavar="SECONDS", default=120, help="for each variant (120)")
    return parser.parse_args()


def config(options: argparse.Namespace) -> str:
    if options.model:
        return f"[engine]\nmodel_path = {json.dumps(str(options.model.resolve()), ensure_ascii=False)}\n"
    return f'[team]\nmodel = "bench"\n[model.bench]\nbase_url = {json.dumps(options.url)}\nmodel = "bench"\n'


def failure(run: subprocess.CompletedProcess[str]) -> str:
    try:
        document = json.loads(run.stdout)
        return str(document.get("error") or document["tasks"][0].get("reason") or document["status"])
    except ValueError:
        return f"exit status {run.returncode}"


def run_variant(variant: Variant, workspace: Path, options: argparse.Namespace) -> tuple[str, str, float]:
    """Returns the verdict, its reason, and the seconds that Cadre took."""
    data, task = generate(variant), workspace / "tasks" / "task-001"
    write_inbox(variant, data, task / "inbox")
    (workspace / "config.toml").write_text(config(options), encoding="utf-8")
    command = [options.cadre.resolve(), "-C", workspace, "run", task.name, "--yes", "--json"]
    start = time.monotonic()
    try:
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                             timeout=options.limit)
    except subprocess.TimeoutExpired:
        return "failed", "over the time limit", options.limit
    seconds = time.monotonic() - start
    if run.returncode:
        return "failed", failure(run), seconds
    try:
        check(variant, data, task / "outbox")
    except Wrong as error:
        return "WRONG", str(error), seconds
    return "right", "", seconds


def main() -> int:
    options = parse_options()
    variants = [variant for variant in load_set(options.set) if options.only in (None, variant.name)]
    if not variants:
        sys.exit(f"{options.set} has no variant named {options.only}.")
    if options.keep and any((options.keep / variant.name).exists() for variant in variants):
        sys.exit(f"{options.keep} holds an earlier run, which Cadre would reuse. Name another folder.")
    verdicts: Counter[str] = Counter()
    total = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for variant in variants:
            workspace = (options.keep or Path(scratch)) / variant.name
            verdict, reason, seconds = run_variant(variant, workspace, options)
            verdicts[verdict] += 1
            total += seconds
            line = f"{variant.name:26} {verdict:6} {seconds:6.1f} s  {' '.join(reason.split())}"
            print(line.rstrip(), flush=True)
    print(f"{verdicts['right']} of {len(variants)} right, {verdicts['failed']} failed, "
          f"{verdicts['WRONG']} WRONG, in {total:.1f} s")
    return int(verdicts["WRONG"] > 0 or verdicts["right"] * 10 < len(variants) * 9)


if __name__ == "__main__":
    sys.exit(main())
