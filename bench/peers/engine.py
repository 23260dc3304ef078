"""The llama-server that a peer talks to, which stays up across the peer's tasks."""
import argparse
import json
import os
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from watch import stop

WINDOW = 8192
PATIENCE_SECONDS = 900
# The engine notices that a caller has left only after a second in which it answers nobody.
QUIET_SECONDS = 2.5
# These flags of Cadre's, each with one value, name its own files and are not settings.
PLACES = {"-m", "--model", "--host", "--port", "--slot-save-path"}


def settings_among(flags: list[str]) -> list[str]:
    return [word for before, word in zip(["", *flags], flags) if not {before, word} & PLACES]


def fetch(url: str) -> Any:
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=600) as response:
            return json.load(response)
    except (OSError, ValueError):
        return None


def wait_until_idle(url: str) -> None:
    """So that the next task is not charged for the end of a call that was cut short."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(QUIET_SECONDS)
        if not any(slot.get("is_processing") for slot in fetch(url.removesuffix("/v1") + "/slots") or []):
            return


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serve(options: argparse.Namespace, flags: list[str], log: Path) -> Iterator[str]:
    """Yields the base URL. `flags` may hold LLAMA_ARG_NAME=VALUE; without any, the defaults apply."""
    if options.url:
        yield options.url
        return
    port = free_port()
    command = [options.server, "-m", str(options.model), "--host", "127.0.0.1", "--port", str(port),
               "-c", str(WINDOW), "--jinja"]
    command += ["-t", str(options.threads)] * bool(options.threads)
    command += [word for word in flags if not word.startswith("LLAMA_ARG_")]
    command += ["--chat-template-file", str(options.chat_template)] * bool(options.chat_template)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LLAMA_ARG_")}
    environment |= dict(word.split("=", 1) for word in flags if word.startswith("LLAMA_ARG_"))
    with log.open("wb") as file:
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=file,
                                   stderr=file)
    try:
        while not fetch(f"http://127.0.0.1:{port}/health"):
            if process.poll() is not None:
                raise SystemExit(f"The engine stopped while loading. See {log}.")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        stop(process)
