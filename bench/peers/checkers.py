"""The checkers of the written tasks: lenient on form, strict on content, and the same for every system."""
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sandbox import PYTHON, confine
from task import Delivery, Wrong

HAN = r"[\u4e00-\u9fff]"
CITATION = r"(?i)[\w./-]+\.(?:txt|md|csv)(?:\s*[:,，]?\s*(?:lines? |第 ?)?\d+(?:[-–]\d+)?(?: ?行)?)?"
QUOTATION = r'"([^"\n]{12,})"|“([^”\n]{8,})”|「([^」\n]{8,})」|^> *([^"“「\n]{12,}?)(?: *[—(（].*)?$'
LONGEST_ANSWER = 700  # characters; past this, a reply is a copy of the material and not an answer
LENGTH_TOLERANCE = 1.2
MOST_COPIED = 0.8


@dataclass
class Rules:
    """One entry of a set's file; README.md describes the keys."""
    request: str
    files: dict[str, str] = field(default_factory=dict)
    output: str = ""
    wanted: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)
    may_miss: int = 0
    limit: int = 0
    quotations: int = 0
    hidden_tests: str = ""


def without_separators(text: str) -> str:
    return re.sub(r"(?<=\d)[,，](?=\d{3}(?!\d))", "", text)


def check_patterns(rules: Rules, text: str) -> None:
    def found(pattern: str) -> bool:
        return any(re.search(pattern, form, re.I | re.M) for form in (text, without_separators(text)))

    missing = [pattern for pattern in rules.wanted if not found(pattern)]
    if len(missing) > rules.may_miss:
        raise Wrong(f"it lacks {', '.join(missing)}")
    if extra := [pattern for pattern in rules.unwanted if found(pattern)]:
        raise Wrong(f"it wrongly has {', '.join(extra)}")


def any_passes(texts: list[str], check: Callable[[str], None]) -> None:
    """Raises the first text's fault if all have one."""
    faults = []
    for text in texts:
        try:
            return check(text)
        except Wrong as fault:
            faults.append(fault)
    raise faults[0]


def check_answer(rules: Rules, delivery: Delivery) -> None:
    texts = [re.sub(CITATION, "", text) for text in (delivery.message, *delivery.documents())]
    check_patterns(rules, "\n".join(texts))
    if max(map(len, texts)) > LONGEST_ANSWER:
        raise Wrong("it is too long to be an answer")
    if all(squeeze(content) in squeeze("".join(texts)) for content in rules.files.values()):
        raise Wrong("it only copies the files")


def check_errand(rules: Rules, delivery: Delivery) -> None:
    text = delivery.file(rules.output)
    if text is None:
        raise Wrong(f"there is no {rules.output}")
    check_patterns(rules, text)


def run_tests(rules: Rules, code: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files = rules.files | {rules.output: code, "test_hidden.py": rules.hidden_tests}
        for name, content in files.items():
            Path(scratch, name).write_text(content, encoding="utf-8")
        command = confine([PYTHON, "-m", "pytest", "-q", "--tb=no"], Path(scratch), Path(scratch), [])
        try:
            run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
        except subprocess.TimeoutExpired as error:
            raise Wrong("the tests do not end") from error
    if run.returncode:
        raise Wrong(f"the tests fail: {(run.stdout + run.stderr).decode(errors='replace')[-200:]}")


def check_function(rules: Rules, delivery: Delivery) -> None:
    """The given tests, as they were given, and hidden ones that a table of the given cases would fail."""
    saved = delivery.file(rules.output)
    blocks = re.findall(r"```\w*\n(.*?)```", delivery.message, re.S) or [delivery.message]
    any_passes([saved] if saved else blocks, lambda code: run_tests(rules, code))


def squeeze(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def figures(text: str) -> set[float]:
    """Without small whole numbers, which may be counts or headings."""
    found = re.findall(r"(\d+(?:\.\d+)?)\s*(%?)", without_separators(text))
    return {float(number) for number, percent in found if percent or float(number) >= 100}


def check_grounding(rules: Rules, text: str) -> None:
    source = "\n".join(rules.files.values())
    known = re.findall(r"\d+(?:\.\d+)?", without_separators(source + "\n" + rules.request))
    if invented := figures(text) - set(map(float, known)):
        raise Wrong(f"the figure {min(invented):g} is not in the material")
    lines = [squeeze(line) for line in source.splitlines()]
    if sum(len(line) for line in lines if line in squeeze(text)) > MOST_COPIED * sum(map(len, lines)):
        raise Wrong("it only copies the material")
    if not rules.quotations:
        return
    quoted = {squeeze("".join(groups)) for groups in re.findall(QUOTATION, text, re.M)}
    if false := [words for words in quoted if words not in squeeze(source)]:
        raise Wrong(f"a quotation is not in the material: {false[0]:.60}")
    if len(quoted) < rules.quotations:
        raise Wrong(f"it has {len(quoted)} quotations")


def check_text(rules: Rules, whole: str) -> None:
    text = re.sub(CITATION, "", whole)
    check_patterns(rules, text)
    body = re.sub(r"(?m)^#.*", "", text)
    han, words = len(re.findall(HAN, body)), len(re.findall(r"[A-Za-z0-9][\w'.,-]*", body, re.A))
    if bool(re.search(HAN, rules.request)) != (han > words):
        raise Wrong("it is not in the request's language")
    if rules.limit and not rules.limit / 5 <= han + words <= rules.limit * LENGTH_TOLERANCE:
        raise Wrong(f"its length is {han + words}, for a limit of {rules.limit}")
    check_grounding(rules, text)


def check_prose(rules: Rules, delivery: Delivery) -> None:
    any_passes([*delivery.documents(), delivery.message], lambda text: check_text(rules, text))


CHECKERS = {"files": check_answer, "errand": check_errand, "function": check_function,
            "memo": check_prose, "summary": check_prose}
