"""The frameworks' tools, which match Cadre's read, write and run_python. A failure is returned as text."""
import subprocess
from pathlib import Path

import job

PAGE = 20_000  # characters: a long document fits
TABLE_PAGE = 400  # of a table, whose rows are slow for a model to read
PRINTED = 3_000


def clip(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}\n[{len(text) - size} more characters]"


def read_file(path: str) -> str:
    """Returns the text of a file, or the first rows of a large table.

    Args:
        path: The name of the file.
    """
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        return f"Error: {error}. The files are: {', '.join(map(str, Path().iterdir()))}"
    return clip(text, TABLE_PAGE if path.endswith((".csv", ".json")) else PAGE)


def write_file(path: str, content: str) -> str:
    """Saves text to a file.

    Args:
        path: The name of the file.
        content: The whole text of the file.
    """
    if Path(path).name in job.FILES:  # Cadre's inbox is read-only too
        return f"Error: {path} is an input and cannot be changed. Read it with read_file."
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(content, encoding="utf-8")
    except OSError as error:
        return f"Error: {error}"
    return f"Saved {path}."


def run_python(code: str) -> str:
    """Runs a Python script and returns what it prints. pandas, scipy, sklearn and pytest are installed.

    Args:
        code: The whole script.
    """
    try:
        run = subprocess.run(["/usr/bin/python3", "-c", code], capture_output=True, errors="replace",
                             timeout=60)
    except subprocess.TimeoutExpired:
        return "Error: the script ran for more than 60 seconds."
    return clip(run.stdout, PRINTED) + run.stderr[-600:] or "The script printed nothing. Use print()."
