"""Code checks, then the reviewer."""

import pytest
from harness import FAILED
from scripted import call, say
from team import asked, brief_of, duty_of, finding, last_said, run_plan, step, team, tools_of, writes


@pytest.mark.parametrize("name, limits, bad, good, problem", [
    ("a.md", {}, None, "text", "outbox/a.md was not written."),
    ("a.md", {}, " \n", "text", "outbox/a.md is empty."),
    ("a.json", {}, '{"a": ', '{"a": 1}', "outbox/a.json is not well formed"),
    ("a.md", {"characters": 5}, "销售额增长了", "销售额增长", "has 6 characters, and the limit is 5."),
    ("a.md", {"words": 2}, "one two three", "one two", "has 3 words, and the limit is 2."),
], ids=["missing", "blank", "malformed", "characters", "words"])
def test_code_checks_send_work_back_before_the_reviewer_sees_it(workspace, name, limits, bad, good, problem):
    model = workspace.model(team({"Do a.": writes(name, bad) if bad else [say("All done.")],
                                  problem: writes(name, good)}))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a", outputs=[f"outbox/{name}"], limits=limits)])
    assert task.outbox() == {name: good}
    assert asked(model, "review") == model.chats[-1:]


def test_a_check_that_never_passes_fails_the_task_and_its_work_stays(workspace):
    model = workspace.model(team({"Do a.": writes("a.md", "far too long")}))
    task = workspace.task("Greet me.")
    failed = run_plan(task, [step("a", limits={"characters": 5})], expect=FAILED)
    assert "outbox/a.md has 12 characters, and the limit is 5." in task.view()["reason"]
    assert "not to be relied on" in failed.stdout
    assert len(task.events("started", step="a")) == 3
    assert asked(model, "review") == []
    assert task.outbox() == {"a.md": "far too long"}


def test_a_file_spoilt_by_a_later_step_is_caught(workspace):
    model = workspace.model(team({
        "Do a.": writes("a.md", "ok"),
        "Do b.": [call("write", path="outbox/a.md", content="far too long"), *writes("b.md", "B")]}))
    plan = [step("a", limits={"characters": 5}), step("b", after=["a"])]
    assert "the limit is 5" in run_plan(workspace.task("Greet me."), plan, expect=FAILED).stderr
    assert asked(model, "review") == []


@pytest.mark.parametrize("request_text, claim", [
    ("Write a report.", say("I have saved the report to outbox/report.md.")),
    ("Write a report.", say("The report has been created successfully.")),
    ("Write a report.", say("Here it is: outbox/report.md")),
    ("写一份报告。", say("报告已保存。")),
    ("写一份报告。", say("详见outbox/报告.md。")),
], ids=["saved", "created", "named", "chinese", "chinese name"])
def test_a_claim_with_no_file_behind_it_never_passes(workspace, request_text, claim):
    workspace.model(lambda body: claim)
    task = workspace.task(request_text)
    task.run("--role", "writer", expect=FAILED)
    assert task.outbox() == {}


@pytest.mark.parametrize("names, result", [
    (["a.csv", "b.md"], "已写入outbox/a.csv和outbox/b.md。"),
    (["销售.csv", "b.md"], "结果见outbox/销售.csv及b.md"),
    (["v1.2 notes.md"], "See outbox/v1.2 notes.md."),
], ids=["no spaces", "bare name", "dot and space"])
def test_a_true_claim_passes_however_it_is_written(workspace, names, result):
    workspace.model([*[call("write", path=f"outbox/{name}", content="n\n1\n") for name in names],
                     say(result)])
    assert workspace.task("Write them.").run("--role", "writer").stdout == result + "\n"


def test_a_missing_file_is_noticed_beside_one_that_exists(workspace):
    model = workspace.model([call("write", path="outbox/a.md", content="A"), say("见outbox/a.md和outbox/b.md"),
                             *writes("b.md", "B")])
    workspace.task("Write them.").run("--role", "writer")
    assert "\noutbox/b.md was not written." in brief_of(model.chats[2])


def test_finish_cannot_list_a_file_that_is_not_there(workspace):
    model = workspace.model([call("finish", result="Done.", files=["outbox/a.md"]), *writes("a.md", "A")])
    task = workspace.task("Write it.")
    task.run("--role", "writer")
    assert last_said(model.chats[1]).startswith("Error")
    assert task.outbox() == {"a.md": "A"}


