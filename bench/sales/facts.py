"""The true figures of a table, in Decimal, and how labels and numbers are recognised in a deliverable."""
import calendar
import itertools
import re
from collections import defaultdict
from datetime import date
from decimal import Decimal
from functools import reduce
from operator import mul

from variant import Row, Table, Variant

Label = str | None  # None is the group of rows with a blank
Series = dict[tuple[Label, ...], Decimal]

NUMBER = r"(?<![\d.])-?\d+(?:,\d{3})*(?:\.\d+)?"
MONTHS = [name[:3] for name in calendar.month_name]
MONTH_NAME = "|".join([*calendar.month_name[1:], *MONTHS[1:]])
PERIODS = {  # longer spellings first
    "day": [r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)"],
    "week": [r"(?P<y>\d{4})-?W(?P<w>\d\d?)", r"(?P<y>\d{4}) ?年第 ?(?P<w>\d\d?) ?周"],
    "quarter": [r"(?P<y>\d{4})[- 年]*(?:Q|第 ?)(?P<q>[1-4一二三四])(?: ?季度)?", r"Q(?P<q>[1-4]) (?P<y>\d{4})"],
    "month": [r"(?P<y>\d{4})-(?P<m>\d\d)", r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月",
              rf"(?P<m>{MONTH_NAME}) (?P<y>\d{{4}})"],
    "year": [r"(?<![\d,.])(?P<y>20\d\d)(?![\d]|[,.]\d)"],
}


def period_label(period: str, day: date) -> str:
    week = day.isocalendar()
    return {"day": day.isoformat(), "week": f"{week.year}-W{week.week:02}", "month": f"{day:%Y-%m}",
            "quarter": f"{day.year}-Q{(day.month + 2) // 3}", "year": str(day.year)}[period]


def spelled_label(parts: dict[str, str]) -> str:
    """The label of a period that one of PERIODS matched."""
    if "q" in parts:
        return f"{parts['y']}-Q{'1234一二三四'.index(parts['q']) % 4 + 1}"
    if "w" in parts:
        return f"{parts['y']}-W{int(parts['w']):02}"
    rest = [parts[key] for key in "md" if key in parts]
    return "-".join([parts["y"], *(f"{int(p) if p.isdigit() else MONTHS.index(p[:3]):02}" for p in rest)])


def yearless(variant: Variant, column: str) -> list[tuple[str, str, str]]:
    """Where the data spans a year at most, a month needs no year: (pattern, grouping, label) for each."""
    return [(rf"\b(?:{calendar.month_name[month]}|{MONTHS[month]})\b|(?<!\d){month} ?月", f"{column}:month",
             f"{year}-{month:02}") for year, month in variant.span() if variant.months <= 12]


def find_labels(variant: Variant, text: str) -> tuple[list[tuple[int, str, str]], str]:
    """Returns each period and category named, as (place, grouping, label), and the text without them."""
    dated = next((by for table in variant.tables for by in table.by if ":" in by), variant.named("date")[0])
    column = dated.partition(":")[0]
    weekly = next((by for table in variant.tables for by in table.by if by.endswith(":week")), None)
    patterns = [(pattern, f"{column}:{period}", "")
                for period, spellings in PERIODS.items() for pattern in spellings]
    patterns += yearless(variant, column)
    patterns += [(rf"(?i)(?<![a-z]){re.escape(value)}(?![a-z])", name, value)
                 for name in variant.named("category")
                 for value in sorted(set(variant.columns[name].values), key=len, reverse=True)]
    patterns += [(re.escape(fault.fill), fault.column, fault.fill) for fault in variant.faults if fault.fill]
    found = []
    for pattern, grouping, value in patterns:
        for hit in re.finditer(pattern, text):
            label = value or spelled_label(hit.groupdict())
            if weekly and grouping.endswith(":day"):  # a week may go by its Monday
                found.append((hit.start(), weekly, period_label("week", date.fromisoformat(label))))
            else:
                found.append((hit.start(), grouping, label))
            text = text[:hit.start()] + "_" * len(hit[0]) + text[hit.end():]
    return sorted(found), text


def label_of(row: Row, grouping: str) -> Label:
    name, _, period = grouping.partition(":")
    value = row[name]
    if period:
        return period_label(period, value) if isinstance(value, date) else None
    return None if value is None else str(value)


def measure(rows: list[Row], table: Table) -> Decimal:
    factors = [[cell for name in table.of if isinstance(cell := row[name], Decimal)] for row in rows]
    values = [reduce(mul, cells, Decimal(1)) for cells in factors if len(cells) == len(table.of)]
    total = sum(values, Decimal(0))
    return {"sum": total, "count": Decimal(len(values)), "mean": total / max(len(values), 1),
            "min": min(values, default=total), "max": max(values, default=total)}[table.stat]


def series(rows: list[Row], by: list[str], table: Table) -> Series:
    """A group none of whose rows has the figure is left out."""
    groups = defaultdict(list)
    for row in rows:
        if all(isinstance(row[name], Decimal) for name in table.of):
            groups[tuple(label_of(row, grouping) for grouping in by)].append(row)
    return {labels: measure(members, table) for labels, members in groups.items()}


def measures(variant: Variant) -> list[Table]:
    """What was asked for, then all else that a deliverable may truthfully add."""
    numbers = variant.named("number")
    operands = [[name] for name in numbers] + [list(pair) for pair in itertools.combinations(numbers, 2)]
    return [*variant.tables, Table([], "count"),
            *(Table([], stat, of) for stat in ("sum", "mean", "min", "max") for of in operands)]


def agrees(text: str, value: Decimal) -> bool:
    """Whether a written number is the value, rounded to the places shown."""
    shown = Decimal(text.replace(",", ""))
    return abs(shown - value) <= Decimal("0.5").scaleb(-len(text.partition(".")[2]))
