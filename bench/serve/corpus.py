"""A large workspace, made mostly of copies of one task and one project that the real program ran."""

import itertools
import json
import random
import shutil
import subprocess
from pathlib import Path
from typing import Any

from served import harness, scripted

SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
HAN = "销售报告客户订单库存合同发票会议通知预算计划质量检查项目进度采购付款审批数据分析市场产品服务"
MARK = "PLACEHOLDER"


class Prose:
    """Made-up English and Chinese words, with the frequencies of Zipf's law."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.words = [
            "".join(self.random.choices(*((HAN,) if rank % 3 == 1 else (SYLLABLES,)), k=2 + rank % 2))
            for rank in range(20000)
        ]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def sentence(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))


def copy(seed: Path, name: str, journal: str, request: str) -> None:
    folder = seed.with_name(name)
    (folder / "logs").mkdir(parents=True)
    (folder / "inbox").mkdir()
    (folder / "inbox" / "request.md").write_text(request)
    size = (folder / "logs" / "journal.jsonl").write_bytes(journal.encode())
    if (seed / "meta.json").exists():
        meta = json.loads((seed / "meta.json").read_text())
        (folder / "meta.json").write_text(json.dumps({**meta, "id": name, "journal_size": size}))


def line(event: dict[str, Any]) -> str:
    return json.dumps(event, ensure_ascii=False, separators=(",", ":")) + "\n"


def add_tasks(workspace: Any, prose: Prose, count: int) -> None:
    """Each is done, and has its summary in the writer's memory and its call in the workspace's journal."""
    seed = workspace.task(MARK, name="seed")
    seed.run("--role", "writer")
    journal = seed.journal.read_text()
    [summary] = workspace.path.glob("memory/writer/work/seed.*/*")
    summed_up = summary.read_text()
    spending = workspace.path / "logs" / "journal.jsonl"
    spent = harness.read_lines(spending)[-1]
    with spending.open("a") as calls:
        for number in range(1, count + 1):
            name, request = f"task-{number:03}", prose.sentence(12)
            copy(seed.path, name, journal.replace(MARK, request), request)
            harness.write(summary.parent.with_stem(name) / summary.name, summed_up.replace(MARK, request))
            calls.write(line({**spent, "seq": spent["seq"] + number, "id": f"{name}:1", "task": name}))
    shutil.rmtree(seed.path)
    shutil.rmtree(summary.parent)


def add_projects(workspace: Any, prose: Prose, count: int, messages: int, *, name: str = "project",
                 ending: str = "cancel") -> None:
    """`ending` is the command that each had last."""
    url, earlier = workspace.settings["model.scripted"]["base_url"], set(workspace.path.glob("tasks/*"))
    workspace.model(lambda _: scripted.fault(410))
    workspace.cadre("send", "--team", "writing", "Write a notice.", expect=None)
    [seed] = set(workspace.path.glob("tasks/*")) - earlier
    workspace.cadre("send", "--task", seed.name, "--no-wait", "--kind", "status", MARK)
    workspace.cadre(ending, seed.name)
    workspace.configure("model.scripted", base_url=url)
    events = harness.read_lines(seed / "logs" / "journal.jsonl")
    place = next(at for at, event in enumerate(events) if MARK in line(event))
    before, posted, after = events[:place], events[place], events[place + 1:]
    for number in range(1, count + 1):
        mail = [
            {**posted, "id": f"{number}-{at}", "mail": [{**posted["mail"][0], "content": prose.sentence(30)}]}
            for at in range(messages)
        ]
        journal = "".join(line({**event, "seq": seq}) for seq, event in enumerate(before + mail + after, 1))
        copy(seed, f"{name}-{number:03}", journal, (seed / "inbox" / "request.md").read_text())
        shutil.copy(seed / "team.md", seed.with_name(f"{name}-{number:03}"))
    shutil.rmtree(seed)


def add_conversation(workspace: Any, prose: Prose, turns: int) -> None:
    chat = workspace.start("chat", stdin=subprocess.PIPE)
    chat.communicate("".join(prose.sentence(12) + "\n" for _ in range(turns)))
    assert len(harness.Task(workspace, "lead-chat-001").events("ended")) == turns


def add_knowledge(workspace: Any, prose: Prose, count: int) -> None:
    for number in range(count):
        harness.write(workspace.path / "knowledge" / f"note-{number}.md", prose.sentence(100))
