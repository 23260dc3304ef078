#!/usr/bin/python3
"""Shows that the checker can fail: spoils each right outbox that `run.py --keep` left, one way at a time.

Usage: corrupt.py SET DIR. The exit status is 1 if a corruption passes, or if one never applied.
"""
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from check import check
from generate import Data, generate
from variant import Variant, Wrong, load_set

# name: (file, pattern, replacement for its first match)
CORRUPTIONS = {
    "rows lost": ("*clean*", r"\A(.*\n)(?:.*\n){3}", r"\1"),
    "a row twice": ("*clean*", r"\A(.*\n)(.*\n)", r"\1\2\2"),
    "a date left messy": ("*clean*", r"(\d{4})-(\d\d)-(\d\d)", r"\1/\2/\3"),
    "a cell changed": ("*clean*", r"(\d)(\},?\n|\r?\n)", r"\g<1>7\2"),
    "a period missing": ("report*", r"(?m)^\|.*20\d\d-.*\n", ""),
    "a period's figure": ("report*", r"(?m)^(\|.*20\d\d-\w+ \| )", r"\g<1>1"),
    "the grand total": ("report*", r"(?m)^(\| (?:Total|合计) [| ]+)", r"\g<1>1"),
    "the last column": ("report*", r"(?m)(\d[\d,.]* \|)$", r"1\1"),
    "too long": ("summary*", r"\Z", " Yes." * 100),
    "no chart": ("summary*", r"(Suggested chart|图表建议).*", ""),
    "the summary's total": ("summary*", r"(came to |合计为)", r"\g<1>1"),
    "the record count": ("summary*", r"(across |共)(\d)", r"\g<1>1\2"),
    "extremes swapped": ("summary*", r"(highest|最高)(.*?)(lowest|最低)", r"\3\2\1"),
    "their figures swapped": ("summary*", r"([(（])([\d,.]+)([)）].*?[(（])([\d,.]+)", r"\1\4\3\2"),
    "a rise called a fall": ("summary*", r"above|增加", "减少"),
    "a fall called a rise": ("summary*", r"below|减少", "增加"),
    "a percentage": ("summary*", r"([\d.]+%)", r"1\1"),
    "a trend reversed": ("summary*", r"downward", "upward"),
}


def passes(variant: Variant, data: Data, outbox: Path) -> bool:
    try:
        check(variant, data, outbox)
    except Wrong:
        return False
    return True


def is_caught(variant: Variant, data: Data, outbox: Path, name: str) -> bool | None:
    """None if the corruption does not apply to this outbox."""
    files, pattern, replacement = CORRUPTIONS[name]
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(outbox, Path(scratch) / "outbox", copy_function=shutil.copyfile))
        for path in copy.glob(files):
            text, changes = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), count=1)
            if changes:
                path.write_text(text, encoding="utf-8")
                return not passes(variant, data, copy)
    return None


def main(set_name: str, kept: Path) -> int:
    results: Counter[tuple[str, bool | None]] = Counter()
    for variant in load_set(set_name):
        data, outbox = generate(variant), kept / variant.name / "tasks" / "task-001" / "outbox"
        if passes(variant, data, outbox):
            results.update((name, is_caught(variant, data, outbox, name)) for name in CORRUPTIONS)
    for name in CORRUPTIONS:
        print(f"{name:24} caught {results[name, True]:3}, missed {results[name, False]}")
    return int(any(results[name, False] or not results[name, True] for name in CORRUPTIONS))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
