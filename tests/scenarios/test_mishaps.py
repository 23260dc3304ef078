"""Things that happen to a workspace: it is moved, made read-only, filled up, or loses its cache."""

import os
import shutil
import signal
import subprocess

import api
import pytest
from faults import Disk
from flows import closed, hook, serve, template
from harness import CADRE, DONE, FAILED, Command, write
from scripted import Hold, call, delta, engine_launches, say
from stories import STORIES, place_of
from team import last_said
from test_host import use_engine


def told(workspace, kind):
    story = kind(workspace)
    workspace.configure("delegation", review_share=0)
    return story, workspace.model(story.reply)


@pytest.mark.parametrize("kind", STORIES)
def test_a_workspace_can_be_moved_and_lose_its_cache_at_every_question(workspace, kind):
    story, model = told(workspace, kind)
    while question := story.next_question():
        shutil.rmtree(workspace.path / ".cadre")
        workspace.path = workspace.path.rename(workspace.path.with_name(workspace.path.name + " 新"))
        story.cadre(*story.answer(question))
    outcome = story.outcome()
    assert (outcome["acts"], outcome["files"], set(outcome["ends"])) == (1, story.FILES, {"done"})
    assert len(model.chats) == sum("usage" in event for event in story.events())
    assert list(workspace.path.parent.glob("workspace*")) == [workspace.path] and "新" in workspace.path.name


