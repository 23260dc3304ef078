"""DABench's easy and medium questions, split in two by a fixed seed, and judged by their published labels."""
import json
import random
import re
from pathlib import Path
from typing import Any

from task import Delivery, Task, Wrong

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
SEED = 5


def tokens(value: str) -> list[str]:
    plain = re.sub(r"np\.\w+", "", value.casefold())
    return re.findall(rf"{NUMBER}|[^\W\d_]+", plain)


def same_token(given: str, label: str) -> bool:
    """A figure may have more decimals than its label."""
    if not (re.fullmatch(NUMBER, given) and re.fullmatch(NUMBER, label)):
        return given == label
    places = max(len(label.partition(".")[2]), 2) if "." in label else 6
    return abs(round(float(given), places) - float(label)) < 1e-9


def same(given: str, label: str) -> bool:
    """Case, quotes and the order of a list do not matter."""
    ours, theirs = tokens(given), tokens(label)
    if "," in label and ":" not in label:
        ours, theirs = sorted(ours), sorted(theirs)
    elif re.fullmatch(NUMBER, label):
        ours = tokens(re.sub(r"(?<=\d),(?=\d{3})", "", given))
    return len(ours) == len(theirs) and all(map(same_token, ours, theirs))


def stated(name: str, text: str, request: str) -> str | None:
    """The last value given as @name[value] or else as `name: value`. An echo of the format comes second."""
    tagged = list(re.finditer(rf"(?i)\b{re.escape(name)}\s*\[(.*?)\]", text, re.S))
    if tagged:
        return ([hit for hit in tagged if hit[0] not in request] or tagged)[-1][1]
    words = "[_ ]".join(map(re.escape, name.split("_")))
    loose = re.findall(rf"(?i)\b{words}['\"*]*\s*[:=]\s*(.+?)(?=,\s*['\"@]?\w+['\"]?\s*[:=]|$)", text, re.M)
    return loose[-1] if loose else None


def bare(message: str, label: str) -> str:
    """The answer to a question with one answer, when it is not named: the last figure, or the message."""
    figures = re.findall(NUMBER, re.sub(r"(?<=\d),(?=\d{3})", "", message))
    return str(figures[-1]) if figures and re.fullmatch(NUMBER, label) else message


def make_task(question: dict[str, Any], tables: Path) -> Task:
    request = f"{question['question']}\n\n{question['constraints']}\n\n{question['format']}"

    def judge(delivery: Delivery) -> None:
        for name, label in question["answers"]:
            values = [stated(name, text, request) for text in (delivery.message, *delivery.documents())]
            given = next((value for value in values if value is not None), None)
            if given is None and len(question["answers"]) == 1 and label:
                given = bare(delivery.message, label)
            if given is None or not same(given, label):
                raise Wrong(f"{name} is {given!r:.60}, not {label!r:.60}")

    files = {question["file_name"]: (tables / question["file_name"]).read_bytes()}
    return Task(f"dabench-{question['id']}", "dabench", request, files, judge)


def load(data: Path, half: int, count: int | None) -> list[Task]:
    """The first `count` questions of half 0 or 1. Easy and medium ones alternate."""
    lines = (data / "dabench" / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line) for line in lines]
    ranked: list[tuple[int, dict[str, Any]]] = []
    for level in ("easy", "medium"):
        group = [question for question in questions if question["level"] == level]
        random.Random(SEED).shuffle(group)
        ranked += enumerate(group[half::2])
    ranked.sort(key=lambda pair: pair[0])
    return [make_task(question, data / "dabench" / "tables") for _, question in ranked[:count]]
