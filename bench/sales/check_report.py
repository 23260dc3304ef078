"""Checks a report: each table asked for is there in full, and each column of figures in it is true.

A table may be Markdown or CSV, and long or pivoted. Its figures are judged by value, not by heading.
"""
import csv
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from facts import NUMBER, Label, agrees, find_labels, measure, measures, series
from variant import Row, Table, Variant, Wrong

Grid = list[list[str]]
TOTAL = r"(?i)(grand )?total|all|overall|合计|总计|全部"


@dataclass
class Figures:
    """One column of a long table, or the body of a pivoted one."""
    heading: str
    by: list[str]
    cells: dict[tuple[Label, ...], str]
    total: str | None = None


def read_grids(path: Path) -> list[Grid]:
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".csv":
        return [list(csv.reader(text.splitlines()))]
    return [[[cell.strip(" *") for cell in line.strip()[1:-1].split("|")]
             for line in block.splitlines() if not re.fullmatch(r"[-|: ]+", line)]
            for block in re.findall(r"(?m)(?:^\|.*\n?)+", text)]


def number_in(cell: str) -> str | None:
    hit = re.fullmatch(rf"[+$€£¥￥]?({NUMBER})[%元]?", cell)
    return hit[1] if hit else None


def label_in(variant: Variant, cell: str) -> tuple[str, Label]:
    labels, rest = find_labels(variant, cell)
    return labels[0][1:] if len(labels) == 1 and not rest.strip("_ 年") else ("", None)


def figures_of(variant: Variant, grid: Grid) -> list[Figures]:
    head, lines = grid[0], [line + [""] * (len(grid[0]) - len(line)) for line in grid[1:]]
    body = [line for line in lines if not any(re.fullmatch(TOTAL, cell) for cell in line)]
    totals = [line for line in lines if re.fullmatch(TOTAL, line[0])]
    keys = {}
    for i in range(len(head)):
        groupings = [grouping for line in body if (grouping := label_in(variant, line[i])[0])]
        if len(groupings) > len(body) / 2:
            keys[i] = groupings[0]
    labels = [tuple(label_in(variant, line[i])[1] for i in keys) for line in body]
    if keys and len(set(labels)) < len(labels):
        raise Wrong(f"the report's table by {', '.join(keys.values())} repeats a group")
    found, pivot = [], Figures("the pivoted table", [], {})
    for i, heading in enumerate(head):
        cells = {key: number for key, line in zip(labels, body) if (number := number_in(line[i]))}
        grouping, label = label_in(variant, heading)
        if keys and grouping:
            pivot.by = [*keys.values(), grouping]
            pivot.cells |= {(*key, label): number for key, number in cells.items()}
        elif keys and cells and i not in keys:
            total = number_in(totals[-1][i]) if totals else None
            found.append(Figures(heading, list(keys.values()), cells, total))
    return found + [pivot] * bool(pivot.cells)


def difference(figures: Figures, rows: list[Row], table: Table) -> list[str]:
    """How the figures differ from a measure. Rows with a blank group may be shown or left out."""
    true = series(rows, figures.by, table)
    faults = [f"{key} is missing" for key in true if None not in key and key not in figures.cells]
    faults += [f"{key} is {text}, not {true.get(key, 0):.2f}" for key, text in figures.cells.items()
               if not agrees(text, true.get(key, Decimal(0)))]
    shown = [row for row in rows if set(series([row], figures.by, table)) <= set(figures.cells)]
    if figures.total and not any(agrees(figures.total, measure(part, table)) for part in (rows, shown)):
        faults.append(f"the total is {figures.total}, not {measure(rows, table):.2f}")
    return faults


def is_derived(figures: Figures, rows: list[Row], table: Table) -> bool:
    """Whether the figures are a measure's shares, or its changes from row to row."""
    true, total = series(rows, figures.by, table), measure(rows, table)
    ordered = sorted((key for key in true if None not in key), key=str)
    steps = [(key, true[key] - true[last], true[last]) for last, key in zip(ordered, ordered[1:])]
    readings = [{key: 100 * value / total for key, value in true.items() if total},
                {key: step for key, step, _ in steps},
                {key: 100 * step / base for key, step, base in steps if base}]
    return any(all(key in reading and agrees(text, reading[key]) for key, text in figures.cells.items())
               for reading in readings)


def check_report(variant: Variant, rows: list[Row], paths: list[Path]) -> None:
    found = [figures for path in paths for grid in read_grids(path) for figures in figures_of(variant, grid)]
    selected = [row for row in rows if variant.selects(row)]
    for table in variant.tables:
        name = f"{table.stat}({' × '.join(table.of)}) by {', '.join(table.by)}"
        differences = [difference(f, selected, table) for f in found if sorted(f.by) == sorted(table.by)]
        if not differences:
            raise Wrong(f"the report has no table of {name}")
        if nearest := min(differences, key=len):
            raise Wrong(f"the report's {name}: {nearest[0]}")
    for figures in found:
        if not any(not difference(figures, part, table) or is_derived(figures, part, table)
                   for table in measures(variant) for part in (selected, rows)):
            raise Wrong(f"the report's column '{figures.heading}' by {', '.join(figures.by)} is not true")
