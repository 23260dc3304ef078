"""`cadre workflow save`: next month's file needs the model only for the prose."""

import json
import re
import shutil

import pytest
import sales
from flows import run
from harness import BAD_INPUT, Task, write
from scripted import SMALL, call, say
from team import run_plan, step, team

EXAMPLE = sales.EXAMPLES / "sales-en"


def next_month(workspace):
    """The example's folder with other amounts, and a file of another name."""
    rows = json.loads((EXAMPLE / "inbox" / "sales.json").read_text())
    rows = [row for row in rows if not re.search("[37]$", str(next(iter(row.values()))))]
    for name in "inbox/sales.json", "april.json":
        write(workspace.path.parent / "next" / name, json.dumps(rows))
    return workspace.path.parent / "next"


def test_forms_that_code_filled_need_no_model_again(workspace):
    workspace.model(llama=True, n_params=SMALL)
    task = sales.run_and_check(workspace, "sales-en")
    workspace.cadre("workflow", "save", task.name, "monthly")
    assert "taken" in workspace.cadre("workflow", "save", task.name, "monthly", expect=BAD_INPUT).stderr
    (workspace.path / "config.toml").unlink()
    folder = next_month(workspace)
    instance = run(workspace, {}, folder / "april.json", name="monthly")
    sales.check(folder, instance.outbox())
    assert instance.outbox()["report.md"] != task.outbox()["report.md"]
    assert "sales.json" in workspace.cadre("workflow", "run", "monthly", expect=BAD_INPUT).stderr


def strong_model(body):
    shape = json.dumps(body.get("response_format", {}))
    amount = list(json.loads((EXAMPLE / "inbox" / "sales.json").read_text())[0])[5]
    day = list(json.loads((EXAMPLE / "inbox" / "sales.json").read_text())[0])[1]
    if '"duplicates"' in shape:
        return say(
            {
                "unfit": "",
                "duplicates": "exact",
                "key": [],
                "keep": "first",
                "fills": [],
                "sort": [],
                "filters": [{"action": "drop", "column": amount, "test": "blank", "values": []}],
            }
        )
    if '"computed"' in shape:
        return say(
            {
                "unfit": "",
                "computed": [],
                "tables": [
                    {
                        "filters": [],
                        "groups": [{"column": day, "period": "month"}],
                        "order": "largest",
                        "top": 0,
                        "share": False,
                        "change": "none",
                        "measures": [{"function": "sum", "column": amount}],
                    }
                ],
            }
        )
    return (
        say({"unfit": "", "text": "Sales vary by month; a line chart would show it."})
        if '"text"' in shape
        else team()(body)
    )


@pytest.mark.parametrize("prose", [True, False])
def test_a_strong_model_is_called_once_for_the_prose(workspace, prose):
    model = workspace.model(strong_model)
    task = Task(workspace, "task-001")
    shutil.copytree(EXAMPLE, task.path)
    run_plan(
        task,
        [
            step(
                "clean",
                role="executor",
                form="clean",
                inputs=["inbox/sales.json"],
                outputs=["outbox/sales_cleaned.json"],
            ),
            step("report", role="executor", form="aggregate", inputs=["outbox/sales_cleaned.json"]),
            step("summary", form="describe", inputs=["outbox/sales_cleaned.json"], after=["report"]),
        ],
    )
    workspace.cadre("workflow", "save", task.name)
    path = workspace.path / "workflows" / "task-001.yaml"
    if not prose:
        path.write_text(path.read_text().partition("- step: describe")[0])
    before = len(model.chats)
    outbox = run(workspace, {}, next_month(workspace) / "april.json", name="task-001").outbox()
    assert len(model.chats) - before == prose == ("summary.md" in outbox)
    assert "| 20" in outbox["report.md"] and outbox["report.md"] != task.outbox()["report.md"]


def test_queries_and_scripts_that_worked_are_kept(workspace):
    script = 'n=$(wc -l < inbox/costs.csv)\necho "${n} lines" > outbox/count.log'
    workspace.model(
        [
            call("sql", query="SELECT sum(cots) FROM costs"),
            call("sql", query="SELECT sum(cost) AS total FROM costs", output="outbox/total.csv"),
            call("exec", command=script),
            call("write", path="outbox/table.md", content="# Costs\n\n{{sql SELECT max(cost) FROM costs}}\n"),
            call("write", path="outbox/note.md", content="The total is 3."),
            call("finish", result="Done."),
        ]
    )
    workspace.configure("role.analyst", tools=["read", "write", "sql", "exec"])
    task = workspace.task("Total the costs.", files={"costs.csv": "cost\n1\n2\n"})
    assert "finished" in workspace.cadre("workflow", "save", task.name, expect=BAD_INPUT).stderr
    task.run("--role", "analyst")
    workspace.cadre("workflow", "save", task.name, "costs")
    model = workspace.model(
        [call("write", path="outbox/note.md", content="The total is 60."), call("finish", result="Done.")]
    )
    write(workspace.path / "may.csv", "cost\n10\n20\n30\n")
    outbox = run(workspace, {}, "may.csv", name="costs").outbox()
    assert (
        outbox["total.csv"].split()[-1] == "60"
        and outbox["count.log"] == "4 lines\n"
        and "30" in outbox["table.md"]
    )
    assert (
        outbox["note.md"].strip() == "The total is 60." and "60" in model.chats[0]["messages"][1]["content"]
    )
