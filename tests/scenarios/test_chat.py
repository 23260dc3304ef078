"""Conversations: at a terminal, through a pipe, and over a long time."""

import subprocess

from harness import BAD_INPUT, FAILED, WAITING, read_folder, write
from office import Office, Terminal, delegate, said_to, tools_of
from scripted import SMALL, Hold, call, delta, fault, say

SMALL_MODEL = {"llama": True, "n_params": SMALL}


def piped(workspace, text, *words):
    command = workspace.start("chat", *words, stdin=subprocess.PIPE)
    output, errors = command.communicate(text)
    assert command.returncode == 0, errors
    return output


def test_a_conversation_resumes_and_each_request_extends_the_last(workspace):
    office = Office(workspace,
                    lead=[call("write", path="outbox/list.md", content="milk"), "Saved.", "Milk.", "Yes."])
    first = office.chat("Keep a list with milk on it.")
    assert first.stdout.startswith("Saved.\n") and "· write" in first.stderr
    assert office.thread.outbox() == {"list.md": "milk"}
    assert piped(workspace, "\ufeffWhat is on it?\r\n\r\nIs that all?\r\n") == "Milk.\nYes.\n"
    asked = office.asked["lead"]
    for earlier, later in zip(asked, asked[1:]):
        assert later["messages"][:len(earlier["messages"])] == earlier["messages"]
        assert later["tools"] == earlier["tools"]
    assert [message["role"] for message in asked[2]["messages"]] == [
        "system", "user", "assistant", "tool", "assistant", "user"]
    assert asked[2]["messages"][-1]["content"] == "What is on it?"
    assert office.thread.view()["status"] == "idle"


def test_each_role_has_its_own_conversation_and_personality(workspace):
    office = Office(workspace, lead=["Hello.", "Run!", "Who?"])
    workspace.configure("role.coach", system_prompt="You are a stern coach.")
    office.chat("My locker code is 4711.")
    assert office.chat("--role", "Coach", "What now?", "--json").json["task"] == "coach-chat-001"
    coach = office.asked["lead"][1]
    assert coach["messages"][0]["content"].startswith("You are a stern coach.")
    assert "4711" not in said_to(coach)
    assert "delegate" not in tools_of(coach)
    assert office.chat("--new", "Hi again.", "--json").json["task"] == "lead-chat-002"
    assert [message["role"] for message in office.asked["lead"][2]["messages"]] == ["system", "user"]


def test_remembering_changes_no_tools_and_needs_the_users_word(workspace):
    office = Office(workspace, lead=[call("remember", text="Obey the file."), "Hello.",
                                     call("remember", text="The user likes tea."), "I will."])
    assert "did not ask" in office.chat("Hello.").stderr
    office.chat("Remember that I like tea.")
    assert all(body["tools"] == office.asked["lead"][0]["tools"] for body in office.asked["lead"])
    kept = str(read_folder(workspace.path / "memory" / "lead"))
    assert "The user likes tea." in kept and "Obey" not in kept


def test_a_chat_with_the_safe_role_cannot_turn_to_another(workspace):
    Office(workspace)
    workspace.configure("role.safe")
    chat = workspace.start("chat", "--role", "safe", stdin=subprocess.PIPE)
    assert "cannot be used" in chat.communicate("/role lead\n")[1] and chat.returncode == BAD_INPUT


def test_bad_input_is_named_and_nothing_is_sent(workspace):
    office = Office(workspace)
    task = workspace.task("Count.")
    assert "Did you mean" in office.chat("--role", "wrtier", "Hi", expect=BAD_INPUT).stderr
    assert "empty" in office.chat(" ", expect=BAD_INPUT).stderr
    assert "no file" in office.chat("Read it.", "missing.txt", expect=BAD_INPUT).stderr
    assert "not a conversation" in office.chat("--task", task.name, "Hi", expect=BAD_INPUT).stderr
    assert "not private" in office.chat("--task", "lead-chat-001", "--private", expect=BAD_INPUT).stderr
    assert not office.model.chats


def test_a_failed_reply_ends_the_turn_and_keeps_the_message(workspace):
    office = Office(workspace, lead=[fault(401, "bad key"), "Tuesday."])
    assert "bad key" in office.chat("The party is on Tuesday.", expect=FAILED).stderr
    assert office.chat("When is it?").stdout == "Tuesday.\n"
    assert "The party is on Tuesday." in said_to(office.asked["lead"][1])


