"""What a person or a script sees: statuses, JSON, progress, prompts and messages about bad input."""

import os
import pty
import re
import select
import signal

import pytest
from harness import BAD_INPUT, DONE, FAILED, WAITING, write
from scripted import PATIENCE, Hold, say
from team import asked, brief_of, held, team, writes

GREETER = {"Greet me.": writes("hello.md", "hello"), "in French": writes("hello.md", "bonjour")}
PLAN_PROMPT = "[n]o:"


class Terminal:
    """A command on a pseudo-terminal."""

    def __init__(self, workspace, *words):
        self.screen, line = pty.openpty()
        workspace.callback(os.close, self.screen)
        self.command = workspace.start(*words, stdin=line, stdout=line, stderr=line)
        os.close(line)
        self.unread = b""

    def read_to(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.screen], [], [], PATIENCE)[0], self.unread
            self.unread += os.read(self.screen, 65536)
        shown, _, self.unread = self.unread.partition(text.encode())
        return shown.decode()

    def answer(self, prompt, keys):
        shown = self.read_to(prompt)
        os.write(self.screen, keys.encode())
        return shown

    def finish(self, last_words, expect=DONE):
        self.read_to(last_words)
        assert self.command.wait(PATIENCE) == expect


@pytest.fixture
def greeting(workspace):
    workspace.model(team(GREETER))
    return workspace.task("Greet me.")


def test_enter_accepts_the_plan(workspace, greeting):
    terminal = Terminal(workspace, "run", greeting.name, "--plan")
    assert "> Greet me." in terminal.answer(PLAN_PROMPT, "what?\n")
    assert greeting.events("decided") == []
    terminal.answer(PLAN_PROMPT, "\n")
    terminal.finish("Finished in")
    assert greeting.outbox() == {"hello.md": "hello"}


def test_the_plan_can_be_edited(workspace, greeting):
    workspace.environment["EDITOR"] = "sed -i 's/Greet me./Say it in French./'"
    terminal = Terminal(workspace, "run", greeting.name, "--plan")
    terminal.answer(PLAN_PROMPT, "e\n")
    terminal.finish("Finished in")
    assert greeting.outbox() == {"hello.md": "bonjour"}


def test_a_change_can_be_asked_for(workspace, greeting):
    terminal = Terminal(workspace, "run", greeting.name, "--plan")
    terminal.answer(PLAN_PROMPT, "c\n")
    terminal.answer("What should change?", "请用法语: say it in French.\n")
    assert "> 请用法语" in terminal.answer(PLAN_PROMPT, "y\n")
    terminal.finish("Finished in")
    assert greeting.outbox() == {"hello.md": "bonjour"}


@pytest.mark.parametrize("keys, last_words, expect",
                         [("n\n", "cadre retry", FAILED), ("\4", "cadre approve", WAITING)],
                         ids=["no", "end of input"])
def test_declining_the_plan_does_no_work(workspace, greeting, keys, last_words, expect):
    terminal = Terminal(workspace, "run", greeting.name, "--plan")
    terminal.answer(PLAN_PROMPT, keys)
    terminal.finish(last_words, expect)
    assert greeting.events("started", kind="work") == []


def test_enter_pressed_while_waiting_does_not_accept_the_plan(workspace, greeting):
    hold = Hold()
    workspace.model(lambda body: held(team()(body), hold))
    workspace.environment["TERM"] = "dumb"
    terminal = Terminal(workspace, "run", greeting.name, "--plan")
    terminal.read_to("started\r\n")
    hold.wait()
    os.write(terminal.screen, b"\n\n")
    terminal.read_to("\r\n\r\n")
    hold.release()
    terminal.answer(PLAN_PROMPT, "n\n")
    terminal.finish("The plan was rejected.", FAILED)


