"""Loads a set of tasks from sets/NAME.toml. Tasks whose outside data is absent are skipped."""
import json
import sys
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

import dabench
import sales_tasks
from checkers import CHECKERS, Rules
from task import Task

SETS = Path(__file__).resolve().parent / "sets"
NAMES = sorted(path.stem for path in SETS.glob("*.toml"))


def xquad_document(data: Path, language: str, titles: list[str]) -> str:
    articles = json.loads((data / "xquad" / f"xquad.{language}.json").read_text(encoding="utf-8"))["data"]
    by_title = {article["title"]: article["paragraphs"] for article in articles}
    return "\n\n".join(part["context"].strip("\ufeff ") for title in titles for part in by_title[title])


def written_task(kind: str, name: str, entry: dict[str, Any], data: Path) -> list[Task]:
    if xquad := entry.pop("xquad", None):
        entry["files"] = {xquad["file"]: xquad_document(data, xquad["language"], xquad["titles"]) + "\n"}
    rules = Rules(**entry)
    files = {file: content.encode() for file, content in rules.files.items()}
    return [Task(f"{kind}-{name}", kind, rules.request, files, partial(CHECKERS[kind], rules))]


def load(name: str, data: Path) -> list[Task]:
    entries = tomllib.loads((SETS / f"{name}.toml").read_text(encoding="utf-8"))
    makers = []
    if sales := entries.pop("sales", None):
        makers.append(partial(sales_tasks.load, sales["source"], sales["names"]))
    if questions := entries.pop("dabench", None):
        makers.append(partial(dabench.load, data, questions["half"], questions.get("count")))
    makers += [partial(written_task, kind, key, entry, data)
               for kind, group in entries.items() for key, entry in group.items()]
    tasks = []
    for make in makers:
        try:
            tasks += make()
        except FileNotFoundError as error:
            print(f"Skipping the tasks that need {error.filename}.", file=sys.stderr)
    return tasks
