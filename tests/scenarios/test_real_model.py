"""One short run on a real llama-server, with the model that $CADRE_TEST_MODEL names."""

import json
import os
from pathlib import Path

import pytest
from sales import run_and_check

MODEL = os.environ.get("CADRE_TEST_MODEL")

SAID = [
    "The night ferry is always late, so commuters miss the last train.",
    "The waiting room on the north pier has had no heating since November.",
    "Cyclists asked for more racks on the lower deck during the summer.",
    "The timetable on the website differs from the one at the harbour.",
    "Staff at the ticket office were praised for helping older passengers.",
    "A second morning crossing would shorten the queue of delivery vans.",
]

pytestmark = pytest.mark.skipif(not MODEL, reason="CADRE_TEST_MODEL is not set")


@pytest.fixture
def engine(workspace):
    workspace.environment["XDG_DATA_HOME"] = os.environ.get("XDG_DATA_HOME", f"{Path.home()}/.local/share")
    workspace.configure("engine", model_path=MODEL)
    return workspace


def test_the_example_runs_with_the_engine_s_model(engine):
    run_and_check(engine, "sales-en")


def test_the_model_answers_from_a_file(engine):
    # It shares no word with the file, or code would quote the line.
    task = engine.task("Which PIN is it?", {"note.txt": "The side door's code is 7319."})
    task.run()
    assert "7319" in task.outbox()["answer.md"] and task.view()["usage"]["generated"] > 0


def test_the_model_takes_notes_under_a_grammar(engine):
    files = {"a.txt": "\n".join(SAID), "b.txt": "Tickets cost too much."}
    task = engine.task("Summarise these as a memo.", files)
    task.run()
    memo = task.outbox()["memo.md"]
    assert any(f"“{line}” (a.txt, line {number})" in memo for number, line in enumerate(SAID, 1))
    notes = [json.loads(reply["content"]) for reply in task.events("reply") if "usage" in reply]
    assert notes and all(notes)


def test_a_prompt_s_opening_is_read_once_across_runs(engine):
    engine.configure("role.executor", max_tokens=24, max_steps=1)

    def cached_at_first(request):
        task = engine.task(request)
        task.run("--role", "executor", expect=None)
        return task.events("reply")[0]["usage"]["cached"]

    assert cached_at_first("List the files.") == 0
    assert cached_at_first("Name a colour.") > 100
    saved = list((engine.path / ".cadre" / "prefixes").iterdir())
    for path in saved:
        os.truncate(path, 1000)
    assert cached_at_first("Name a fruit.") == 0 and cached_at_first("Name a town.") > 100
