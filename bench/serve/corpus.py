"""A large workspace, made of copies of one task and one project that the real program ran."""

import itertools
import json
import random
import shutil
from pathlib import Path
from typing import Any

SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
HAN = "销售报告客户订单库存合同发票会议通知预算计划质量检查项目进度采购付款审批数据分析市场产品服务"
MARK = "PLACEHOLDER"
MESSAGES_EACH = 1000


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
    meta = json.loads((seed / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps({**meta, "id": name, "journal_size": size}))


def add_tasks(workspace: Any, prose: Prose, count: int) -> None:
    seed = workspace.task(MARK, name="seed")
    seed.run("--role", "writer")
    journal = seed.journal.read_text()
    for number in range(1, count + 1):
        request = prose.sentence(12)
        copy(seed.path, f"task-{number:03}", journal.replace(MARK, request), request)
    shutil.rmtree(seed.path)


def line(event: dict[str, Any]) -> str:
    return json.dumps(event, ensure_ascii=False, separators=(",", ":")) + "\n"


def add_projects(workspace: Any, prose: Prose, count: int) -> None:
    """Each has ended, and has MESSAGES_EACH messages."""
    workspace.cadre("send", "--team", "writing", "Write a notice.", expect=None)
    [seed] = (workspace.path / "tasks").iterdir()
    workspace.cadre("send", "--no-wait", "--kind", "status", MARK)
    workspace.cadre("cancel", seed.name)
    events = [json.loads(text) for text in (seed / "logs" / "journal.jsonl").read_text().splitlines()]
    place = next(at for at, event in enumerate(events) if MARK in line(event))
    before, posted, after = events[:place], events[place], events[place + 1:]
    for number in range(count):
        mail = [
            {**posted, "id": f"{number}-{at}", "mail": [{**posted["mail"][0], "content": prose.sentence(30)}]}
            for at in range(MESSAGES_EACH)
        ]
        journal = "".join(line({**event, "seq": seq}) for seq, event in enumerate(before + mail + after, 1))
        copy(seed, f"project-{number + 1:03}", journal, (seed / "inbox" / "request.md").read_text())
        shutil.copy(seed / "team.md", seed.with_name(f"project-{number + 1:03}"))
    shutil.rmtree(seed)
