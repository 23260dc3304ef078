"""What the person sees and does in a project, and the project's own rules and folder."""

import csv
import json
import re

from harness import BAD_INPUT, FAILED, WAITING, read_folder, write
from projects import Project, Round, declare, finish, leads, play, put, rounds_of, send, team_text
from scripted import Hold, call, say
from team import held


def test_the_person_speaks_as_anyone_and_the_journal_knows(workspace):
    project = Project(workspace)
    model = workspace.model(play(Ann=leads(), Bob=[finish("Noted.")], Cy=[finish()]))
    project.send("Begin.")
    project.send("--from", "Cy", "--to", "Bob", "=1+1 <b>真的</b>")
    assert rounds_of(model, "Bob")[0].mail[0].sender == "Cy"
    [message] = project.messages("--from", "cy", "--grep", "真的")
    assert message["by"] == "user" and project.events("posted", by="user")[0]["account"]
    assert "Cy → Bob  request  (sent by you)" in workspace.cadre("messages").stdout
    assert [m["id"] for m in project.messages("--after", message["id"])][0] == message["id"] + 1
    assert "Ann, Bob, Cy" in workspace.cadre("messages", "--to", "Bo", expect=BAD_INPUT).stderr
    for name in ("a.csv", "a.html", "a.json"):
        workspace.cadre("messages", "--from", "Cy", "--output", name)
    [row] = csv.DictReader((workspace.path / "a.csv").open(encoding="utf-8-sig"))
    assert row["content"] == "'=1+1 <b>真的</b>" and row["by"] == "user"
    assert "&lt;b&gt;真的" in (workspace.path / "a.html").read_text()
    assert json.loads((workspace.path / "a.json").read_text())[0]["content"] == message["content"]


def test_pausing_holds_mail_until_the_project_resumes(workspace):
    project, hold = Project(workspace), Hold()
    model = workspace.model(play(Ann=leads(send("Bob", "Go.")), Bob=[put("a.md", "A."), held(finish(), hold)],
                                 Cy=[finish()]))
    running = workspace.start("send", "Begin.")
    hold.wait()
    follower = workspace.start("messages", "--follow")
    assert "#1" in follower.stdout.readline()
    assert project.talk("--unread", "--to", "Bob") == [("Ann", "Bob", "request")]
    workspace.cadre("pause")
    assert "cadre resume" in running.finish(FAILED).stderr
    hold.release()
    calls = len(model.chats)
    dropped = project.send("--to", "Cy", "Never mind this.", "--json").json["message"]["id"]
    workspace.cadre("messages", "--mark-read", dropped)
    project.run(expect=FAILED)
    assert len(model.chats) == calls and project.view()["status"] == "paused"
    workspace.cadre("resume")
    assert len(project.events("result", tool="write")) == 1 and not rounds_of(model, "Cy")
    assert "cadre → Ann  reminder" in follower.stdout.read()
    workspace.cadre("messages", "--mark-unread", dropped)
    project.run()
    assert rounds_of(model, "Cy")[0].mail[0].content == "Never mind this."
    assert "no message 99" in workspace.cadre("messages", "--mark-read", 99, expect=BAD_INPUT).stderr


def test_the_same_command_resumes_and_sends_nothing_twice(workspace):
    project, hold = Project(workspace), Hold()
    workspace.model(play(Ann=[held(declare(), hold)]))
    running = workspace.start("send", "Begin.")
    hold.wait()
    running.kill()
    hold.release()
    assert "not sent again" in project.send("Begin.").stderr
    assert len(project.messages("--from", "user")) == 1


def test_a_project_has_its_own_team_and_rules(workspace, tmp_path):
    write(tmp_path / "rules.txt", "\ufeffWrite in rhyme.\r\n")
    write(tmp_path / "other.md", team_text(Zoe=""))
    project = Project(workspace)
    model = workspace.model(play(Zoe=[declare()]))
    project.send("Go.", "--team", tmp_path / "other.md", "--rules", tmp_path / "rules.txt")
    write(project.path / "rules.md", "Write in prose.")
    (tmp_path / "other.md").unlink()
    project.send("Again.")
    first, second = rounds_of(model, "Zoe")
    assert "Be brief.\n\nWrite in rhyme." in first.system and "Be brief.\n\nWrite in prose." in second.system
    assert "declare_done" in workspace.cadre("log", project.name, "--role", "zoe").stdout
    write(project.path / "team.md", team_text(Zoe="Xavier"))
    assert re.search(r"team\.md:\d+", project.send("Once more.", expect=BAD_INPUT).stderr)