def mounted(workspace, mounts, words, expect):
    """`mounts` are bubblewrap's arguments."""
    words = ["bwrap", "--dev-bind", "/", "/", *mounts, CADRE, "-C", workspace.path, *words]
    return Command(list(map(str, words)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                   stderr=subprocess.PIPE, env=workspace.environment, encoding="utf-8").finish(expect)


def read_only(workspace, folder, *words, expect):
    """Root may write anywhere, so the folder is mounted read-only."""
    return mounted(workspace, ["--ro-bind", folder, folder], words, expect)


CRAMPED = """
disk=$1 kept=$2
cp -a "$kept/." "$disk" && cat /dev/zero >"$disk/filler" 2>/dev/null
truncate --size "-$3" "$disk/filler"
shift 3 && "$@"
status=$?
rm "$disk/filler" && find "$kept" -mindepth 1 -delete && cp -a "$disk/." "$kept" && exit $status
"""


def cramped(workspace, room, *words):
    """Runs a command on a real file system that has `room` bytes left, where a mapped file can fail too."""
    kept = workspace.path.with_name("kept")
    kept.mkdir(exist_ok=True)
    return mounted(workspace, ["--bind", workspace.path, kept, "--size", 2 << 20, "--tmpfs", workspace.path,
                               "sh", "-c", CRAMPED, "sh", workspace.path, kept, room], words, None)


def with_ever_more_room(workspace, *words):
    for room in range(0, 1 << 20, 8192):
        result = cramped(workspace, room, *words)
        if result.returncode == DONE:
            assert room > 0
            return result
        assert result.returncode == FAILED and "No space left" in result.stderr, result


def test_a_full_disk_in_a_tool_pauses_the_task_and_is_not_put_to_the_model(workspace):
    replies = [call("run_python", code="with open('outbox/a', 'w') as a: a.write('a' * 40000)"),
               call("sql", query="SELECT sum(total) * 7 FROM sales", output="outbox/sum.csv"),
               call("search", query="stock"), say("Ready.")]
    model = workspace.model(lambda body: replies[place_of(body)])
    workspace.configure("role.clerk", system_prompt="Count.", tools=["run_python", "sql", "search"])
    write(workspace.path / "knowledge/stock.md", "Stock is counted on Friday.")
    task = workspace.task("Sum it.", {"sales.csv": "city,total\nOslo,2\nOslo,3\n"})
    with_ever_more_room(workspace, "run", task.name, "--role", "clerk")
    assert {event["status"] for event in task.events("result")} == {"done"}
    assert "35" in task.outbox()["sum.csv"] and "Friday" in last_said(model.chats[-1])
    shutil.rmtree(workspace.path / ".cadre")
    assert "Friday" in with_ever_more_room(workspace, "search", "stock").stdout


def test_a_read_only_workspace_can_be_looked_at_and_names_the_cause_of_each_refusal(workspace):
    story, _ = told(workspace, STORIES[0])
    question = story.next_question()
    write(workspace.path / "knowledge/stock.md", "Stock is counted on Friday.")
    shutil.rmtree(workspace.path / ".cadre")
    looks = [["status"], ["log", story.name], ["diff"], ["usage"], ["approvals"]]
    seen = [read_only(workspace, workspace.path, *words, expect=0).stdout for words in looks]
    for words in (["approve", question["id"]], ["ask", "Hi."], ["chat", "Hi."], ["search", "stock"],
                  ["serve", "--port", "0"]):
        assert "Read-only file system" in read_only(workspace, workspace.path, *words, expect=FAILED).stderr
    assert [workspace.cadre(*words).stdout for words in looks] == seen


@pytest.mark.parametrize("folder", ["logs", "memory", ".cadre", "tasks/task-001/logs",
                                    "tasks/task-001/outbox", "tasks/task-001/logs/store"])
def test_one_read_only_folder_is_named_and_loses_nothing(workspace, folder):
    model = workspace.model([call("write", path="outbox/a.md", content="A"), say("Ready.")])
    task = workspace.task("Greet me.")
    (workspace.path / folder).mkdir(parents=True)
    stopped = read_only(workspace, workspace.path / folder, "run", task.name, "--role", "writer",
                        expect=FAILED)
    assert "Read-only file system" in stopped.stderr and str(workspace.path / folder) in stopped.stderr
    task.run("--role", "writer")
    assert task.outbox() == {"a.md": "A"} and len(model.chats) == 2


def test_serve_goes_on_when_its_cache_is_deleted(workspace):
    use_engine(workspace, lambda _: say("Hello."))
    write(workspace.path / "knowledge/stock.md", "Stock is counted on Friday.")
    client = api.serve(workspace)
    for count in (1, 2):
        assert workspace.task(f"Greet me {count} times.").run("--role", "writer").stdout == "Hello.\n"
        assert [task["status"] for task in client.get("/api/tasks")["tasks"]] == ["done"] * count
        assert "Friday" in workspace.cadre("search", "stock").stdout
        assert client.upload("a.txt", "A") and client.get("/api/usage")["total"]["calls"] == count
        # All at once, as the server may make a part of it again while the rest is being deleted.
        (workspace.path / ".cadre").rename(workspace.path.with_name(f"deleted-{count}"))


def test_serve_tells_of_a_full_disk_and_goes_on_once_there_is_room(workspace, shim):
    hold = Hold()
    model = workspace.model([say({"uncertainty": "low", "text": "Lost."}, hold=hold),
                             say({"uncertainty": "low", "text": "Hello."})])
    template(workspace, {"step": "greet", "brief": "Greet me.", "agent": "writer"},
             trigger={"type": "webhook", "event": "e"})
    workspace.configure("sweep", interval=1)
    disk = Disk(workspace, shim, "switched")
    workspace.environment = disk.environment
    server = serve(workspace)
    [instance] = hook(workspace, server, "e", {})[1]["instances"]
    hold.wait()
    disk.switch.touch()
    hold.release()
    assert "journal.jsonl: No space left" in server.stderr.readline()
    status, answer = hook(workspace, server, "e", {"second": True})
    assert status >= 500 and "No space left" in str(answer)
    disk.switch.unlink()
    assert closed(workspace, instance["task"]) == "done" and len(model.chats) == 2


def test_the_engine_dies_in_the_middle_of_a_call_that_it_is_writing(workspace):
    half = {"index": 0, "id": "a", "function": {"name": "write", "arguments": '{"path": "outbox/a.md", "con'}}
    cut = {"events": [delta(content="Hm. "), delta(tool_calls=[half])], "stall": True}
    folder = use_engine(workspace, [cut, call("write", path="outbox/a.md", content="A"), say("Ready.")])
    chat = workspace.start("chat", "Go.")
    assert chat.stdout.read(3) == "Hm."
    os.kill(engine_launches(folder)[0]["pid"], signal.SIGKILL)
    assert "Ready." in chat.finish().stdout and len(engine_launches(folder)) == 2
    assert (workspace.path / "tasks/lead-chat-001/outbox/a.md").read_text() == "A"


def test_an_engine_that_keeps_dying_is_named_and_the_task_resumes(workspace):
    def die(_):
        os.kill(engine_launches(folder)[-1]["pid"], signal.SIGKILL)
        return {"events": [], "stall": True}

    folder = use_engine(workspace, die)
    task = workspace.task("Greet me.")
    said = task.run("--role", "writer", expect=FAILED).stderr
    assert "engine was killed" in said and "engine.log" in said
    use_engine(workspace, [say("Hello.")])
    assert task.run("--role", "writer").stdout == "Hello.\n"
