"""The tools for a tool-calling agent. Unless each result says that it may stop, a small model never does."""
from collections.abc import Callable
from functools import wraps

from file_tools import read_file, run_python, write_file

NUDGE = "If that completes the task, give the final answer in plain text."


def nudged(function: Callable[..., str]) -> Callable[..., str]:
    @wraps(function)
    def call(*arguments: str, **named: str) -> str:
        return f"{function(*arguments, **named)}\n{NUDGE}"
    return call


TOOLS = [nudged(read_file), nudged(write_file), nudged(run_python)]