def test_a_task_folder_can_name_a_shipped_team(workspace):
    model = workspace.model(lambda body: declare("好了。"))
    task = workspace.task("---\nteam: writing\nprivate: true\n---\n写一句问候。")
    assert "好了。" in task.run().stdout and "你的消息" in model.chats[0]["messages"][1]["content"]
    write(task.path / "inbox" / "request.md", "---\nteam: writing\n---\n再写一句问候。")
    task.run()
    assert "再写一句问候。" in model.chats[1]["messages"][1]["content"]
    assert all(event["opened"]["private"] for event in task.events("organised"))


def test_the_files_can_live_in_a_folder_of_the_users(workspace, tmp_path):
    site, hold = tmp_path / "site", Hold()
    for name, text in {"run.sh": "echo old", ".env": "KEY=1", "notes.md": "Mine.", "old.md": "Old."}.items():
        write(site / name, text)
    (site / "run.sh").chmod(0o750)
    project = Project(workspace)
    model = workspace.model(play(Ann=[
        call("edit", path="outbox/run.sh", old="old", new="new"), call("read", path="outbox/.env"),
        put(".git/hooks/pre-commit", "x"), held(call("edit", path="outbox/notes.md", old="Mine", new="Ours"),
                                                hold),
        declare()]))
    running = workspace.start("send", "Mend it.", "--folder", site)
    hold.wait()
    write(site / "notes.md", "Still mine.")
    hold.release()
    shown = running.finish().stdout
    assert str(site / "run.sh") in shown and "old.md" not in shown and "at the same time" in shown
    assert read_folder(site) == {".env": "KEY=1", "run.sh": "echo new", "notes.md": "Still mine.",
                                 "notes.cadre.md": "Ours.", "old.md": "Old."}
    assert (site / "run.sh").stat().st_mode & 0o777 == 0o750 and "KEY=1" not in json.dumps(model.chats)
    assert "echo old" in read_folder(project.path / "logs" / "earlier").values()
    workspace.model(play(Ann=[declare()]))
    (site / "old.md").unlink()
    project.send("Look again.")
    assert not (site / "old.md").exists()
    site.rename(tmp_path / "moved")
    assert "is missing" in project.send("And again.", expect=BAD_INPUT).stderr


LONG_RULES = "\n".join([*(f"Rule {n} explains at some length why the weather matters." for n in range(300)),
                        "The password for the zeppelin hangar is on the door.",
                        "Never paint anything mauve."])


def test_long_rules_are_condensed_once_and_stay_searchable(workspace):
    members = play(Ann=[call("search", query="zeppelin hangar"), declare()])
    project = Project(workspace, rules=LONG_RULES)
    short = say({"rules": "Mind the weather."})
    model = workspace.model(lambda body: members(body) if "tools" in body else short)
    project.send("Go.")
    stretches = [body["messages"][1]["content"] for body in model.chats if "tools" not in body]
    assert len(stretches) > 1 and set(LONG_RULES.splitlines()) <= set("\n".join(stretches).splitlines())
    [round] = rounds_of(model, "Ann")
    assert "Mind the weather." in round.system and "Rule 7" not in round.system
    assert "on the door" in round.results[0]
    write(project.path / "condensed" / "team.rules.md", "Mind the gap.")
    project.send("Again.")
    project.send("Another.", "--new")
    assert ["Mind the gap." in round.system for round in rounds_of(model, "Ann")] == [False, True, False]
    assert len([body for body in model.chats if "tools" not in body]) == len(stretches)
    write(project.path / "rules.md", "One more rule.")
    project.send("Once more.", "--task", project.name)
    assert "Mind the gap." in read_folder(project.path / "condensed").values()


def test_much_mail_is_read_over_several_rounds(workspace):
    project = Project(workspace)
    model = workspace.model(play(Ann=leads(), Bob=[finish()]))
    project.send("Begin.")
    for number in range(5):
        project.send("--to", "Bob", "--no-wait", f"{number} " + "many words " * 150)
    project.run()
    read = [[letter.content[0] for letter in round.mail] for round in rounds_of(model, "Bob")]
    assert len(read) > 1 and sum(read, []) == list("01234")


def test_budgets_stop_the_team_and_call_a_person(workspace):
    def ann(round):
        number = round.mail[0].id
        return [put("n.txt", str(number)), send("Bob", f"Check {number}."), finish()]

    project = Project(workspace)
    model = workspace.model(play(Ann=ann, Bob=[finish("Checked.")]))
    project.send("Count.", "--set", "rounds=3", expect=WAITING)
    assert "budget of 3 rounds" in project.question()["text"] and project.view()["project"]["rounds"] == 3
    project.send("Go on.", expect=WAITING)
    project.decide("approve", expect=WAITING)
    assert project.view()["project"]["rounds"] == 6
    other, calls = Project(workspace), len(model.chats)
    other.send("Count again.", "--new", "--set", "tokens=1500", "--set", "rounds=9", expect=WAITING)
    assert other.question()["kind"] == "budget" and 0 < len(model.chats) - calls <= 3
    assert Round(model.chats[-1]).member == "Ann"