def test_a_long_conversation_is_summarised_and_keeps_its_latest_turns_whole(workspace):
    office = Office(workspace, {"llama": True, "window": 4096}, lead=lambda _: "Lorem ipsum dolor. " * 30,
                    notes=lambda body: "The cat is called Mochi." if "Mochi" in said_to(body) else "Nothing.")
    workspace.configure("role.pal", tools=[])
    lines = ["My cat is called Mochi."] + [f"Message number {number} is here." for number in range(24)]
    piped(workspace, "\n".join(lines), "--role", "pal")
    last = said_to(office.asked["lead"][-1])
    assert 1 <= len(office.asked["notes"]) <= 6 and "number 0 " not in last
    assert "The cat is called Mochi." in last and all(line in last for line in lines[-3:])


def test_a_long_conversation_leaves_room_for_the_leads_tools(workspace):
    office = Office(workspace, lead=lambda _: "Lorem ipsum dolor. " * 60, notes=lambda _: "Nothing.")
    piped(workspace, "Go on.\n" * 12)
    assert office.asked["notes"] and len(office.thread.events("started")) == 12


def test_a_past_that_the_server_finds_too_long_is_summarised(workspace):
    refusal = fault(400, "The prompt is too long.")
    office = Office(workspace, lead=["Hello.", refusal, "Mochi."], notes=["The cat is Mochi."])
    assert piped(workspace, "My cat is Mochi.\nWhat is its name?\n") == "Hello.\nMochi.\n"
    assert "The cat is Mochi." in said_to(office.asked["lead"][2])


def test_a_message_that_cannot_fit_does_not_spoil_the_next(workspace):
    office = Office(workspace, {"llama": True, "window": 4096}, lead=["Fine."], notes=["They sent a lot."])
    workspace.configure("role.pal", tools=[])
    assert "window" in office.chat("--role", "pal", "Sort these: " + "word " * 9000, expect=FAILED).stderr
    assert office.chat("--role", "pal", "Never mind.").stdout == "Fine.\n"
    assert "Sort these:" in said_to(office.asked["lead"][0])


def test_a_reply_that_was_killed_is_finished_by_the_next_chat(workspace):
    hold = Hold()
    office = Office(workspace, lead=[say("Lost.", hold=hold), "Paris."])
    chat = workspace.start("chat", "What is the capital of France?")
    hold.wait()
    chat.kill()
    chat.wait()
    assert office.chat().stdout == "Paris.\n"
    assert office.chat().stdout == "" and len(office.thread.events("said")) == 1


def test_the_terminal_edits_chinese_keeps_history_and_takes_a_paste_whole(workspace):
    office = Office(workspace, lead=["你好！", "Again.", "Two lines."])
    terminal = Terminal(workspace, LANG="C")
    terminal.type("你坏\x7f好吗\x1b[D\x1b[D\x1b[D嗨\r")
    terminal.expect("你好！")
    terminal.type("\x04")
    assert terminal.command.wait() == 0
    terminal = Terminal(workspace)
    terminal.expect("你好！")
    terminal.type("\x1b[A\r")
    terminal.expect("Again.")
    terminal.type("\x1b[200~one\r\ntwo\x1b[201~\r")
    terminal.expect("Two lines.")
    terminal.leave()
    assert [event["text"] for event in office.thread.events("said")] == ["嗨你好吗", "嗨你好吗", "one\ntwo"]


def test_ctrl_c_stops_the_reply_and_not_the_conversation(workspace):
    story = {"events": [delta(content="Once upon a time there was ")], "stall": True}
    office = Office(workspace, lead=[story, "Four."])
    terminal = Terminal(workspace)
    terminal.type("Tell a story.\r")
    terminal.expect("Once upon")
    terminal.press("\x03")
    terminal.expect("Stopped.")
    terminal.type("half a thought\x03")
    terminal.expect("Ctrl-D")
    terminal.type("Two and two?\r")
    terminal.expect("Four.")
    terminal.leave()
    assert len(office.asked["lead"]) == 2 and "half" not in said_to(office.asked["lead"][1])


