"""Scripted members of a project. Each is a function from its Round to the replies of that round, and its
place among them comes from the conversation alone, so a resumed run goes on where it stopped."""

import re
from dataclasses import dataclass

from harness import DONE, Task, write
from scripted import call, fault

MESSAGE = re.compile(r"^#(\d+) (\w+) from ([^:\n]+):(.*)\n((?:> .*\n?)+)", re.M)


@dataclass
class Letter:
    id: int
    kind: str
    sender: str
    files: list
    content: str


class Round:
    def __init__(self, body):
        self.system, self.brief = (message["content"] for message in body["messages"][:2])
        self.member = re.search(r"outbox/drafts/(\w+)/", self.system)[1]
        self.mail = [Letter(int(id), kind, sender, files.split(), re.sub(r"(?m)^> ", "", content).strip())
                     for id, kind, sender, files, content in MESSAGE.findall(self.brief)]
        self.results = [message["content"] for message in body["messages"] if message["role"] == "tool"]

    def of(self, *kinds):
        return [letter for letter in self.mail if letter.kind in kinds]


def together(*replies):
    return {"calls": [item for reply in replies for item in reply["calls"]]}


def send(to, content, **more):
    return call("send", to=to, content=content, **more)


def put(name, content):
    return call("write", path=f"outbox/{name}", content=content)


def finish(result="That is all."):
    return call("finish", result=result)


def declare(summary="All done."):
    return call("declare_done", summary=summary)


def judge(letters, kind="accept", reasons="It is right."):
    return [send(sender, f"{reasons} ({sender})", kind=kind) for sender in {one.sender: 0 for one in letters}]


def leads(*first):
    """A lead that makes these calls when the person writes, accepts all, and declares the end when asked."""
    def play(round):
        if round.of("reminder"):
            return [declare()]
        asked = [letter for letter in round.of("request") if letter.sender == "user"]
        return [*(first if asked else []), *judge(round.of("delivery")), finish()]
    return play


def play(**members):
    """A member is a function, or a list of replies for each of its rounds."""
    def reply(body):
        round = Round(body)
        member = members.get(round.member, [])
        replies = member(round) if callable(member) else member
        place = sum(message["role"] == "assistant" for message in body["messages"])
        return replies[place] if place < len(replies) else fault(410, f"nothing more for {round.member}")
    return reply


def rounds_of(model, member):
    """The last request of each of that member's rounds."""
    rounds = {}
    for round in (Round(body) for body in model.chats if "tools" in body):
        if round.member == member:
            rounds[round.brief] = round
    return list(rounds.values())


def team_text(rules="Be brief.", humans=(), **superiors):
    text = f"# Crew\n\n## Charter\n\nMake good things.\n\n## Rules\n\n{rules}\n\n## Members\n"
    for name, above in (superiors or {"Ann": "", "Bob": "Ann", "Cy": "Ann"}).items():
        text += f"\n### {name}\n\n- Post: {name}'s post\n" + (f"- Superiors: {above}\n" if above else "")
        text += "- Human: yes\n" if name in humans else (
            f"- Tools: read, write, edit, exec\n- Duties: The duties of {name}.\n")
    return text


class Project(Task):
    """The workspace's next task, as a project of team_text(**team)."""

    def __init__(self, workspace, **team):
        super().__init__(workspace, f"task-{len(list((workspace.path / 'tasks').iterdir())) + 1:03}")
        write(workspace.path / "team.md", team_text(**team))

    def send(self, *words, expect=DONE):
        return self.workspace.cadre("send", *words, expect=expect)

    def messages(self, *words):
        return self.workspace.cadre("messages", self.name, "--json", *words).json["messages"]

    def talk(self, *words):
        return [(message["from"], message["to"], message["kind"]) for message in self.messages(*words)]

    def question(self):
        [question] = self.view()["approvals"]
        return question

    def decide(self, verb, *words, expect=DONE):
        return self.workspace.cadre(verb, self.question()["id"], *words, expect=expect)
