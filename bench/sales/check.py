"""Judges a task's outbox against the generator's true rows. It shares no code with Cadre."""
import re
from pathlib import Path

from check_report import check_report
from check_rows import check_rows
from check_summary import check_summary
from generate import Data
from variant import Variant, Wrong

SUMMARY = "summary|摘要|总结|小结"


def find_summary(paths: list[Path]) -> str:
    """A file with no table in it, or else the report's section with a summary's heading."""
    likeliest = sorted(paths, key=lambda path: not re.search(SUMMARY, path.name, re.I))
    texts = [path.read_text(encoding="utf-8-sig") for path in likeliest]
    candidates = [text for text in texts if not re.search(r"(?m)^\|", text)]
    candidates += re.findall(rf"(?im)^#.*(?:{SUMMARY}).*\n([^#|]+)", "\n#\n".join(texts))
    if not candidates:
        raise Wrong("there is no summary")
    return candidates[0]


def check(variant: Variant, data: Data, outbox: Path) -> None:
    """Raises Wrong at the first fault. The deliverables may have any names."""
    files = sorted(path for path in outbox.rglob("*") if path.is_file())
    tables = [path for path in files if path.suffix in (".json", ".csv")]
    texts = [path for path in files if path.suffix in (".md", ".txt")]
    if not tables:
        raise Wrong("there is no cleaned table")
    cleaned = max(tables, key=lambda path: (bool(re.search("clean|清洗", path.name)), path.stat().st_size))
    rows = check_rows(variant, data, cleaned)
    sheets = [path for path in tables if path != cleaned and path.suffix == ".csv"]
    check_report(variant, rows, texts + sheets)
    check_summary(variant, data, rows, find_summary(texts))