def test_a_note_reaches_the_user_and_sends_nothing_back(workspace):
    model = workspace.model(team({"Do a.": writes("a.md", "the text")},
                                 verdicts=[[finding("A little dry.", blocking=False)]]))
    task = workspace.task("Greet me.")
    assert 'Note: "Do a.": A little dry.' in run_plan(task, [step("a")]).stdout
    [review] = asked(model, "review")
    assert "[1] Do a." in brief_of(review) and "the text" in brief_of(review)
    assert len(task.events("started", step="a")) == 1


def test_a_blocking_finding_redoes_its_step_and_what_was_built_on_it(workspace):
    workspace.model(team({"Do a.": writes("a.md", "draft A"), "Do b.": writes("b.md", "from draft A"),
                          "Do c.": writes("c.md", "C"), "final A": writes("b.md", "from the final"),
                          "The total is wrong.": writes("a.md", "final A")},
                         verdicts=[[finding("The total is wrong.", blocking=True)]]))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a"), step("b", inputs=["outbox/a.md"]), step("c")])
    attempts = {item["id"]: item["attempts"] for item in task.view()["steps"]}
    assert attempts == {"plan": 1, "a": 2, "b": 2, "c": 1, "review": 2, "deliver": 1}
    assert task.outbox() == {"a.md": "final A", "b.md": "from the final", "c.md": "C"}


def test_a_file_built_on_work_that_was_sent_back_cannot_pass_untouched(workspace):
    workspace.model(team({"Do a.": writes("a.md", "draft A"), "Do b.": writes("b.md", "from draft A"),
                          "final A": [say("All is well.")], "The total is wrong.": writes("a.md", "final A")},
                         verdicts=[[finding("The total is wrong.", blocking=True)]]))
    task = workspace.task("Greet me.")
    failed = run_plan(task, [step("a"), step("b", inputs=["outbox/a.md"])], expect=FAILED)
    assert "outbox/b.md was not written." in failed.stderr
    assert task.outbox() == {"a.md": "final A"}


def test_steps_that_added_to_a_file_start_again_from_its_new_version(workspace):
    def adds(word):
        return [call("run_python", code=f"open('outbox/a.md', 'a').write(' {word}')"), say("Added.")]

    polishes = [call("edit", path="outbox/a.md", old="draft", new="final"), say("Polished.")]
    workspace.model(team({"Do a.": writes("a.md", "draft"), "Do b.": adds("bee"), "Do c.": adds("sea"),
                          "Too rough.": polishes},
                         verdicts=[[finding("Too rough.", blocking=True)]]))
    task, same_file = workspace.task("Greet me."), {"role": "executor", "outputs": ["outbox/a.md"]}
    run_plan(task, [step("c", after=["b"], **same_file), step("b", after=["a"], **same_file), step("a")])
    assert task.outbox() == {"a.md": "final bee sea"}


@pytest.mark.parametrize("configured, reviews", [(None, 3), (1, 2)])
def test_rounds_are_capped_and_retry_goes_on_with_the_finding(workspace, configured, reviews):
    model = workspace.model(team({"Do a.": writes("a.md", "wrong")},
                                 verdicts=[[finding("The total is wrong.", blocking=True)]] * 9))
    if configured:
        workspace.configure("team", review_rounds=configured)
    task = workspace.task("Greet me.")
    run_plan(task, [step("a")], expect=FAILED)
    assert len(asked(model, "review")) == reviews
    assert "The total is wrong." in task.view()["reason"]
    assert task.outbox() == {"a.md": "wrong"}
    workspace.model(team({"The total is wrong.": writes("a.md", "right")}))
    workspace.cadre("retry", task.name)
    assert task.outbox() == {"a.md": "right"}


def test_the_reviewer_cannot_write_and_no_verdict_is_no_pass(workspace):
    script = team({"Do a.": writes("a.md", "A")})
    meddling = [call("write", path="outbox/a.md", content="mine"), *[say("Looks fine to me.")] * 9]
    model = workspace.model(lambda body: meddling.pop(0) if "reviewer" in body["messages"][0]["content"]
                            and duty_of(body) != "plan" else script(body))
    task = workspace.task("Greet me.")
    run_plan(task, [step("a")], expect=FAILED)
    assert tools_of(asked(model, "review")[0]) == ["read", "find", "grep", "verdict"]
    assert task.outbox() == {"a.md": "A"}
