"""The sales examples, worked out again from their inputs without Cadre."""

import json
import re
import shutil
from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from harness import Task

EXAMPLES = Path(__file__).parents[2] / "examples"
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%b %d, %Y", "%d %b %Y", "%d %B %Y", "%B %d, %Y"]


def day_of(text):
    for spelling in DATES:
        try:
            return datetime.strptime(text, spelling).date().isoformat()
        except ValueError:
            pass
    raise ValueError(text)


def rows_of(text):
    """The id, day and amount of each row that has an amount."""
    rows = [list(row.values()) for row in json.loads(text)]
    amounts = [re.sub(r"[^\d.]", "", str(row[5])) for row in rows]
    return [(row[0], day_of(row[1]), Decimal(amount)) for row, amount in zip(rows, amounts) if amount]


def run_and_check(workspace, example):
    task = Task(workspace, "task-001")
    shutil.copytree(EXAMPLES / example, task.path)
    task.run("--plan", "--yes")
    check(EXAMPLES / example, task.outbox())
    return task


def check(example, outbox):
    rows = set(rows_of((example / "inbox" / "sales.json").read_text()))
    assert sorted(rows_of(outbox["sales_cleaned.json"])) == sorted(rows)
    assert len(json.loads(outbox["sales_cleaned.json"])) == len(rows)
    totals = defaultdict(Decimal)
    for _, day, amount in rows:
        totals[day[:7]] += amount
    assert len(totals) == 12
    for month, total in totals.items():
        assert f"| {month} | {total:,.2f} |" in outbox["report.md"]
    for figure in sum, max, min:
        assert f"{figure(totals.values()):,.2f}" in outbox["summary.md"]
    assert len(outbox["summary.md"].strip()) <= 200