def test_a_terminal_shows_live_progress(workspace):
    workspace.model([{"events": [{"choices": [{"delta": {"content": "Hel"}}]}], "stall": True}])
    terminal = Terminal(workspace, "run", workspace.task("Greet me.").name, "--role", "writer")
    shown = terminal.read_to("wrote 1 tokens")
    assert re.search(r"\r\x1b\[K +\d+\.\ds  work \(writer\) read [1-9]\d*, $", shown)
    terminal.command.send_signal(signal.SIGINT)
    terminal.finish("Run the same command to resume.", 130)


def test_piped_output_is_plain_lines_and_a_summary(workspace, greeting):
    done = workspace.cadre("run", greeting.name, encoding=None)
    stdout, stderr = done.stdout.decode(), done.stderr.decode()
    assert not re.search(r"[\r\x1b]", stdout + stderr)
    assert re.search(r"^ +\d+\.\ds  \w+ \(executor\)  read \d+, wrote \d+ tokens$", stderr, re.MULTILINE)
    assert "task-001: done\nFiles:\n  tasks/task-001/outbox/hello.md\n" in stdout
    assert re.search(r"tokens: \d+ read .*\nFinished in \d+\.\d s\.\n$", stdout)


def test_a_models_control_characters_do_not_reach_the_terminal(workspace):
    workspace.model([say("\x1b[2JHello.")])
    task = workspace.task("Greet me.")
    assert task.run("--role", "writer").stdout == "<U+001B>[2JHello.\n"
    assert "\x1b" not in workspace.cadre("log", task.name).stdout


def test_usage_adds_up_what_the_server_reported(workspace):
    usage = {"prompt_tokens": 300, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 100}}
    workspace.model(lambda body: say("Hello.", usage=usage))
    for role in ("writer", "writer", "executor"):
        workspace.task(f"Greet me, number {len(list(workspace.path.glob('tasks/*')))}.").run("--role", role)
    spent = workspace.cadre("usage", "--json").json
    assert [spent["total"][key] for key in ("calls", "prompt", "cached", "generated")] == [3, 900, 300, 21]
    assert {role: total["calls"] for role, total in spent["role"].items()} == {"writer": 2, "executor": 1}
    assert workspace.cadre("usage", "task-002", "--json").json["total"]["prompt"] == 300


def test_the_log_can_be_narrowed_to_a_role(workspace, greeting):
    greeting.run()
    events = workspace.cadre("log", greeting.name, "--role", "Reviewer", "--json").json["events"]
    assert events and {event["step"] for event in events} == {"review"}


def test_json_is_one_document_for_every_command(workspace, greeting):
    name = greeting.name
    for words, expect, member in [
        (["init"], DONE, "workspace"), (["model", "list"], DONE, "catalogue"),
        (["status"], DONE, "tasks"), (["usage"], DONE, "total"),
        (["run", name, "--plan"], WAITING, "tasks"), (["approvals"], DONE, "approvals"),
        (["reject", f"{name}.1"], FAILED, "tasks"), (["retry", name], WAITING, "tasks"),
        (["cancel", name], DONE, "status"), (["retry", name], WAITING, "tasks"),
        (["approve", f"{name}.2"], DONE, "tasks"), (["log", name], DONE, "events"),
        (["diff"], DONE, "changes"),
        (["tool", "find", "{}", "--task", name], DONE, "result"), (["ask", "Greet me."], DONE, "tasks"),
        (["revise", name, "Say it in French."], DONE, "tasks"),
    ]:
        assert member in workspace.cadre("--json", *words, expect=expect).json


@pytest.mark.parametrize("words, named", [
    ([], "Name a command"), (["stats"], "Did you mean “status”"), (["run"], "Usage: cadre run"),
    (["status", "--plan"], "--plan"), (["run", "task-01"], "The nearest is task-001"),
    (["run", "task-001", "--role", "writr"], 'Did you mean "writer"'),
    (["approve", "task-001.7"], "Nothing waits"),
    (["tool", "read", "{}"], "--task"), (["tool", "read", "{", "--task", "task-001"], ""),
    (["diff"], "No task has been run"), (["-C", "nowhere", "status"], "cadre init"),
], ids=lambda value: " ".join(value) if isinstance(value, list) else "")
def test_bad_usage_is_status_2_with_the_reason_in_words_and_json(workspace, greeting, words, named):
    refused = workspace.cadre("--json", *words, expect=BAD_INPUT)
    assert refused.json["status"] == "error" and named in refused.json["error"]
    assert refused.stderr.endswith(f"cadre: {refused.json['error']}\n")


