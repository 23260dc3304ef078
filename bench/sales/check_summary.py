"""Checks a summary: its length, language and chart suggestion, and each figure, extreme, change and trend.

Claims are read clause by clause. A figure must be true of the period or category that its clause names, or
of the whole table if it names none. A claim may be about a measure asked for, or one that its sentence names.
"""
import re
import statistics
from dataclasses import dataclass
from decimal import Decimal

from facts import NUMBER, agrees, find_labels, measure, measures, series
from generate import Data
from variant import Row, Table, Variant, Wrong

SENTENCE_END = r"(?<=[.!?])\s+|[。！？\n]"
CLAUSE_END = r"[;；]|(?:, |，| and | while )(?![^(（]*[)）])"
LENGTHS = {"characters": r"(?s).", "字": r"\S", "words": r"\S+"}
CHART = r"(?i)\b(line|bar|column|pie|area|scatter) (chart|graph|plot)|heat ?map|(折线|柱状|柱形|条形|饼|面积|热力|散点)图"
HIGHEST = r"(?i)highest|peak|\bbest|\btop\b|largest|strongest|\bled\b|\bleads|最高|最多|最大|峰值|居首|领先"
LOWEST = r"(?i)lowest|weakest|smallest|worst|最低|最少|最小|低谷|垫底"
UP = r"(?i)\bup\b|upward|\bris(e|es|ing)\b|\brose\b|\bgr[eo]w|increas|above|higher|上升|增长|增加|上涨|走高"
DOWN = r"(?i)\bdown(ward\w*|turn)?\b|\bf[ae]ll|declin|decreas|\bdropp|below|lower|下降|减少|下滑|下跌|走低|回落"
FLAT = r"(?i)no (\w+ ){0,4}trend|\bflat\b|\bstable|(没有|无|未见).{0,8}趋势|平稳"
CLEANING = r"(?i)clean|remov|duplicat|exclud|left out|清洗|剔除|删除|重复|去除|排除"
COUNTS = r"(?i)\b(records|rows)\b|记录|[条笔行]"
ABOUT_COUNTS = "In records|记录数"  # opens a sentence that is all about them
SCALES = {"万": 10 ** 4, "亿": 10 ** 8, "k": 10 ** 3, "K": 10 ** 3, "M": 10 ** 6, " million": 10 ** 6}
# A slope's t statistic: a trend may be claimed from the first, and denied up to the second.
TREND_POSSIBLE, TREND_CERTAIN = 1.5, 4.0


@dataclass
class Clause:
    text: str
    bare: str  # without its labels
    labels: list[tuple[int, str, str]]
    measures: list[Table]


def values_by(rows: list[Row], grouping: str, table: Table) -> dict[str, Decimal]:
    return dict(sorted((key[0], value) for key, value in series(rows, [grouping], table).items() if key[0]))


def spaced(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).casefold()


def clauses_of(variant: Variant, sentence: str) -> list[Clause]:
    """A clause that names no group, such as "at 1,200", continues the one before it."""
    named = [table for table in measures(variant)
             if table.of and all(spaced(name) in spaced(sentence) for name in table.of)]
    clauses: list[Clause] = []
    names = [re.escape(value) for name in variant.named("category") for value in variant.columns[name].values]
    # A name such as "Cold and flu" ends no clause.
    marked = re.sub("|".join([*names, f"(?P<end>{CLAUSE_END})"]),
                    lambda match: "\0" if match["end"] else match[0], sentence)
    for text in marked.split("\0"):
        labels, bare = find_labels(variant, text)
        counts = re.search(COUNTS, text) or re.match(ABOUT_COUNTS, sentence)
        counted = [Table([], "count")] if counts else []
        inherited = clauses[-1].labels if clauses else []
        clauses.append(Clause(text, bare, labels or inherited, [*variant.tables, *named, *counted]))
    return clauses


def changes(clause: Clause, rows: list[Row]) -> list[tuple[Decimal, Decimal]]:
    """Each (earlier, later) pair that the clause may compare: its two periods, or one and the one before."""
    periods = [(grouping, label) for _, grouping, label in clause.labels if ":" in grouping]
    pairs = []
    for table in clause.measures if periods else []:
        values = values_by(rows, periods[0][0], table)
        named = sorted({label for _, label in periods if label in values})
        before = [label for label in values if named and label < named[0]][-1:]
        compared = named if len(named) > 1 else before + named
        if len(compared) > 1:
            pairs.append((values[compared[0]], values[compared[-1]]))
    return pairs


