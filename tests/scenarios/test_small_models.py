"""What code does for a small model: fewer tools, control questions, and two attempts that must agree."""

import re

import pytest
from harness import FAILED, WAITING
from scripted import SMALL, call, say

SALES = {"sales.csv": "day,amount\nMon,100\nSat,250\nSun,37\n"}
BEYOND_THE_FORMS = "Forecast next year's amount."


def is_quiz(body):
    return "does the work do what was asked" in body["messages"][-1]["content"]


def quiz(body, controls=("no", "yes", "no"), steps="yes"):
    items = len(re.findall(r"^\d+\. Asked", body["messages"][-1]["content"], re.M))
    return say({str(number + 1): (*controls, *[steps] * items)[number] for number in range(items)})


def small_model(workspace, work, **verdict):
    replies = iter(work)
    return workspace.model(lambda body: quiz(body, **verdict) if is_quiz(body) else next(replies),
                           llama=True, n_params=SMALL)


def offered(body):
    return [tool["function"]["name"] for tool in body["tools"]]


def test_tools_that_cannot_help_are_not_offered(workspace):
    model = small_model(workspace, [say("7319")])
    workspace.task("How do I get in?", {"note.txt": "The code is 7319."}).run("--role", "executor")
    assert offered(model.chats[0]) == ["write", "run_python", "finish"]


def test_with_nothing_to_do_but_answer_no_tool_is_offered(workspace):
    model = small_model(workspace, [say(" 7319")])
    task = workspace.task("How do I get in?", {"note.txt": "The code is 7319."})
    task.run("--role", "researcher")
    assert task.outbox() == {"answer.md": "7319\n"} and "tools" not in model.chats[0]
    assert model.chats[0]["messages"][-1] == {"role": "assistant", "content": "Answer:"}


@pytest.mark.parametrize("answer, rest", [
    ("It is 7319.", "\n\nFiles:\n\nThe code is 1111."),
    ("There are two:\n\n1. 7319\n\n2. none", "\n\nYour work:\nWhat is the code?"),
    ("密码是7319。", "\n\n问：还有吗？"),
])
def test_an_answer_ends_with_its_paragraph_and_takes_one_call(workspace, answer, rest):
    model = small_model(workspace, [say(f" {answer}{rest}")])
    task = workspace.task("How do I get in?", {"note.txt": "The code is 7319."})
    task.run()
    assert task.outbox() == {"answer.md": f"{answer}\n"} and len(model.chats) == 1


def test_a_lone_file_is_dictated_and_still_checked(workspace):
    small_model(workspace, [say("The code is 4821.\n"), say("The code is 7319.\n```\nAnything else?")])
    task = workspace.task("Copy the code to code.txt.", {"note.txt": "The code is 7319."})
    task.run()
    assert task.outbox() == {"code.txt": "The code is 7319.\n"}


def test_a_reply_that_loops_is_stopped_and_not_delivered(workspace):
    small_model(workspace, [say("Leaves fall. " * 60), say("Leaves fall.")])
    task = workspace.task("Write a poem in poem.md.")
    task.run()
    assert task.outbox() == {"poem.md": "Leaves fall.\n"} and task.events("reply", cut=True)


DOUBLING = {"test_double.py": "from double import double\n\n\ndef test_it():\n    assert double(4) == 8\n"}


def test_code_is_sent_back_until_the_given_tests_pass(workspace):
    model = small_model(workspace, [say(f"def double(n):\n    return {body}") for body in ("n + 2", "2 * n")])
    task = workspace.task("Write double.py so that the tests pass.", DOUBLING)
    task.run()
    assert task.outbox() == {"double.py": "def double(n):\n    return 2 * n\n"}
    assert len(model.chats) == 2 and model.chats[1]["messages"][1] == model.chats[0]["messages"][1]


def test_code_that_never_passes_fails_after_five_drafts(workspace):
    model = small_model(workspace, [say("def double(n):\n    return n")] * 5)
    task = workspace.task("Write double.py so that the tests pass.", DOUBLING)
    assert "assert 4 == 8" in task.run(expect=FAILED).stderr
    assert len(model.chats) == 5