@pytest.mark.parametrize("config, named", [
    ("[team]\n\ntask_timout = 5\n", ["config.toml", "3", "task_timeout"]),
    ('[role.writer]\ntools = ["raed"]\n', ["config.toml", "2", "read"]),
    ("[team\n", ["config.toml", "1"]),
], ids=["key", "tool", "syntax"])
def test_bad_config_gets_one_message_and_touches_nothing(workspace, greeting, config, named):
    write(workspace.path / "config.toml", config)
    [message] = greeting.run(expect=BAD_INPUT).stderr.splitlines()
    assert all(word in message.replace(str(workspace.path), "") for word in named)
    assert not greeting.journal.exists()


@pytest.mark.parametrize("request_text", [None, "", "\ufeff \r\n\u3000\n", "---\nprivate: true\n---\n"],
                         ids=["missing", "empty", "blank", "front matter only"])
def test_an_empty_request_gets_one_message(workspace, request_text):
    model = workspace.model()
    task = workspace.task(request_text or "")
    if request_text is None:
        (task.path / "inbox/request.md").unlink()
    [message] = task.run(expect=BAD_INPUT).stderr.splitlines()
    assert "tasks/task-001/inbox/request.md" in message
    assert model.requests == []


def test_a_server_that_is_down_pauses_the_task(workspace):
    task = workspace.task("Greet me.")
    with workspace.model() as model:
        model.routes.clear()
    paused = task.run("--role", "writer", expect=FAILED)
    assert "cannot be reached" in paused.stderr and "Nothing is lost" in paused.stdout
    workspace.model([say("Hello.")])
    assert task.run("--role", "writer").stdout == "Hello.\n"


def test_chinese_arguments_work_in_the_c_locale(workspace):
    model = workspace.model(team({"按月汇总": writes("汇总.md", "一月：5")}))
    workspace.environment["LANG"] = "C"
    workspace.configure('role."会计"', system_prompt="你是会计。")
    write(workspace.path / "销售.csv", "月份,金额\n一月,5\n")
    done = workspace.cadre("ask", "按月汇总", "销售.csv", "--role", "会计", "--json")
    assert done.json["tasks"][0]["files"] == ["outbox/汇总.md"]
    assert "work (会计)" in done.stderr
    assert "你的工作：\n按月汇总" in brief_of(model.chats[0]) and "inbox/销售.csv" in brief_of(model.chats[0])
    assert "按月汇总" in workspace.cadre("status").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_request_saved_on_windows_reads_the_same(workspace, encoding):
    model = workspace.model(team({"": [say("好的。")]}))
    text = "---\r\nconfirm: true\r\n---\r\n请按月汇总销售数据，\r\n并写一份经营总结。\r\n"
    workspace.task(text.encode(encoding)).run("--role", "writer", expect=WAITING)
    assert brief_of(asked(model, "work")[0]).endswith("请按月汇总销售数据，\n并写一份经营总结。")


def test_init_makes_a_workspace_that_works_from_a_subfolder_and_keeps_its_config(workspace, tmp_path):
    made = tmp_path / "new"
    workspace.cadre("init", made)
    assert (made / "private").stat().st_mode & 0o777 == 0o700
    assert "no tasks yet" in workspace.cadre("status", cwd=made / "models").stdout
    write(made / "config.toml", "# mine\n")
    workspace.cadre("init", made)
    assert (made / "config.toml").read_text() == "# mine\n"
