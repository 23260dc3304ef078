"""One short run on a real llama-server, with the model that $CADRE_TEST_MODEL names."""

import json
import os
from pathlib import Path

import pytest
from sales import run_and_check

MODEL = os.environ.get("CADRE_TEST_MODEL")

pytestmark = pytest.mark.skipif(not MODEL, reason="CADRE_TEST_MODEL is not set")


@pytest.fixture
def engine(workspace):
    workspace.environment["XDG_DATA_HOME"] = os.environ.get("XDG_DATA_HOME", f"{Path.home()}/.local/share")
    workspace.configure("engine", model_path=MODEL)
    return workspace


def test_the_example_runs_on_the_engine(engine):
    task = run_and_check(engine, "sales-en")
    assert task.view()["usage"]["generated"] > 0


def test_the_model_takes_notes_under_a_grammar(engine):
    said = "The night ferry is always late, so commuters miss the last train."
    task = engine.task("Summarise these as a memo.", {"a.txt": said, "b.txt": "Tickets cost too much."})
    task.run()
    assert f"“{said}” (a.txt, line 1)" in task.outbox()["memo.md"]
    assert all(json.loads(reply["content"]) for reply in task.events("reply") if "usage" in reply)
