"""Unchanged steps are reused, and `cadre revise` redoes only what a change touches."""

import base64
import shutil

from harness import BAD_INPUT, WAITING, write
from scripted import SMALL, Hold, call, say
from team import run_plan, step, team, writes
from test_small_models import quiz

SALES = "date,region,amount\n2026-01-05,East,10\n2026-01-05,East,10\n2026-02-01,West,25\n2026-03-01,East,7\n"


def twins(workspace, script, files=None):
    """Two tasks with the same inbox, of which the first has run."""
    model = workspace.model(script)
    first, second = (workspace.task("Greet the guest.", files or {"guest.txt": "Ada"}) for _ in range(2))
    first.run("--role", "tool_manager")
    return model, second


GREETING = [call("write", path="outbox/hello.txt", content="Hello, Ada"), say("Greeted.")]


def test_the_same_work_is_not_done_twice(workspace):
    model, task = twins(workspace, GREETING)
    assert task.run("--role", "tool_manager").stdout == "Greeted.\n"
    assert task.outbox() == {"hello.txt": "Hello, Ada"} and len(model.chats) == 2


def test_whatever_the_step_read_is_part_of_its_key(workspace):
    model, task = twins(workspace, GREETING * 6)
    changes = [lambda: write(task.path / "inbox" / "guest.txt", "Grace"),
               lambda: workspace.configure("role.tool_manager", system_prompt="Be brief."),
               lambda: workspace.configure("role.tool_manager", tools=["write"]),
               lambda: workspace.configure("model.scripted", model="another"),
               lambda: shutil.rmtree(workspace.path / ".cadre")]
    for number, change in enumerate(changes):
        change()
        shutil.rmtree(task.path / "logs", ignore_errors=True)
        shutil.rmtree(task.path / "outbox", ignore_errors=True)
        task.run("--role", "tool_manager")
        assert len(model.chats) == 4 + 2 * number


def test_fresh_and_retry_ignore_the_cache(workspace):
    model, task = twins(workspace, GREETING * 3)
    task.run("--role", "tool_manager", "--fresh")
    assert len(model.chats) == 4
    workspace.cadre("retry", task.name, "work")
    assert len(model.chats) == 6


def test_a_command_is_never_served_from_the_cache(workspace):
    model, task = twins(workspace, [call("exec", command="echo hi > outbox/a.txt"), say("Ran it.")] * 2)
    task.run("--role", "tool_manager")
    assert len(model.chats) == 4


def test_a_damaged_cache_is_not_trusted(workspace):
    model, task = twins(workspace, GREETING * 2)
    for path in (workspace.path / ".cadre" / "steps").iterdir():
        if not path.suffix:
            path.write_text("spoilt")
    task.run("--role", "tool_manager")
    assert task.outbox() == {"hello.txt": "Hello, Ada"} and len(model.chats) == 4


def test_a_revision_redoes_only_what_it_touches(workspace):
    workspace.model(quiz, llama=True, n_params=SMALL)
    task = workspace.task("清洗数据，输出按月汇总的报表。", {"sales.csv": SALES})
    task.run()
    by_month = task.outbox()["report.md"]
    workspace.cadre("revise", task.name, "改成按地区汇总")
    assert [event["step"] for event in task.events("reused")] == ["clean"]
    assert "| East | 17" in task.outbox()["report.md"] and "| 2026-01 |" not in task.outbox()["report.md"]
    assert (task.path / "logs" / "earlier" / "1" / "report.md").read_text() == by_month


def test_a_running_task_takes_a_revision(workspace):
    hold = Hold()
    model = workspace.model([{**say("Hello."), "hold": hold}, say("Bonjour.")])
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    hold.wait()
    workspace.cadre("revise", task.name, "In French.")
    assert running.finish().stdout == "Bonjour.\n"
    assert "Greet me.\nIn French." in model.chats[1]["messages"][1]["content"]


def test_a_revision_sees_the_version_that_it_changes(workspace):
    model = workspace.model([say("Roses are red and violets are blue."), say("Roses.")])
    task = workspace.task("A poem, please.")
    assert "has not been run" in workspace.cadre("revise", task.name, "Shorter.", expect=BAD_INPUT).stderr
    task.run("--role", "writer")
    workspace.cadre("revise", task.name, "Shorter.")
    assert "violets" in model.chats[1]["messages"][1]["content"]
    assert task.outbox() == {"answer.md": "Roses.\n"}


def test_work_on_a_file_that_changed_is_not_kept(workspace):
    hold = Hold()
    workspace.model([{**say("Hello, Grace."), "hold": hold}, say("Hello, Ada.")])
    task = workspace.task("Greet the guest.", {"guest.txt": "Ada"})
    running = task.start("--role", "writer")
    hold.wait()
    write(task.path / "inbox" / "guest.txt", "Grace")
    hold.release()
    assert "guest.txt changed" in running.finish(BAD_INPUT).stderr and task.outbox() == {}
    write(task.path / "inbox" / "guest.txt", "Ada")
    assert task.run("--role", "writer").stdout == "Hello, Ada.\n"


def test_another_role_keeps_what_was_delivered(workspace):
    workspace.model([*GREETING, say("It reads well.")])
    task = workspace.task("Greet the guest.")
    task.run("--role", "writer")
    task.run("--role", "reviewer")
    assert task.outbox() == {"hello.txt": "Hello, Ada", "answer.md": "It reads well.\n"}


def test_a_delivery_rejected_with_a_note_is_revised(workspace):
    workspace.model([say("Hello."), say("Bonjour.")])
    task = workspace.task("---\nconfirm: true\n---\nGreet me.")
    task.run("--role", "writer", expect=WAITING)
    workspace.cadre("reject", f"{task.name}.1", "--note", "In French.", "--yes")
    assert task.outbox() == {"answer.md": "Bonjour.\n"}


def test_a_team_refuses_linked_material(workspace):
    task = workspace.task("Total the sales.", {"january.csv": SALES})
    (task.path / "inbox" / "february.csv").symlink_to("january.csv")
    assert "february.csv is a symbolic link" in task.run(expect=BAD_INPUT).stderr


def test_a_page_is_not_reused_after_its_picture_changed(workspace):
    workspace.model(team({"Do page.": writes("page.html", "![logo](inbox/logo.svg)")}))
    for colour in "red", "blue":
        logo = f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' fill='{colour}'/>"
        task = workspace.task("Make a page.", {"notes.txt": "Hello.", "logo.svg": logo})
        run_plan(task, [step("page", inputs=["inbox/notes.txt"], outputs=["outbox/page.html"])])
        assert base64.b64encode(logo.encode()).decode() in task.outbox()["page.html"]
