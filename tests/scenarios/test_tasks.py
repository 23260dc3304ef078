"""Several tasks, and `ask`."""

import pytest
from harness import BAD_INPUT, FAILED, WAITING, write
from scripted import Hold, call, fault, say
from team import asked, brief_of, held, last_said, team, writes

CHAIN = {"Count.": writes("n.md", "seven"),
         "Double it.": [call("read", path="from/first/n.md"), say("fourteen")]}


@pytest.fixture
def chain(workspace):
    """The task `second`, which comes after `first`."""
    workspace.model(team(CHAIN))
    first = workspace.task("Count.", name="first")
    return first, workspace.task("---\nafter: first\n---\nDouble it.", name="second")


def test_tasks_run_at_once_and_one_failure_spares_the_other(workspace):
    one, two = Hold(), Hold()
    workspace.model(team({"One.": [held(call("finish", status="failed", result="No."), one)],
                          "Two.": [held(say("2"), two)]}))
    first, second = workspace.task("One."), workspace.task("Two.")
    run = workspace.start("run", first.path, f"tasks/{second.name}/", "--role", "writer", "--json")
    one.wait()
    two.wait()
    one.release()
    two.release()
    assert [view["status"] for view in run.finish(FAILED).json["tasks"]] == ["failed", "done"]
    assert second.outbox() == {"answer.md": "2\n"}


def test_a_task_runs_after_another_and_reads_its_outbox(workspace, chain):
    model = workspace.model(team({**CHAIN, "Double it.": [call("read", path="from/first/n.md"),
                                                          call("write", path="from/first/n.md", content="0"),
                                                          say("fourteen")]}))
    first, second = chain
    second.run()
    opening, read, refused = asked(model, "work", "Double it.")
    assert "from/first/n.md" in brief_of(opening) and "after:" not in brief_of(opening)
    assert last_said(read) == "seven" and last_said(refused).startswith("Error")
    assert (first.outbox(), second.outbox()) == ({"n.md": "seven"}, {"answer.md": "fourteen\n"})


def test_with_a_role_only_the_named_tasks_result_is_printed(chain):
    assert chain[1].run("--role", "writer").stdout == "fourteen\n"


def test_a_task_is_redone_when_the_outbox_before_it_changes(workspace, chain):
    first, second = chain
    second.run()
    model = workspace.model(team({"Double it.": [say("twenty")]}))
    second.run()
    assert model.chats == []
    write(first.path / "outbox/n.md", "ten apples")
    second.run()
    assert "ten apples" in brief_of(asked(model, "work")[0])
    assert second.outbox() == {"answer.md": "twenty\n"}


@pytest.mark.parametrize("words, status, expect", [([], "failed", FAILED), (["--plan"], "waiting", WAITING)])
def test_a_task_is_blocked_until_the_one_before_it_is_done(workspace, chain, words, status, expect):
    workspace.model(team({"Count.": [call("finish", status="failed", result="No.")]}))
    views = chain[1].run(*words, "--json", expect=expect).json["tasks"]
    assert [view["status"] for view in views] == [status, "blocked"]
    assert chain[1].events("started") == []


@pytest.mark.parametrize("after, named", [("second", "second → first → second"), ("first", "first → first"),
                                          ("frist", "The nearest is first")])
def test_a_cycle_or_a_missing_task_is_refused(workspace, chain, after, named):
    first, second = chain
    write(first.path / "inbox/request.md", f"---\nafter: {after}\n---\nCount.")
    assert named in second.run(expect=BAD_INPUT).stderr
    assert first.events("started") == second.events("started") == []


def test_what_derives_from_a_private_task_stays_off_the_cloud(workspace):
    local = workspace.model(team({"Count.": writes("n.md", "seven"), "Pass it on.": [say("seven")]}))
    cloud = workspace.server([say("Hello.")])
    workspace.configure("cloud", enabled=True)
    workspace.configure("model.far", base_url=cloud.url, cloud=True)
    workspace.configure("role.writer", model="far")
    workspace.task("---\nprivate: true\n---\nCount.", name="a")
    workspace.task("---\nafter: a\n---\nPass it on.", name="b")
    last = workspace.task("---\nafter: b\nprivate: false\n---\nPublish it.")
    assert "This task is private" in last.run("--role", "writer", expect=BAD_INPUT).stderr
    assert len(asked(local, "work")) == 3 and cloud.requests == []
    assert workspace.task("Greet me.").run("--role", "writer").stdout == "Hello.\n"


def test_ask_makes_a_task_and_runs_it(workspace, tmp_path):
    model = workspace.model([say("Three."), say("Three.")])
    write(tmp_path / "a.txt", "one")
    write(tmp_path / "more/deep/b.txt", "two")
    for name in ("task-001", "task-002"):
        words = ["ask", "Add them.", tmp_path / "a.txt", tmp_path / "more", "--role", "writer", "--json"]
        assert workspace.cadre(*words).json["tasks"][0]["task"] == name
    assert (workspace.path / "tasks/task-001/inbox/more/deep/b.txt").read_text() == "two"
    assert "inbox/a.txt" in brief_of(model.chats[0])


def test_asking_again_resumes_the_unfinished_task(workspace):
    model = workspace.model([call("write", path="outbox/a.md", content="a"), fault(410), say("Ready.")])
    workspace.cadre("ask", "Greet me.", "--role", "writer", expect=FAILED)
    assert workspace.cadre("ask", "Greet me.", "--role", "writer").stdout == "Ready.\n"
    assert model.chats[1] == model.chats[2]
    assert [path.name for path in (workspace.path / "tasks").iterdir()] == ["task-001"]


@pytest.mark.parametrize("words, named",
                         [([" \n"], "The request is empty"), (["Sum it.", "gone.csv"], "gone.csv")])
def test_a_refused_ask_leaves_no_task(workspace, words, named):
    assert named in workspace.cadre("ask", *words, expect=BAD_INPUT).stderr
    assert list((workspace.path / "tasks").iterdir()) == []
