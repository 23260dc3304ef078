"""The outbox, which the team shares with the user."""

import shutil

import pytest
from harness import BAD_INPUT, FAILED, WAITING, read_folder, write
from scripted import Hold, call, say
from team import held, last_said, run_plan, step, team, writes

CONFIRMED = "---\nconfirm: true\n---\nGreet me."


@pytest.fixture
def delivered(workspace):
    """A finished task. Its worker writes "bonjour" in place of "hello" once the inbox says French."""
    workspace.model(team({"Greet me.": writes("a.md", "hello"), "French": writes("a.md", "bonjour")}))
    task = workspace.task("Greet me.", {"language.txt": "English"})
    task.run("--role", "writer")
    return task


@pytest.mark.parametrize("setting, request_text", [(False, CONFIRMED), (True, "Greet me.")])
def test_delivery_can_wait_for_a_person(workspace, setting, request_text):
    model = workspace.model(writes("a.md", "hello"))
    workspace.configure("team", confirm_delivery=setting)
    task = workspace.task(request_text)
    assert "new       outbox/a.md" in task.run("--role", "writer", expect=WAITING).stdout
    assert task.outbox() == {}
    workspace.cadre("approve", "task-001.1")
    assert task.outbox() == {"a.md": "hello"} and len(model.chats) == 2


def test_a_rejected_delivery_hands_nothing_over(workspace):
    workspace.model(writes("a.md", "hello"))
    task = workspace.task(CONFIRMED)
    task.run("--role", "writer", expect=WAITING)
    assert "was rejected" in workspace.cadre("reject", "task-001.1", expect=FAILED).stderr
    assert task.outbox() == {}
    workspace.cadre("retry", task.name, "--yes")
    assert task.outbox() == {"a.md": "hello"}


def test_a_correction_made_while_confirming_is_what_gets_delivered(workspace):
    workspace.model(writes("a.md", "helo"))
    task = workspace.task(CONFIRMED)
    shown = task.path / "logs/steps/deliver/outbox"
    assert str(shown) in task.run("--role", "writer", expect=WAITING).stdout
    write(shown / "a.md", "hello")
    workspace.cadre("approve", "task-001.1")
    assert task.outbox() == {"a.md": "hello"}


def test_losing_the_folder_that_was_shown_loses_no_deliverable(workspace):
    workspace.model(writes("a.md", "hello"))
    task = workspace.task(CONFIRMED)
    task.run("--role", "writer", expect=WAITING)
    shutil.rmtree(task.path / "logs/steps")
    workspace.cadre("approve", "task-001.1")
    assert task.outbox() == {"a.md": "hello"}


def test_diff_shows_what_each_role_changed(workspace):
    workspace.model(team({"Do a.": [call("write", path="outbox/a.md", content="x"),
                                    *writes("a.md", "one\ntwo\n")],
                          "Do b.": [call("edit", path="outbox/a.md", old="two", new="2"), say("Ready.")]}))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a", role="executor"), step("b", after=["a"], outputs=["outbox/a.md"])])
    write(task.path / "outbox/a.md", "1\n2\n")
    task.run()
    changes = [(change["role"], change["diff"].splitlines()[3:])
               for change in workspace.cadre("diff", "--json").json["changes"]]
    assert changes == [("executor", ["+one", "+two"]), ("writer", [" one", "-two", "+2"]),
                       ("user", ["-one", "+1", " 2"])]
    only_writer = workspace.cadre("diff", task.name, "--role", "writer").stdout
    assert "-two\n+2" in only_writer and "+one" not in only_writer


def test_a_finished_task_is_not_redone_but_gets_back_a_deleted_file(workspace, delivered):
    model = workspace.model()
    shutil.rmtree(delivered.path / "outbox")
    assert delivered.run("--role", "writer").stdout == "It is ready.\n"
    assert delivered.outbox() == {"a.md": "hello"} and model.chats == []


def test_a_changed_inbox_redoes_the_task_and_keeps_the_earlier_version(delivered):
    write(delivered.path / "inbox/language.txt", "French")
    delivered.run("--role", "writer")
    assert delivered.outbox() == {"a.md": "bonjour"}
    assert read_folder(delivered.path / "logs/earlier") == {"1/a.md": "hello"}


@pytest.mark.parametrize("name", [".DS_Store", ".request.md.swp", "~$sales.xlsx"])
def test_opening_the_inbox_in_another_program_is_no_change(workspace, delivered, name):
    model = workspace.model()
    write(delivered.path / "inbox" / name, "litter")
    delivered.run("--role", "writer")
    assert model.chats == [] and len(delivered.events("opened")) == 1


def test_a_file_that_the_user_edited_or_added_is_never_overwritten(delivered):
    write(delivered.path / "outbox/a.md", "my hello")
    write(delivered.path / "outbox/mine.md", "my notes")
    delivered.run("--role", "writer")
    assert delivered.outbox() == {"a.md": "my hello", "mine.md": "my notes"}
    write(delivered.path / "inbox/language.txt", "French")
    delivered.run("--role", "writer")
    assert delivered.outbox() == {"a.cadre.md": "bonjour", "a.md": "my hello", "mine.md": "my notes"}


def test_a_file_that_the_user_saves_during_the_run_is_never_overwritten(workspace):
    hold = Hold()
    workspace.model([call("write", path="outbox/a.md", content="hello"), held(say("Ready."), hold)])
    task = workspace.task("Greet me.")
    run = task.start("--role", "writer")
    hold.wait()
    write(task.path / "outbox/a.md", "mine")
    hold.release()
    run.finish()
    assert task.outbox() == {"a.cadre.md": "hello", "a.md": "mine"}


def test_a_link_made_during_the_run_stops_the_delivery_until_it_is_removed(workspace, tmp_path):
    workspace.model(writes("deep/a.md", "hello"))
    task, other = workspace.task(CONFIRMED), tmp_path / "other"
    task.run("--role", "writer", expect=WAITING)
    other.mkdir()
    (task.path / "outbox").mkdir()
    (task.path / "outbox/deep").symlink_to(other)
    assert "symbolic link" in workspace.cadre("approve", "task-001.1", expect=BAD_INPUT).stderr
    (task.path / "outbox/deep").unlink()
    task.run()
    assert task.outbox() == {"deep/a.md": "hello"} and read_folder(other) == {}


def test_a_draft_left_by_a_killed_delivery_is_not_taken_for_the_users_file(delivered):
    write(delivered.path / "outbox/.cadre-Ab12Cd", "hel")
    assert delivered.run("--json").json["tasks"][0]["files"] == ["outbox/a.md"]


def test_generated_code_sees_neither_the_logs_nor_a_writable_inbox(workspace):
    code = "import os\nprint(sorted(os.listdir('.')))\nopen('inbox/a.txt', 'w')"
    model = workspace.model([call("run_python", code=code), call("read", path="logs/journal.jsonl"),
                             say("No.")])
    task = workspace.task("Look around.", {"a.txt": "a"})
    task.run("--role", "executor")
    assert "['inbox', 'outbox']" in last_said(model.chats[1]) and "Read-only" in last_said(model.chats[1])
    assert last_said(model.chats[2]).startswith("Error")
    assert read_folder(task.path / "inbox") == {"a.txt": "a", "request.md": "Look around."}
