"""The task that a driver is given, as the file named by its argument, and where its answer goes."""
import json
import sys
from pathlib import Path

PATH = Path(sys.argv[1])
FIELDS = json.loads(PATH.read_bytes())
URL: str = FIELDS["url"]
MODEL: str = FIELDS["model"]
REQUEST: str = FIELDS["request"]
FILES: list[str] = FIELDS["files"]
PROMPT = f"{REQUEST}\n\nFiles in the working folder: {', '.join(FILES)}"
MOST_STEPS = 20  # Cadre's default
INSTRUCTIONS = ("You do tasks on the files in the working folder, one step at a time. First read the files "
                "that you need; never guess what they hold. Calculate with Python, and save any file that "
                "the task asks for. Then give the final answer, in the language of the task.")


def finish(answer: object) -> None:
    PATH.with_name("answer.txt").write_text(str(answer), encoding="utf-8", errors="replace")