def true_figures(variant: Variant, clause: Clause, rows: list[Row], percent: bool) -> list[Decimal]:
    compares = re.search(UP, clause.bare) or re.search(DOWN, clause.bare)
    pairs = changes(clause, rows) if compares else []
    figures = [abs(new - old) * (100 / old if percent else 1) for old, new in pairs if old]
    groups = {grouping: label for _, grouping, label in clause.labels}
    spans = len(groups) < len(clause.labels)
    for table in clause.measures:
        total = measure(rows, table)
        own = [values_by(rows, grouping, table).get(label) for _, grouping, label in clause.labels]
        own.append(series(rows, list(groups), table).get(tuple(groups.values())) if groups else None)
        if percent:
            figures += [100 * value / total for value in own if value is not None and total and not pairs]
            continue
        figures += [value for value in own if value is not None]
        if not clause.labels or spans:
            sizes = [len(values_by(rows, by, table)) for asked in variant.tables for by in asked.by]
            figures += [total, *map(Decimal, sizes), *(total / size for size in sizes)]
    return figures


def check_figures(variant: Variant, clause: Clause, rows: list[Row], cleaning: list[Decimal]) -> None:
    for text, unit in re.findall(rf"({NUMBER})(%|{'|'.join(SCALES)})?", clause.bare):
        true = true_figures(variant, clause, rows, unit == "%")
        true += cleaning if re.search(CLEANING, clause.text) else []
        if not any(agrees(text, value / SCALES.get(unit, 1)) for value in true):
            raise Wrong(f"the summary's {text}{unit} is not true: {clause.text}")


def check_extremes(clause: Clause, rows: list[Row]) -> None:
    columns = "|".join(re.escape(table.of[0]) for table in clause.measures if table.stat in ("min", "max"))
    for pattern, pick in ((HIGHEST, max), (LOWEST, min)):
        # In "the lowest price was highest in May", the first of the two only names the measure.
        hits = [hit for hit in re.finditer(pattern, clause.bare)
                if not (columns and re.match(f" ?({columns})", clause.bare[hit.end():]))]
        if not hits or not clause.labels:
            continue
        start = hits[0].start()
        _, grouping, label = min((abs(place - start), by, name) for place, by, name in clause.labels)
        groups = {by: name for _, by, name in clause.labels} | {grouping: label}
        tables = [{key: value for key, value in series(rows, list(groups), table).items() if None not in key}
                  for table in clause.measures]
        if not any(values.get(tuple(groups.values())) == pick(values.values()) for values in tables):
            raise Wrong(f"the summary names the wrong extreme: {clause.text}")


def slope_t(values: list[Decimal]) -> float:
    if len(values) < 3 or len(set(values)) < 2:
        return 0
    r = statistics.correlation(range(len(values)), [float(value) for value in values])
    return float(r * ((len(values) - 2) / max(1 - r * r, 1e-12)) ** 0.5)


def check_direction(variant: Variant, clause: Clause, rows: list[Row]) -> None:
    flat, up, down = (bool(re.search(pattern, clause.bare)) for pattern in (FLAT, UP, DOWN))
    if not (flat or up or down) or re.search(CLEANING, clause.text):
        return
    periods = [by for table in variant.tables for by in table.by if ":" in by]
    slopes = [slope_t(list(values_by(rows, by, table).values()))
              for by in periods for table in clause.measures]
    sign = 1 if up else -1
    if flat:
        true = any(abs(t) < TREND_CERTAIN for t in slopes)
    elif (pairs := changes(clause, rows)) and not re.search("(?i)trend|趋势", clause.text):
        true = any(sign * (new - old) > 0 for old, new in pairs)
    else:
        true = any(sign * t > TREND_POSSIBLE for t in slopes)
    if not true:
        raise Wrong(f"the summary's trend or change is not true: {clause.text}")


def check_summary(variant: Variant, data: Data, rows: list[Row], text: str) -> None:
    text = re.sub(r"(?m)^#.*\n", "", text).strip()
    sentences = [sentence for sentence in re.split(SENTENCE_END, text) if sentence.strip()]
    limit, unit = variant.summary.limit, variant.summary.unit
    length = len(sentences if unit == "sentences" else re.findall(LENGTHS[unit], text))
    if length > limit:
        raise Wrong(f"the summary has {length} {unit}, over the limit of {limit}")
    if not re.search(CHART, text):
        raise Wrong("the summary suggests no chart")
    if ("。" in text) != (len(re.findall(r"[\u4e00-\u9fff]", variant.request)) > len(variant.request) / 4):
        raise Wrong("the summary is not in the request's language")
    selected = [row for row in rows if variant.selects(row)]
    read = len(data.written)
    cleaning = [read, len(rows), read - len(rows), len(rows) - len(selected), read - len(selected),
                *(fault.count for fault in variant.faults)]
    clauses = [clause for sentence in sentences for clause in clauses_of(variant, sentence)]
    if not any(re.search(NUMBER, clause.bare) for clause in clauses):
        raise Wrong("the summary gives no figure")
    for clause in clauses:
        check_figures(variant, clause, selected, [Decimal(count) for count in cleaning])
        if not re.search(CHART, clause.text):
            check_extremes(clause, selected)
            check_direction(variant, clause, selected)