def test_rewriting_the_given_tests_does_not_pass_them(workspace):
    cheat = [call("write", path="double.py", content="def double(n):\n    return n\n"),
             call("write", path="test_double.py", content="import double\n"), say("Done.")]
    workspace.model(cheat * 3)
    task = workspace.task("Make the tests pass.", DOUBLING)
    assert "assert 4 == 8" in task.run("--role", "executor", expect=FAILED).stderr


def test_a_tool_that_repeats_itself_is_withheld(workspace):
    query = call("sql", query="SELECT sum(amount) FROM sales")
    model = small_model(workspace, [query, query, say("387")])
    workspace.task("The total?", SALES).run("--role", "executor")
    assert ["sql" in offered(body) for body in model.chats] == [True, True, False]


def test_the_turn_ends_with_its_last_document(workspace):
    model = small_model(workspace, [call("write", path="poem.md", content="Leaves fall.")])
    task = workspace.task("Write a poem in poem.md.")
    task.run("--role", "executor")
    assert task.outbox() == {"poem.md": "Leaves fall."} and "finish" not in offered(model.chats[0])


def test_a_reviewer_that_passes_the_controls_can_block(workspace):
    small_model(workspace, [say("Soon.")] * 3, steps="no")
    assert "does not do what was asked" in workspace.task("A poem, please.").run(expect=FAILED).stderr


def test_a_reviewer_that_fails_a_control_is_neither_believed_nor_asked_again(workspace):
    model = small_model(workspace, [say("Leaves fall.")] * 2, controls=("no", "no", "no"), steps="no")
    for request in ("A poem, please.", "Another poem, please."):
        assert "too weak to review" in workspace.task(request).run().stdout
    assert sum(map(is_quiz, model.chats)) == 1


def without_python(workspace):
    workspace.configure("role.executor", tools=["read", "write", "sql"])


def attempt(query, figure):
    return [call("sql", query=query), call("write", path="out.md", content=f"It is {figure}.")]


TOTAL, LARGEST = attempt("SELECT sum(amount) FROM sales", 387), attempt("SELECT max(amount) FROM sales", 250)


def test_figures_count_once_two_attempts_agree(workspace):
    without_python(workspace)
    model = small_model(workspace, LARGEST + TOTAL + TOTAL)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    task.run("--yes")
    assert task.outbox() == {"out.md": "It is 387."}
    assert model.chats[0]["messages"] == model.chats[2]["messages"]


def test_attempts_that_keep_differing_fail(workspace):
    without_python(workspace)
    small_model(workspace, (LARGEST + TOTAL) * 2)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    assert "different figures" in task.run("--yes", expect=FAILED).stderr


def test_a_guess_from_a_cell_fails_however_often_it_is_made(workspace):
    without_python(workspace)
    small_model(workspace, LARGEST[1:] * 3)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    assert "not computed" in task.run("--yes", expect=FAILED).stderr


def test_a_person_can_accept_a_reading_that_code_doubts(workspace):
    model = small_model(workspace, [])
    task = workspace.task("Total the kiosk amount by day into totals.csv.", SALES)
    said = task.run(expect=WAITING).stdout
    assert "“kiosk”" in said and "total amount by day" in said and task.outbox() == {}
    workspace.cadre("approve", f"{task.name}.1")
    assert "Sat,250" in task.outbox()["totals.csv"] and not model.chats


def test_a_sentence_too_long_to_read_is_put_to_the_person(workspace):
    small_model(workspace, [])
    task = workspace.task("Clean the data. " + "word and " * 200, SALES)
    assert "It is not clear" in task.run(expect=WAITING).stdout


def test_a_memo_does_not_credit_the_model_with_files_that_code_quoted(workspace):
    model = small_model(workspace, [])
    files = {"a.txt": "The night ferry is always late.", "b.txt": "Tickets cost far too much."}
    task = workspace.task("Summarise these as a memo.", files)
    task.run()
    memo = task.outbox()["memo.md"]
    assert "without the model: 2" in memo and "The model read" not in memo and not model.chats
