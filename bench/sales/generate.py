"""Makes a variant's messy table from true rows, seeded by its name, and records what cleaning may give.

No row has two faults, so each fault's treatment can be judged apart from the others.
"""
import calendar
import csv
import json
import random
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

from variant import Column, Fault, Row, Value, Variant

Written = dict[str, str | int | float | None]


@dataclass
class Data:
    written: list[Written]
    sound: list[Row]
    outcomes: list[dict[str, list[Row]]]  # for each fault, the rows that each accepted treatment leaves


def draw_number(column: Column, chance: random.Random) -> Decimal:
    scale = 10 ** column.places
    return Decimal(chance.randint(column.min * scale, column.max * scale)).scaleb(-column.places)


def draw_days(variant: Variant, chance: random.Random) -> list[date]:
    weights = [1 + variant.growth * i / max(variant.months - 1, 1) for i in range(variant.months)]
    return sorted(date(year, month, chance.randint(1, calendar.monthrange(year, month)[1]))
                  for year, month in chance.choices(variant.span(), weights, k=variant.rows))


def draw(column: Column, index: int, day: date, chance: random.Random) -> Value:
    if column.kind == "id":
        return f"{column.prefix}{1001 + index}"
    if column.kind == "number":
        return draw_number(column, chance)
    return day if column.kind == "date" else chance.choice(column.values)


def spell(column: Column, value: Value, chance: random.Random) -> str | int | float | None:
    if isinstance(value, date):
        # The time follows from the day, so that a respelled duplicate is still the same moment.
        moment = datetime.combine(value, time(8 + value.day % 14, value.day + value.month))
        return moment.strftime(chance.choice(column.spellings))
    if not isinstance(value, Decimal):
        return value
    spelling = chance.choice(column.spellings)
    if spelling == "number":
        return float(value) if column.places else int(value)
    return ("-" if value < 0 else "") + spelling.format(abs(value))


def spell_row(variant: Variant, row: Row, chance: random.Random) -> Written:
    return {name: spell(column, row[name], chance) for name, column in variant.columns.items()}


def spoil(variant: Variant, fault: Fault, row: Row, written: Written,
          chance: random.Random) -> tuple[Written | None, dict[str, list[Row]]]:
    """Puts a fault into `written` or makes a second row. Returns that row, and each treatment's result."""
    if fault.fault == "duplicate":
        copy = spell_row(variant, row, chance) if fault.respelled else dict(written)
        return copy, {"drop": [row], "keep": [row, row]}
    name, true = fault.column, row[fault.column]
    column = variant.columns[name]
    if fault.fault == "same_key":
        second = row | {name: draw_number(column, chance)}
        copy = written | {name: spell(column, second[name], chance)}
        return copy, {"first": [row], "last": [second], "keep": [row, second], "drop": []}
    bad: Value
    if fault.fault == "negative" and isinstance(true, Decimal):
        bad = -true
    elif fault.fault == "respell" and isinstance(true, str):
        forms = {true.upper(), true.lower(), f" {true}", f"{true} "} - {true}
        bad = chance.choice(sorted(forms))
    elif fault.fault in ("blank", "value"):
        bad = chance.choice(fault.values)
    else:
        raise ValueError(f"{variant.name}: there is no fault {fault.fault} for the column {name}")
    written[name] = spell(column, bad, chance)
    cells: dict[str, Value] = {"keep": bad or None, "blank": None, "zero": Decimal(0), "fix": true,
                               "fill": fault.fill}
    return None, {"drop": [], **{treatment: [row | {name: cell}] for treatment, cell in cells.items()}}


def generate(variant: Variant) -> Data:
    chance = random.Random(variant.name)
    rows = [{name: draw(column, index, day, chance) for name, column in variant.columns.items()}
            for index, day in enumerate(draw_days(variant, chance))]
    placed = [(float(index), spell_row(variant, row, chance)) for index, row in enumerate(rows)]
    unspoiled = chance.sample(range(len(rows)), len(rows))
    outcomes = []
    for fault in variant.faults:
        outcome: dict[str, list[Row]] = {treatment: [] for treatment in fault.accept}
        for index in [unspoiled.pop() for _ in range(fault.count)]:
            second, results = spoil(variant, fault, rows[index], placed[index][1], chance)
            if second:
                placed.append((index + chance.randint(0, 30) + 0.5, second))
            for treatment in fault.accept:
                outcome[treatment] += results[treatment]
        outcomes.append(outcome)
    placed.sort(key=lambda entry: entry[0])
    return Data([written for _, written in placed], [rows[index] for index in sorted(unspoiled)], outcomes)


def write_inbox(variant: Variant, data: Data, inbox: Path) -> None:
    inbox.mkdir(parents=True)
    (inbox / "request.md").write_text(variant.request + "\n", encoding="utf-8")
    with (inbox / variant.file).open("w", encoding="utf-8", newline="") as file:
        if variant.file.endswith(".csv"):
            writer = csv.DictWriter(file, list(variant.columns))
            writer.writeheader()
            writer.writerows(data.written)
        else:
            lines = ",\n".join("  " + json.dumps(row, ensure_ascii=False) for row in data.written)
            file.write(f"[\n{lines}\n]\n")
