"""What code does for a small model: fewer tools, control questions, and two attempts that must agree."""

import re

from harness import FAILED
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
    workspace.task("What is the code?", {"note.txt": "The code is 7319."}).run("--role", "researcher")
    assert offered(model.chats[0]) == ["write", "finish"]


def test_a_tool_that_repeats_itself_is_withheld(workspace):
    query = call("sql", query="SELECT sum(amount) FROM sales")
    model = small_model(workspace, [query, query, say("387")])
    workspace.task("The total?", SALES).run("--role", "executor")
    assert ["sql" in offered(body) for body in model.chats] == [True, True, False]


def test_the_turn_ends_with_its_last_document(workspace):
    model = small_model(workspace, [call("write", path="poem.md", content="Leaves fall.")])
    task = workspace.task("Write a poem in poem.md.")
    task.run("--role", "writer")
    assert task.outbox() == {"poem.md": "Leaves fall."} and "finish" not in offered(model.chats[0])


def test_a_reviewer_that_passes_the_controls_can_block(workspace):
    small_model(workspace, [say("Soon.")] * 3, steps="no")
    assert "does not do what was asked" in workspace.task("A poem, please.").run(expect=FAILED).stderr


def test_a_reviewer_that_fails_a_control_is_not_believed(workspace):
    small_model(workspace, [say("Leaves fall.")], controls=("no", "no", "no"), steps="no")
    assert "too weak to review" in workspace.task("A poem, please.").run().stdout


def attempt(query, figure):
    return [call("sql", query=query), call("write", path="out.md", content=f"It is {figure}.")]


TOTAL, LARGEST = attempt("SELECT sum(amount) FROM sales", 387), attempt("SELECT max(amount) FROM sales", 250)


def test_figures_count_once_two_attempts_agree(workspace):
    model = small_model(workspace, LARGEST + TOTAL + TOTAL)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    task.run()
    assert task.outbox() == {"out.md": "It is 387."}
    assert model.chats[0]["messages"] == model.chats[2]["messages"]


def test_attempts_that_keep_differing_fail(workspace):
    small_model(workspace, (LARGEST + TOTAL) * 2)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    assert "different figures" in task.run(expect=FAILED).stderr


def test_a_guess_from_a_cell_fails_however_often_it_is_made(workspace):
    small_model(workspace, LARGEST[1:] * 3)
    task = workspace.task(BEYOND_THE_FORMS + " Save it as out.md.", SALES)
    assert "not computed" in task.run(expect=FAILED).stderr
