"""A small model in a project, which code leads through forms."""

import json

from harness import WAITING, write
from projects import Project
from scripted import SMALL, say
from test_project_control import LONG_RULES


def fields_of(body):
    """A file is dictated, with no schema."""
    shape = body.get("response_format")
    return list(shape["json_schema"]["schema"]["properties"]) if shape else []


def small_model(workspace, drafts, marks=("no", "yes", "no", "yes")):
    drafts = list(drafts)

    def reply(body):
        fields = fields_of(body)
        if not fields:
            return drafts.pop(0)
        if "1" in fields:
            return say(dict(zip(fields, marks)))
        answers = {"to": "Cy", "file": "page.html", "answer": "Paris."}
        return say({name: answers[name] for name in fields})

    return workspace.model(reply, llama=True, n_params=SMALL)


def test_code_takes_a_small_team_to_a_checked_deliverable(workspace):
    project = Project(workspace, rules=LONG_RULES)
    model = small_model(workspace, ["one two three four five six", "one two"])
    request = "Write a motto to motto.md, in at most 5 words."
    project.send(request)
    assert project.outbox() == {"motto.md": "one two\n"}
    assert project.talk("--member", "Cy") == [("Ann", "Cy", "request"), ("cadre", "Cy", "reject"),
                                              ("Cy", "Ann", "delivery"), ("Ann", "Cy", "accept")]
    assert [fields_of(body)[:1] for body in model.chats] == [["to"], [], [], ["1"]]
    again = json.dumps(model.chats[2]["messages"])
    assert request in again and "the limit is 5" in again and "Never paint anything mauve." in again
    assert "mauve" in (project.path / "condensed" / "team.rules.md").read_text()


def test_a_program_that_nothing_ran_is_not_called_done(workspace):
    project = Project(workspace)
    small_model(workspace, ["<html>A game.</html>", "<html>A better game.</html>"], marks=["yes"] * 4)
    project.send("Make a game for the browser.", expect=WAITING)
    assert "nothing has run them" in project.question()["text"]
    project.decide("reject", "--note", "It does not move.", expect=WAITING)
    assert "too weak to review" in project.decide("approve").stdout
    assert project.outbox() == {"page.html": "<html>A better game.</html>\n"}


def test_a_failing_check_goes_back_down_the_line(workspace):
    project = Project(workspace, Ann="", Bob="Ann", Cy="Bob")
    model = small_model(workspace, ["print(6)", "print(7)"])
    project.send("Write a script to n.py.", "--check", "python3 outbox/n.py | grep 7")
    assert project.outbox() == {"n.py": "print(7)\n"}
    _, again = (body for body in model.chats if not fields_of(body))
    assert "grep 7` failed" in again["messages"][1]["content"]


def test_a_file_that_was_cut_short_is_not_delivered(workspace):
    project = Project(workspace)
    small_model(workspace, [say("It begins, and", finish="length")] * 3)
    project.send("Write a tale to tale.md.", expect=WAITING)
    assert "grew too long" in project.question()["text"] and not project.outbox()


def test_a_question_is_simply_answered(workspace, tmp_path):
    write(tmp_path / "trip.txt", "We meet in Paris.")
    project = Project(workspace)
    model = small_model(workspace, [])
    assert project.send("Where do we meet?", tmp_path / "trip.txt").stdout.startswith("Paris.")
    assert len(model.chats) == 1 and not project.outbox()


def test_a_file_of_the_users_is_shown_before_it_is_rewritten(workspace, tmp_path):
    write(tmp_path / "notes" / "plan.md", "We meet on Mnday.")
    project = Project(workspace, Ann="", Bob="Ann")
    model = small_model(workspace, ["We meet on Monday."])
    project.send("Mend the spelling in plan.md.", "--folder", tmp_path / "notes")
    assert "We meet on Mnday." in model.chats[0]["messages"][1]["content"]
    assert (tmp_path / "notes" / "plan.md").read_text() == "We meet on Monday.\n"
