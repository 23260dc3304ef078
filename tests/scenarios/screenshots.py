"""Fills a workspace with work of every kind, and photographs pages of the panel.

    screenshots.py FOLDER [PATH...] [--look SIZE,LANGUAGE,THEME]...

The sales examples are worked by code as they would be on a small model. All else has a scripted one.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import flows
import projects
from api import serve
from browser import Panel, launch
from flows import ROOT, System, template, waiting
from harness import FAILED, Workspace, until, write
from office import Office, delegate
from scripted import SMALL, Hold, call, say
from spent import spent, write_journal
from team import held, propose, run_plan, step, team, writes

PAGES = ["/tasks", "/tasks/sales-en", "/tasks/hours?step=work", "/tasks/launch", "/approvals", "/chat",
         "/chat/lead-chat-001", "/messages/task-001", "/digest", "/team", "/team/members", "/team/new",
         "/workflows", "/workflows/order_fulfillment", "/workflows/refunds?tab=instances",
         "/workflows/order_fulfillment?tab=mapping", "/knowledge", "/usage", "/accounts", "/start?step=model"]
NOTES = "Ann: The reading room closes far too early for commuters.\n\nBo: We had 4,210 visits in March.\n"
BRIEF = ("# Opening hours\n\n{{quote inbox/notes.txt:1}}\n\nMarch saw 4,210 visits, and "
         "{{sql SELECT sum(loans) FROM loans}} loans in the quarter.\n\n![Loans by month](loans.svg)\n")
CHART = call("chart", query="SELECT month, loans FROM loans", kind="bar", output="outbox/loans.svg")


def add_records(workspace):
    roles = ("executor", "writer", "reviewer")
    write_journal(workspace,
                  *(spent(day, "hours", role, "engine", 900 * (day * 7 % 11 + 3) // rank, 400, 9000)
                    for day in range(24, 0, -1) for rank, role in enumerate(roles, 1)))
    write(workspace.path / "knowledge/travel.md", "# Travel\n\nA hotel may cost 140 euros a night.\n")
    shutil.copytree(ROOT / "examples/skills", workspace.path / "skills")


def add_talk(workspace):
    project = projects.Project(workspace)
    workspace.model(projects.play(
        Ann=projects.leads(projects.send("Bob", "Write the notice: two lines, with the new hours.")),
        Bob=[projects.together(projects.put("notice.md", "Open until nine."),
                               projects.finish("It is ready.")),
             projects.finish()]))
    project.send("Write a notice about the longer opening hours.")
    Office(workspace,
           lead=[delegate("List the ten most borrowed books."), "The executor is on it.", "Here it is."],
           worker=[call("write", path="outbox/books.md", content="1. Dune"), "The list is in books.md."]
           ).chat("Which books were borrowed most?")


def add_examples(workspace):
    workspace.model(llama=True, n_params=SMALL)
    for name in ("sales-zh", "sales-en"):
        shutil.copytree(ROOT / "examples" / name, workspace.path / "tasks" / name)
        workspace.cadre("run", name)
    flows.install_examples(workspace)
    template(workspace, {"step": "refund", "tool": "pay", "args": {"order": "A-1042", "amount": 186.5}},
             name="refunds", tools={"pay": System(workspace).tool("/pay", "approval")})
    waiting(workspace, name="refunds")


def add_tasks(workspace):
    """Returns the id of a plan that stays at work once it is approved."""
    hold = Hold()
    workspace.callback(hold.release)
    workspace.model(team({"opening hours": [CHART, *writes("brief.md", BRIEF)],
                          "Do pricing": [held(say(""), hold)],
                          "Do rivals": writes("rivals.md", "Three rivals."), "Do quotes": [say("Done.")] * 9,
                          "newsletter": writes("newsletter.md", "# 十月简报\n\n本月新书已经上架。")}))
    files = {"notes.txt": NOTES, "loans.csv": "month,loans\nJan,1180\nFeb,1325\nMar,1510\n"}
    workspace.task("Write a brief on opening hours, with a chart of loans.", files, "hours").run("--role",
                                                                                                 "executor")
    run_plan(workspace.task("Compare the three supplier quotes.", name="suppliers"), [step("quotes")],
             expect=FAILED)
    run_plan(workspace.task("---\nconfirm: true\n---\n写一期图书馆十月简报。", name="newsletter"),
             [step("newsletter")], expect=None)
    propose(workspace.task("Turn the interviews into a memo and five slides.", name="interviews"),
            [step("memo", role="researcher", brief="Find the main views and disagreements, with quotations."),
             step("slides", brief="Outline five slides from the memo.", after=["memo"])])
    plan = [step("rivals", role="researcher"), step("pricing", role="executor"),
            step("draft", after=["rivals", "pricing"])]
    return propose(workspace.task("Draft the launch plan for the spring catalogue.", name="launch"), plan)


def fill(workspace):
    """Returns the API of a server on which one task is still at work."""
    for add in (add_records, add_talk, add_examples):
        add(workspace)
    question = add_tasks(workspace)
    workspace.configure("team", parallel_tasks=2)
    api = serve(workspace)
    api.post(f"/api/approvals/{question}", {"verdict": "approved"})
    until(lambda: workspace.path.joinpath("tasks/launch/logs/steps/rivals/report.md").exists())
    return api


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("paths", nargs="*", default=PAGES)
    parser.add_argument("--look", action="append", type=lambda text: text.split(","))
    given = parser.parse_args()
    named = {re.sub(r"\W+", "-", path).strip("-"): path for path in given.paths}
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "workspace") as workspace:
        with launch() as chromium, Panel(chromium) as panel:
            panel.photograph(fill(workspace), named, given.folder, given.look)
            assert not panel.faults, panel.faults


if __name__ == "__main__":
    main()
