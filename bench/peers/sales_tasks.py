"""Sales tasks, made and judged by bench/sales."""
import shutil
import sys
import tempfile
from pathlib import Path

from task import Delivery, Task, Wrong

sys.path.append(str(Path(__file__).resolve().parents[1] / "sales"))
import check  # noqa: E402
import generate  # noqa: E402
import variant  # noqa: E402


def fault_in(entry: variant.Variant, folder: Path) -> str | None:
    try:
        check.check(entry, generate.generate(entry), folder)
    except (variant.Wrong, ValueError, IndexError) as error:  # the last two: files that cannot be parsed
        return str(error)
    return None


def make_task(entry: variant.Variant) -> Task:
    def judge(delivery: Delivery) -> None:
        """The report and the summary may be in the final message instead of a file."""
        if not (fault := fault_in(entry, delivery.folder)):
            return
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(delivery.folder, scratch, dirs_exist_ok=True)
            Path(scratch, "the-message.md").write_text(delivery.message, encoding="utf-8")
            if fault_in(entry, Path(scratch)):
                raise Wrong(fault)

    with tempfile.TemporaryDirectory() as scratch:
        inbox = Path(scratch, "inbox")
        generate.write_inbox(entry, generate.generate(entry), inbox)
        files = {entry.file: (inbox / entry.file).read_bytes()}
    return Task(f"sales-{entry.name}", "sales", entry.request, files, judge)


def load(source: str, names: list[str]) -> list[Task]:
    """`source` is a set of bench/sales, or a file in sets/."""
    path = str(Path(__file__).parent / "sets" / source) if source.endswith(".json") else source
    return [make_task(entry) for entry in variant.load_set(path) if entry.name in names]
