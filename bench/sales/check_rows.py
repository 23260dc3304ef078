"""Checks the cleaned table: every sound row once, one accepted treatment for each fault, and nothing else."""
import csv
import json
import re
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from generate import Data
from variant import Row, Value, Variant, Wrong

PLACEHOLDERS = {"", "unknown", "(blank)", "未知", "（空）", "(空)", "（空白）", "未填写"}
Key = tuple[Value, ...]


def read_records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            return list(csv.DictReader(file))
        try:
            records = json.load(file, parse_float=Decimal)
        except ValueError as error:
            raise Wrong(f"{path.name} is not JSON: {error}") from error
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise Wrong(f"{path.name} is not a list of records")
    return records


def read_cell(kind: str, cell: Any, fills: set[str]) -> Value:
    """A cell that is not in a clean spelling stays text, and so equals no true date or number."""
    text = "" if cell is None else str(cell)
    if text.casefold() in PLACEHOLDERS and text not in fills:
        return None
    if kind == "number" and re.fullmatch(r"-?\d+(\.\d+)?", text):
        return Decimal(text)
    if kind == "date" and re.fullmatch(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?", text):
        try:
            return date.fromisoformat(text[:10])
        except ValueError:
            return text
    return text


def key_of(row: Row) -> Key:
    return tuple(value.casefold() if isinstance(value, str) else value for value in row.values())


def show(keys: Counter[Key]) -> str:
    return f"{keys.total()}, such as ({', '.join(str(value) for value in next(iter(keys)))})"


def read_rows(variant: Variant, path: Path) -> list[Row]:
    records = read_records(path)
    lost = [name for name in variant.columns if not any(name in record for record in records)]
    if lost:
        raise Wrong(f"{path.name} lacks the columns {', '.join(lost)}")
    fills = {fault.fill for fault in variant.faults if fault.fill}
    rows = [{name: read_cell(column.kind, record.get(name), fills)
             for name, column in variant.columns.items()} for record in records]
    for name in variant.named("category"):
        names = {str(row[name]) for row in rows}
        if len(names) != len({text.strip().casefold() for text in names}):
            raise Wrong(f"{name} still has several spellings of one name")
    return rows


def match(variant: Variant, data: Data, found: Counter[Key], filtered: bool) -> list[Row]:
    def wanted(rows: list[Row]) -> Counter[Key]:
        return Counter(key_of(row) for row in rows if not filtered or variant.selects(row))

    if lost := wanted(data.sound) - found:
        raise Wrong(f"sound rows are lost or changed: {show(lost)}")
    rest, rows = found - wanted(data.sound), list(data.sound)
    for fault, outcome in zip(variant.faults, data.outcomes):
        fitting = [result for result in outcome.values() if wanted(result) <= rest]
        if not fitting:
            raise Wrong(f"the fault '{fault.fault} {fault.column}' wanted {' or '.join(fault.accept)}")
        fullest = sorted(fitting, key=len)[-1]
        rows += fullest
        rest -= wanted(fullest)
    if rest:
        raise Wrong(f"rows that should be gone or mended remain: {show(rest)}")
    return [row for row in rows if not filtered or variant.selects(row)]


def check_rows(variant: Variant, data: Data, path: Path) -> list[Row]:
    """Returns the true rows under the reading that the file took. A filter may already have been applied."""
    found = Counter(key_of(row) for row in read_rows(variant, path))
    excluded = Counter(key_of(row) for row in data.sound if not variant.selects(row))
    return match(variant, data, found, filtered=not excluded & found and bool(excluded))
