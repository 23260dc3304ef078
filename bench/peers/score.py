"""One system's results over some tasks, and the figures that are reported of them."""
import math
from collections.abc import Iterable
from dataclasses import dataclass

from results import Result


@dataclass
class Score:
    name: str
    results: dict[str, Result]  # by task

    def on(self, tasks: Iterable[str]) -> "Score":
        return Score(self.name, {task: self.results[task] for task in tasks if task in self.results})

    def having(self, verdict: str) -> set[str]:
        return {task for task, result in self.results.items() if result.verdict == verdict}

    def total(self, count: str) -> float:
        return sum(result.counts[count] for result in self.results.values())

    @property
    def right(self) -> int:
        return len(self.having("right"))

    @property
    def failures(self) -> int:
        return len(self.results) - self.right

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.results.values())

    @property
    def per_right(self) -> float:
        """The time on all tasks, over those that are right."""
        return self.seconds / self.right if self.right else math.inf

    def tally(self) -> str:
        return f"{self.right} of {len(self.results)}" if self.results else "–"


def duration(seconds: float) -> str:
    return f"{seconds:,.1f} s" if math.isfinite(seconds) else "none right"
