"""Projects: mail that must reach somebody, and work that must not pass for done."""

import pytest
from harness import FAILED, WAITING, write
from projects import Project, declare, finish, judge, leads, play, put, rounds_of, send, team_text, together
from scripted import call
from test_project_forms import small_model


def test_two_members_who_ask_back_both_get_their_answer(workspace):
    def ann(round):
        if any(letter.sender != "user" for letter in round.of("request")):
            return [finish("Use blue.")]
        return leads(together(send("Bob", "Paint the door."), send("Cy", "Paint the wall.")))(round)

    def painter(round):
        if round.of("reply"):
            return [put(f"{round.member}.md", round.of("reply")[0].content), finish()]
        return [send("Ann", "Which colour?", kind="request"), finish()]

    project = Project(workspace)
    workspace.model(play(Ann=ann, Bob=painter, Cy=painter))
    project.send("Paint the house.")
    assert project.outbox() == {"Bob.md": "Use blue.", "Cy.md": "Use blue."}


def test_an_acknowledgement_does_not_swallow_the_answer(workspace):
    project = Project(workspace)
    workspace.model(play(Ann=leads(send("Bob", "Count them.")),
                         Bob=[send("Ann", "[ACK] I have begun."), finish("There are 42.")]))
    project.send("Count the sheep.")
    assert [(m["kind"], m["content"], m["read"]) for m in project.messages("--from", "Bob")] == [
        ("ack", "[ACK] I have begun.", True), ("reply", "There are 42.", True)]


def test_an_order_can_come_with_a_file(workspace):
    project = Project(workspace)
    orders = together(put("spec.md", "Round wheels."), send("Bob", "Build this.", files=["outbox/spec.md"]),
                      send("Cy", "Test this.", kind="request", files=["outbox/spec.md"]))
    model = workspace.model(play(Ann=leads(orders), Bob=[finish("Built.")], Cy=[finish("Tested.")]))
    project.send("Make a cart.")
    for member in ("Bob", "Cy"):
        assert project.talk("--member", member) == [("Ann", member, "request"), (member, "Ann", "reply")]
        assert "Round wheels." in rounds_of(model, member)[0].brief


def test_mail_to_a_member_who_has_left_goes_back(workspace):
    def ann(round):
        is_returned = any(letter.sender == "cadre" for letter in round.of("reply"))
        return [send("Cy", "Write it."), finish()] if is_returned else leads(send("Bob", "Write it."))(round)

    project = Project(workspace)
    workspace.model(play(Ann=ann, Cy=[put("a.md", "Hello."), finish()]))
    project.send("Write a greeting.", expect=FAILED)
    write(project.path / "team.md", team_text(Ann="", Cy="Ann"))
    workspace.cadre("resume")
    [returned] = project.messages("--from", "cadre", "--kind", "reply")
    assert "Bob has left" in returned["content"] and "Write it." in returned["content"]
    assert project.outbox() == {"a.md": "Hello."} and ("Ann", "user", "reply") in project.talk()


def test_a_goal_longer_than_the_window_reaches_the_lead(workspace):
    project = Project(workspace)
    model = workspace.model(play(Ann=leads()))
    project.send("Sum this up.\n\n" + "Extraordinarily uninteresting circumstances.\n" * 900)
    [letter] = rounds_of(model, "Ann")[0].mail
    assert "Sum this up." in letter.content and "inbox/request.md" in letter.content


def test_code_does_not_call_a_rejected_file_done(workspace):
    project = Project(workspace)
    small_model(workspace, ["Roses are red."] * 9, marks=("no", "yes", "no", "no"))
    project.send("Write a motto to motto.md.", expect=WAITING)
    assert ("Ann", "Cy", "reject") in project.talk()


def test_a_lead_may_overrule_a_rejection_but_the_person_is_told(workspace):
    def ann(round):
        if round.of("delivery"):
            return [*judge(round.of("delivery"), "reject", "Too dull."), finish()]
        return [declare()] if round.of("reply") else [send("Bob", "Write it."), finish()]

    project = Project(workspace)
    workspace.model(play(Ann=ann, Bob=[put("a.md", "Dull."), finish()]))
    assert "were not changed afterwards: a.md" in project.send("Write a word.").stdout


def test_caches_and_swapped_folders_do_not_stop_the_work(workspace, tmp_path):
    folder = tmp_path / "mine"
    write(folder / "tool", "one file")
    write(folder / "notes" / "old" / "a.txt", "a folder")
    command = ("cd outbox && rm -r tool notes && mkdir tool __pycache__ .pytest_cache && "
               "echo new | tee tool/main.txt notes __pycache__/a.pyc .pytest_cache/README.md")
    project = Project(workspace)
    workspace.model(play(Ann=leads(call("exec", command=command))))
    project.send("Tidy up.", "--folder", folder)
    assert sorted(str(path.relative_to(folder)) for path in folder.rglob("*")) == [
        "notes", "tool", "tool/main.txt"]
    assert [path.read_text() for path in (project.path / "logs" / "earlier").rglob("a.txt")] == ["a folder"]


@pytest.mark.parametrize("words, made", [
    ("Write a summary of page.html to s.md, in at most 3 words.", "s.md"),
    ("Sum up page.html.", "page-2.html")])
def test_a_source_in_the_users_folder_is_read_and_left_alone(workspace, tmp_path, words, made):
    source = "<html>We meet on Monday, at the old mill by the river.</html>"
    write(tmp_path / "mine" / "page.html", source)
    project = Project(workspace, Ann="", Bob="Ann")
    model = small_model(workspace, ["<html>Monday.</html>"] * 9)
    project.send(words, "--folder", tmp_path / "mine", "--check", "true")
    assert {path.name: path.read_text() for path in (tmp_path / "mine").iterdir()} == {
        "page.html": source, made: "<html>Monday.</html>\n"}
    assert any("old mill" in str(body["messages"]) for body in model.chats)