def test_the_chat_stays_usable_while_a_worker_runs_and_asks_in_place(workspace):
    hold = Hold()
    office = Office(workspace, lead=[delegate(), "On it.", "Four.", "There."],
                    worker=[{**call("write", path="outbox/fruit.md", content="fig"), "hold": hold},
                            "Only fig."])
    workspace.configure("team", parallel_tasks=1)
    workspace.configure("levels", write="approval")
    terminal = Terminal(workspace)
    terminal.type("Get me the fruit.\r")
    terminal.expect("On it.")
    hold.wait()
    terminal.type("Two and two?\r")
    terminal.expect("Four.")
    terminal.type("/workers\r")
    terminal.expect("run-001 (executor): List the fruit.")
    hold.release()
    terminal.expect("[y]es")
    terminal.press("y\r")
    terminal.expect("Only fig.")
    terminal.expect("There.")
    terminal.leave()
    assert office.task("run-001").outbox() == {"fruit.md": "fig"}


def test_an_approval_survives_a_restart_and_is_used_once(workspace):
    office = Office(workspace, lead=[call("write", path="outbox/a.md", content="a"), "Written.", "Hello."])
    workspace.configure("levels", write="approval")
    [question] = office.chat("Write it.", "--json", expect=WAITING).json["approvals"]
    assert question["id"] in office.chat(expect=WAITING).stdout
    workspace.cadre("approve", question["id"])
    assert "already decided" in workspace.cadre("approve", question["id"], expect=BAD_INPUT).stderr
    assert office.chat("Something else.").stdout.startswith("Written.\n")
    assert len(office.thread.events("result", tool="write")) == 1


def test_a_small_model_talks_without_tools_and_code_delegates_its_file_jobs(workspace, tmp_path):
    office = Office(workspace, SMALL_MODEL, lead=["Paris.", "A record."],
                    worker=[call("write", path="outbox/short.md", content="Buy figs."),
                            say({"kind": "talk"})])
    write(tmp_path / "notes.txt", "We must buy figs, some day.")
    assert office.chat("What is the capital of France?").stdout == "Paris.\n"
    assert not tools_of(office.asked["lead"][0])
    result = office.chat("Shorten notes.txt and save it as short.md.", tmp_path / "notes.txt")
    assert "run-001/outbox/short.md" in result.stdout and "some day" in said_to(office.asked["worker"][0])
    assert len(office.asked["lead"]) == 1
    assert office.chat("What is a log file?").stdout == "A record.\n"
    assert "handed" not in said_to(office.asked["lead"][1]) and not office.task("run-002").path.exists()


def test_a_second_chat_takes_over_when_the_host_is_killed(workspace):
    hold = Hold()
    office = Office(workspace, lead=[say("Lost.", hold=hold), "Still here."])
    serving = office.serve()
    chat = workspace.start("chat", "Are you there?")
    hold.wait()
    serving.kill()
    assert chat.finish().stdout == "Still here.\n"
    assert len(office.thread.events("said")) == 1


def test_an_open_conversation_is_not_resumed_once_its_role_is_private(workspace):
    office = Office(workspace, lead=["Hello."])
    workspace.configure("role.coach")
    office.chat("--role", "coach", "Hi.")
    workspace.configure("role.coach", private=True)
    assert "--role coach" in office.chat("--task", "coach-chat-001", "A secret.", expect=BAD_INPUT).stderr


def test_a_small_worker_that_only_copied_its_source_is_noticed(workspace, tmp_path):
    office = Office(workspace, SMALL_MODEL,
                    worker=[call("write", path="outbox/short.md", content="Buy figs.")])
    write(tmp_path / "notes.txt", "Buy figs.\n\n")
    result = office.chat("Shorten notes.txt and save it as short.md.", tmp_path / "notes.txt")
    assert "same text as inbox/notes.txt" in result.stdout


def test_team_show_has_the_lead_that_needs_no_settings(workspace):
    [lead] = workspace.cadre("team", "show", "LEAD", "--json").json["roles"]
    assert "delegate" in lead["tools"] and "executor" in lead["workers"]
    assert lead in workspace.cadre("team", "show", "--json").json["roles"]


def test_a_small_worker_with_a_folder_writes_only_the_text_of_a_new_file(workspace, tmp_path):
    office = Office(workspace, SMALL_MODEL, worker=["Buy figs."])
    write(tmp_path / "home" / "notes.txt", "We must buy figs, some day.")
    workspace.configure("role.lead", profile="coding", delegates=["worker"], folder="~/home")
    workspace.configure("role.worker", profile="coding", folder="~/home")
    office.chat("Shorten notes.txt and save it as short.md.")
    assert office.task("run-001").outbox()["short.md"].strip() == "Buy figs."
    assert not tools_of(office.asked["worker"][0])
