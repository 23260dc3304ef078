"""One short run on a real llama-server, with the model that $CADRE_TEST_MODEL names."""

import json
import os
import shutil
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import pytest
from harness import Task

MODEL = os.environ.get("CADRE_TEST_MODEL")
EXAMPLE = Path(__file__).parents[2] / "examples" / "sales-en"

pytestmark = pytest.mark.skipif(not MODEL, reason="CADRE_TEST_MODEL is not set")


@pytest.fixture
def engine(workspace):
    workspace.environment["XDG_DATA_HOME"] = os.environ.get("XDG_DATA_HOME", f"{Path.home()}/.local/share")
    workspace.configure("engine", model_path=MODEL)
    return workspace


def test_the_example_runs_on_the_engine(engine):
    task = Task(engine, "task-001")
    shutil.copytree(EXAMPLE, task.path)
    task.run("--plan", "--yes")
    outbox = task.outbox()
    totals = defaultdict(Decimal)
    for row in json.loads(outbox["sales_cleaned.json"], parse_float=Decimal):
        totals[row["date"][:7]] += row["amount"]
    assert len(totals) > 1
    for month, total in totals.items():
        assert f"| {month} | {total:,.2f} |" in outbox["report.md"]
    assert len(outbox["summary.md"].strip()) <= 200
    assert task.view()["usage"]["generated"] > 0


def test_the_model_takes_notes_under_a_grammar(engine):
    said = "The night ferry is always late, so commuters miss the last train."
    task = engine.task("Summarise these as a memo.", {"a.txt": said, "b.txt": "Tickets cost too much."})
    task.run()
    assert f"“{said}” (a.txt, line 1)" in task.outbox()["memo.md"]
    assert all(json.loads(reply["content"]) for reply in task.events("reply") if "usage" in reply)
