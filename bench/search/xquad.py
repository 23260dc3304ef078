#!/usr/bin/env python3
"""How often search finds the passage that answers each XQuAD question, with one file for each passage."""

import tempfile
from pathlib import Path

from common import drive, found, load, make_workspace, options


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--embedder", type=Path, help="a GGUF model, which adds hybrid search")
    parser.add_argument("--server", type=Path, help="llama-server, if it is not on PATH")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    parser.add_argument("--start", type=int, default=0, help="from this one")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the indexes between runs")
    given = parser.parse_args()
    configs = {"keywords": ""}
    if given.embedder:
        server = f'server_path = "{given.server.resolve()}"\n' if given.server else ""
        configs["hybrid"] = f'[engine]\nthreads = 1\nembedding_path = "{given.embedder.resolve()}"\n{server}'
    sets = {language: load(given.data, language) for language in ("en", "zh")}
    sample = slice(given.start, None, given.every)
    print("| Passages | Questions | Search | Asked | Top 1 | Top 5 |\n|---|---|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        for held, corpus in sets.items():
            folder = (given.keep or Path(scratch)) / held
            for asked, quiz in sets.items():
                for name, config in configs.items():
                    make_workspace(folder, corpus.passages, config)
                    outcomes = drive(given.build, folder, "whole", quiz.questions[sample])[1:]
                    shares = " | ".join(found(outcomes, quiz.answers[sample], top) for top in (1, 5))
                    print(f"| {held} | {asked} | {name} | {len(outcomes)} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
