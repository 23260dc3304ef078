"""A script that plays a whole team, and plans that do not depend on how the owner drafts one."""

import json

from harness import WAITING, write
from scripted import call, fault, say


def step(name, *, role="writer", **more):
    """A step of a plan. Unless told otherwise, its brief is "Do NAME." and it writes outbox/NAME.md."""
    return {"id": name, "role": role, "brief": f"Do {name}.", "outputs": [f"outbox/{name}.md"], **more}


def writes(name, content):
    """The replies of a worker that writes one file and finishes."""
    return [call("write", path=f"outbox/{name}", content=content), call("finish", result="It is ready.")]


def held(reply, hold):
    return {**reply, "hold": hold}


def finding(problem, *, blocking, criterion=1):
    return {"criterion": criterion, "problem": problem, "blocking": blocking}


def brief_of(body):
    return body["messages"][1]["content"]


def last_said(body):
    return body["messages"][-1]["content"]


def tools_of(body):
    return [tool["function"]["name"] for tool in body.get("tools", [])]


def duty_of(body):
    """Which question a request puts to the model: "review", "replan", "plan" or "work"."""
    shape = json.dumps(body.get("response_format", {}))
    if "verdict" in tools_of(body) or '"findings"' in shape:
        return "review"
    if '"hand_to"' in shape:
        return "replan"
    return "plan" if "response_format" in body else "work"


def asked(model, duty, cue=""):
    """The requests for that duty whose brief holds `cue`."""
    return [body for body in model.chats if duty_of(body) == duty and cue in brief_of(body)]


def team(work=None, *, verdicts=(), replans=()):
    """`work` maps cues to replies. A worker follows the last cue that its brief holds, and its place among
    the replies comes from the conversation alone, so a resumed run goes on where it stopped.

    The reviewer gives `verdicts`, each a list of findings, and then accepts. The owner never drafts a usable
    plan, so the whole request becomes one executor's step.
    """
    verdicts, replans = list(verdicts), list(replans)

    def reply(body):
        duty = duty_of(body)
        if duty == "plan":
            return say("I have no plan.")
        if duty == "replan":
            return say(replans.pop(0))
        if duty == "review":
            findings = verdicts.pop(0) if verdicts else []
            return call("verdict", findings=findings) if "tools" in body else say({"findings": findings})
        cued = [replies for cue, replies in (work or {}).items() if cue in brief_of(body)]
        place = sum(message["role"] == "assistant" for message in body["messages"])
        return cued[-1][place] if cued and place < len(cued[-1]) else fault(410, "nothing is scripted here")

    return reply


def propose(task, steps):
    """Leaves the task waiting on these steps as its plan, and returns the id to approve."""
    [question] = task.run("--plan", "--json", expect=WAITING).json["tasks"][-1]["approvals"]
    write(task.path / "logs" / "plan.yaml", json.dumps(steps, ensure_ascii=False))
    return question["id"]


def run_plan(task, steps, *words, **options):
    return task.workspace.cadre("approve", propose(task, steps), *words, **options)
