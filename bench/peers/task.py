"""A task, what a system hands back for it, and the fault that a checker raises."""
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TEXT_SUFFIXES = (".md", ".txt", ".csv", ".json", ".html")


class Wrong(Exception):
    """The result is incorrect; the message says how."""


@dataclass
class Delivery:
    message: str
    folder: Path  # only the files that the system made or changed

    def file(self, name: str) -> str | None:
        return next((read(path) for path in self.folder.rglob(name) if path.is_file()), None)

    def documents(self) -> list[str]:
        return [read(path) for path in sorted(self.folder.rglob("*"))
                if path.is_file() and path.suffix in TEXT_SUFFIXES]


@dataclass
class Task:
    name: str
    kind: str
    request: str
    files: dict[str, bytes]
    check: Callable[[Delivery], None]

    @property
    def table(self) -> str | None:
        """The file's name, if the material is one table."""
        names = list(self.files)
        return names[0] if len(names) == 1 and names[0].endswith((".csv", ".json")) else None

    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.request, sorted(self.files.items()))).encode()).hexdigest()[:12]

    def write_files(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
