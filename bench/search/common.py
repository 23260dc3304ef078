"""XQuAD, and the driver."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Outcome:
    """Of opening the index, or of one query. Times are in seconds."""

    wall: float
    cpu: float
    paths: list[str]


@dataclass
class Xquad:
    passages: list[str]
    questions: list[str]
    answers: list[int]  # for each question, the number of its passage


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=ROOT / "build-release")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data" / "xquad")
    return parser


def load(data: Path, language: str, every: int = 1) -> Xquad:
    articles = json.loads((data / f"xquad.{language}.json").read_text())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    asked = [(" ".join(item["question"].split()), number)
             for number, paragraph in enumerate(paragraphs) for item in paragraph["qas"]][::every]
    return Xquad([paragraph["context"] for paragraph in paragraphs], [question for question, _ in asked],
                 [number for _, number in asked])


def make_workspace(folder: Path, texts: list[str], config: str = "") -> None:
    """Names count in a search, so these say nothing: p0.txt, p1.txt and so on."""
    (folder / "knowledge").mkdir(parents=True, exist_ok=True)
    (folder / "config.toml").write_text(config)
    for number, text in enumerate(texts):
        (folder / "knowledge" / f"p{number}.txt").write_text(text + "\n")


def drive(build: Path, folder: Path, mode: str, queries: list[str]) -> list[Outcome]:
    printed = subprocess.check_output([build / "bench/search/bench-search", folder, mode], text=True,
                                      input="".join(query + "\n" for query in queries))
    return [Outcome(**json.loads(line)) for line in printed.splitlines()]


def found(outcomes: list[Outcome], answers: list[int], top: int) -> str:
    """The share of questions whose passage is among the first `top` hits."""
    right = sum(f"knowledge/p{answer}.txt" in outcome.paths[:top]
                for outcome, answer in zip(outcomes, answers, strict=True))
    return f"{right / len(answers):.1%}"
