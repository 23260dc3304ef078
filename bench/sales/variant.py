"""A variant as its set's file states it (see README.md), and the types that the other files share."""
import json
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

Value = date | Decimal | str | None
Row = dict[str, Value]


class Wrong(Exception):
    """A deliverable is incorrect; the message says how."""


@dataclass
class Column:
    kind: str
    prefix: str = ""
    values: list[str] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    min: int = 0
    max: int = 0
    places: int = 0


@dataclass
class Fault:
    fault: str
    count: int
    accept: list[str]
    column: str = ""
    values: list[str | None] = field(default_factory=lambda: ["", None])
    fill: str = ""
    respelled: bool = False


@dataclass
class Table:
    by: list[str]
    stat: str
    of: list[str] = field(default_factory=list)


@dataclass
class Limit:
    limit: int
    unit: str


@dataclass
class Variant:
    name: str
    file: str
    request: str
    rows: int
    start: str
    months: int
    columns: dict[str, Column]
    faults: list[Fault]
    tables: list[Table]
    summary: Limit
    growth: float = 0
    where: dict[str, Any] = field(default_factory=dict)

    def named(self, kind: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind == kind]

    def span(self) -> list[tuple[int, int]]:
        """Each (year, month) that the dates are drawn from."""
        year, month = map(int, self.start.split("-"))
        return [(year + i // 12, i % 12 + 1) for i in range(month - 1, month - 1 + self.months)]

    def selects(self, row: Row) -> bool:
        """Whether the request's filter, if it has one, lets the row into the report."""
        if not self.where:
            return True
        value = row[self.where["column"]]
        return bool(value in self.where["is"] if "is" in self.where else value not in self.where["not"])


def load_set(name: str) -> list[Variant]:
    """Reads sets/NAME.json, or a file's path. An unknown or missing key is a TypeError."""
    path = Path(name) if name.endswith(".json") else Path(__file__).parent / "sets" / f"{name}.json"
    return [Variant(**entry | {
        "columns": {name: Column(**column) for name, column in entry["columns"].items()},
        "faults": [Fault(**fault) for fault in entry["faults"]],
        "tables": [Table(**table) for table in entry["tables"]],
        "summary": Limit(**entry["summary"]),
    }) for entry in json.loads(path.read_text(encoding="utf-8"))]
