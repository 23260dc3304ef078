#!/usr/bin/env python3
"""Times Cadre, bm25s and Chroma at indexing many passages and at answering XQuAD's questions from them.

XQuAD's 240 passages are hidden among others that are shuffled from the same words, so that every word of a
question is as common as in real text, or more so.
"""

import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from common import Outcome, Xquad, drive, found, load, make_workspace, options

PER_FILE = 10
DIMENSIONS = 384


def shuffled(xquad: Xquad, language: str, count: int) -> list[str]:
    text = " ".join(xquad.passages)
    pieces = text.split() if language == "en" else re.findall(r"\S{1,3}", text)
    gap, length = (" ", 80) if language == "en" else ("", 45)
    chance = random.Random(7)
    return [gap.join(chance.choices(pieces, k=length)) for _ in range(count)]


def cpu_time() -> float:
    usages = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(work: Callable[[], list[int] | None]) -> Outcome:
    """`work` may return the numbers of the passages that it found."""
    wall, cpu = time.perf_counter(), cpu_time()
    numbers = work() or []
    return Outcome(time.perf_counter() - wall, cpu_time() - cpu, [f"knowledge/p{n}.txt" for n in numbers])


def spread(outcomes: list[Outcome]) -> str:
    def figures(times: list[float]) -> str:
        return f"{statistics.median(times) * 1000:.1f}, {max(times) * 1000:.1f}"
    return f"{figures([each.wall for each in outcomes])} | {figures([each.cpu for each in outcomes])}"


def show(name: str, indexing: Outcome, queries: list[Outcome], top: str) -> None:
    print(f"| {name} | {indexing.wall:.1f} | {indexing.cpu:.1f} | {spread(queries)} | {top} |", flush=True)


def run_cadre(build: Path, folder: Path, xquad: Xquad, filler: list[str]) -> None:
    files = ["\n\n".join(filler[start:start + PER_FILE]) for start in range(0, len(filler), PER_FILE)]
    make_workspace(folder, xquad.passages + files)
    indexing, *queries = drive(build, folder, "open", xquad.questions)
    show("Cadre", indexing, queries, found(queries, xquad.answers, 5))

    def command(question: str) -> None:
        subprocess.run([build / "cadre", "-C", folder, "search", "--", question], check=True,
                       capture_output=True)

    unchanged = [drive(build, folder, "open", [])[0] for _ in range(9)]
    count = len(xquad.passages + files)
    print(f"| Cadre, seeing that {count} files are unchanged | | | {spread(unchanged)} | |")
    commands = [timed(partial(command, question)) for question in xquad.questions[:9]]
    print(f"| Cadre, the whole `cadre search` command | | | {spread(commands)} | |")


def grams(text: str) -> list[str]:
    """bm25s cannot cut Chinese, so it is given single characters and pairs, as Cadre uses."""
    runs = re.findall(r"[\u4e00-\u9fff]+", text)
    pairs = [run[start:start + 2] for run in runs for start in range(len(run) - 1)]
    return re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]", text.lower()) + pairs


def run_bm25s(language: str, xquad: Xquad, passages: list[str]) -> None:
    import bm25s
    import Stemmer
    stemmer, retriever = Stemmer.Stemmer("english"), bm25s.BM25()

    def tokens(texts: list[str]) -> Any:
        if language == "en":
            return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)
        return [grams(text) for text in texts]

    def ask(question: str) -> list[int]:
        return list(retriever.retrieve(tokens([question]), k=5, show_progress=False)[0][0])

    def add() -> None:
        retriever.index(tokens(passages), show_progress=False)

    indexing = timed(add)
    queries = [timed(partial(ask, question)) for question in xquad.questions]
    show("bm25s, in memory", indexing, queries, found(queries, xquad.answers, 5))


def run_chroma(folder: Path, passages: list[str], count: int) -> None:
    """Its vectors are ready-made, so no time goes on a model and no accuracy can be measured."""
    import chromadb
    import numpy
    chance = numpy.random.default_rng(7)
    # Real embeddings lie near a space of far fewer dimensions, which is what makes its index fast.
    basis = chance.normal(size=(24, DIMENSIONS))
    vectors = (chance.normal(size=(len(passages), 24)) @ basis).astype("float32")
    client = chromadb.PersistentClient(str(folder), chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("passages", embedding_function=None)

    def add() -> None:
        for start in range(0, len(passages), 5000):
            batch = passages[start:start + 5000]
            collection.add([str(start + n) for n in range(len(batch))], vectors[start:start + 5000],
                           documents=batch)

    def ask(number: int) -> None:
        collection.query(vectors[number:number + 1], n_results=5)

    indexing = timed(add)
    show("Chroma, with ready-made vectors", indexing, [timed(partial(ask, n)) for n in range(count)], "")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("language", choices=["en", "zh"])
    parser.add_argument("peers", nargs="*", help="any of: bm25s chroma")
    parser.add_argument("--passages", type=int, default=100_000)
    given = parser.parse_args()
    xquad = load(given.data, given.language, every=4)
    filler = shuffled(xquad, given.language, given.passages - len(xquad.passages))
    print("| | Index, s | CPU s | Query, median and worst ms | CPU ms | Top 5 |")
    print("|---|---:|---:|---|---|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        run_cadre(given.build, Path(scratch) / "cadre", xquad, filler)
        if "bm25s" in given.peers:
            run_bm25s(given.language, xquad, xquad.passages + filler)
        if "chroma" in given.peers:
            run_chroma(Path(scratch) / "chroma", xquad.passages + filler, len(xquad.questions))


if __name__ == "__main__":
    main()
