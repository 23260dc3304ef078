"""Writes a workspace with a little of everything as tests/fixtures/NAME.tar.xz, for later versions to open.

    /usr/bin/python3 tests/scenarios/kept.py NAME
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from flows import template, waiting
from harness import FAILED, WAITING, Workspace, write
from office import Office, delegate
from projects import Project, finish, leads, play, put, send, team_text
from scripted import call, fault, say
from team import run_plan, step, team, writes

FIXTURES = Path(__file__).parents[1] / "fixtures"
PASSWORD, PHONE = "an old password", "13812345678"
SUM = call("sql", query="SELECT sum(total) FROM sales")
ASK_LEAVE = call("host_exec", command="true")
CREW = play(Ann=leads(send("Bob", "Write yours.")), Bob=[put("a.md", "A"), ASK_LEAVE, finish()])


def add_tasks(workspace):
    workspace.model(team({"Do sum.": [SUM, *writes("sum.md", "The total is 5.")],
                          "Do a.": writes("a.md", "甲"), "Do b.": [put("b.md", "乙"), fault(410)]}))
    finished = workspace.task("Sum the sales.", {"sales.csv": "city,total\nOslo,2\n北京,3\n"}, "finished")
    run_plan(finished, [step("sum", role="executor")])
    run_plan(workspace.task("Write two notes.", name="paused"), [step("a"), step("b", after=["a"])],
             expect=FAILED)


def add_conversation(workspace):
    remember = call("remember", text="Use British spelling.", kind="preference")
    lead = [remember, say("Noted."), delegate(), say("It is under way."), say("Fine.")]
    office = Office(workspace, lead=lead, worker=[put("fruit.md", "fig"), say("Only fig.")])
    office.chat("From now on, use British spelling.")
    office.chat("Which fruit is left?")


def add_project(workspace):
    workspace.model(CREW)
    project = Project(workspace)
    write(workspace.path / "team.md", team_text(Ann="", Bob="Ann").replace("exec", "host_exec"))
    project.send("Make a note.", expect=WAITING)


def add_instance(workspace):
    note = {"path": "outbox/call.md", "content": "Call ${trigger.phone}."}
    template(workspace, {"step": "sign", "ask": "Shall we call?"},
             {"step": "note", "tool": "write", "args": note}, reveal={"write": ["phone"]})
    waiting(workspace, {"phone": PHONE})


def add_account(workspace):
    workspace.cadre("account", "add", "ann", "admin")
    command = workspace.start("account", "password", "ann", stdin=subprocess.PIPE)
    command.stdin.write(PASSWORD + "\n")
    command.finish()
    write(workspace.path / "token.txt", workspace.cadre("account", "token", "ann", "script").stdout)


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def keep(archive):
    """The cache is kept too, as it is in a user's workspace."""
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "workspace") as workspace:
        workspace.environment["HOME"] = "/home/ann"
        for add in (add_tasks, add_conversation, add_project, add_instance, add_account):
            add(workspace)
        workspace.cadre("status")
        files = [path for path in workspace.path.rglob("*") if path.is_file()]
        bound = [path for path in files if folder.encode() in path.read_bytes()]
        assert not bound, bound
        with tarfile.open(archive, "x:xz") as tar:
            tar.add(workspace.path, ".", filter=without_owner)


if __name__ == "__main__":
    [name] = sys.argv[1:]
    keep(FIXTURES / f"{name}.tar.xz")
