"""What the runner needs of a system under test."""
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from task import Task
from watch import Watched


@dataclass
class Attempt:
    watched: Watched
    message: str | None  # None unless the system ended normally and said that it was done
    counts: dict[str, float]


# Does a task, and leaves its logs in the folder and what it made in the folder's outputs/.
Solver = Callable[[Task, Path], Attempt]


class System(Protocol):
    version: str

    def takes(self, task: Task) -> bool:
        ...

    def session(self, folder: Path) -> AbstractContextManager[Solver]:
        ...
