"""Judges a task's outbox against the generator's true rows. It shares no code with Cadre."""
import re
from pathlib import Path

from check_report import check_report
from check_rows import check_rows
from check_summary import check_summary
from generate import Data
from variant import Variant, Wrong


def check(variant: Variant, data: Data, outbox: Path) -> None:
    """Raises Wrong at the first fault. Files are told apart by kind and content where their names don't say."""
    files = sorted(path for path in outbox.rglob("*") if path.is_file())
    tables = [path for path in files if path.suffix in (".json", ".csv")]
    texts = [path for path in files if path.suffix in (".md", ".txt")]
    if not tables:
        raise Wrong("there is no cleaned table")
    cleaned = max(tables, key=lambda path: (bool(re.search("clean|清洗", path.name)), path.stat().st_size))
    rows = check_rows(variant, data, cleaned)
    check_report(variant, rows, texts + [path for path in tables if path != cleaned and path.suffix == ".csv"])
    summaries = [path for path in texts if not re.search(r"(?m)^\|", path.read_text(encoding="utf-8"))]
    if not summaries:
        raise Wrong("there is no summary")
    summary = max(summaries, key=lambda path: bool(re.search("summary|摘要", path.name)))
    check_summary(variant, data, rows, summary.read_text(encoding="utf-8"))
