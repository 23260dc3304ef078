"""Fills a workspace with tasks in every state, and photographs pages of the panel.

    screenshots.py FOLDER [PATH...] [--look SIZE,LANGUAGE,THEME]...

The sales examples are worked by code as they would be on a small model. The other tasks have a scripted one.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from api import serve
from browser import Panel, launch
from flows import ROOT, System, template, waiting
from harness import FAILED, Workspace, until
from scripted import SMALL, Hold, call, say
from team import held, propose, run_plan, step, team, writes

PAGES = ["/tasks", "/tasks/sales-en", "/tasks/sales-en?step=report", "/tasks/launch", "/approvals"]
NOTES = "Ann: The reading room closes far too early for commuters.\n\nBo: We had 4,210 visits in March.\n"
BRIEF = ("# Opening hours\n\n{{quote inbox/notes.txt:1}}\n\nMarch saw 4,210 visits, and "
         "{{sql SELECT sum(loans) FROM loans}} loans in the quarter.\n\n![Loans by month](loans.svg)\n")
CHART = call("chart", query="SELECT month, loans FROM loans", kind="bar", output="outbox/loans.svg")


def add_examples(workspace):
    workspace.model(llama=True, n_params=SMALL)
    for name in ("sales-zh", "sales-en"):
        shutil.copytree(ROOT / "examples" / name, workspace.path / "tasks" / name)
        workspace.cadre("run", name)
    template(workspace, {"step": "refund", "tool": "pay", "args": {"order": "A-1042", "amount": 186.5}},
             name="refunds", tools={"pay": System(workspace).tool("/pay", "approval")})
    waiting(workspace, name="refunds")


def fill(workspace):
    """Returns the API of a server on which one task is still at work."""
    add_examples(workspace)
    hold = Hold()
    workspace.callback(hold.release)
    workspace.model(team({"opening hours": [CHART, *writes("brief.md", BRIEF)], "Do pricing": [held(say(""), hold)],
                          "Do rivals": writes("rivals.md", "Three rivals."), "Do quotes": [say("Done.")] * 9,
                          "newsletter": writes("newsletter.md", "# 十月简报\n\n本月新书已经上架。")}))
    files = {"notes.txt": NOTES, "loans.csv": "month,loans\nJan,1180\nFeb,1325\nMar,1510\n"}
    workspace.task("Write a brief on opening hours, with a chart of loans.", files, "hours").run("--role", "executor")
    run_plan(workspace.task("Compare the three supplier quotes.", name="suppliers"), [step("quotes")], expect=FAILED)
    run_plan(workspace.task("---\nconfirm: true\n---\n写一期图书馆十月简报。", name="newsletter"),
             [step("newsletter")], expect=None)
    propose(workspace.task("Turn the interviews into a memo and five slides.", name="interviews"),
            [step("memo", role="researcher", brief="Find the main views and disagreements, with quotations."),
             step("slides", brief="Outline five slides from the memo.", after=["memo"])])
    plan = [step("rivals", role="researcher"), step("pricing", role="executor"), step("draft", after=["rivals", "pricing"])]
    question = propose(workspace.task("Draft the launch plan for the spring catalogue.", name="launch"), plan)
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
