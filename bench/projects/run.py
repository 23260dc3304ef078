#!/usr/bin/env python3
"""Gives a shipped team one message, and reports how the project ended and what a message cost.

    bench/projects/run.py notice|snake WORKSPACE [--tokens N] [--minutes N]

The workspace's config.toml names the model. $CADRE names the program.
"""

import argparse
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

CADRE = os.environ.get("CADRE", str(Path(__file__).resolve().parents[2] / "build" / "cadre"))
QUIET = ("status", "ack", "accept")
PROJECTS = {
    "notice": ["--team", "writing", "--check", "grep -Eq '14(th)? (of )?March|March 14' outbox/notice.md",
               "Write a notice to notice.md telling staff that the office is closed on 14 March for "
               "electrical work. Use at most 60 words."],
    "snake": ["--team", "software",
              "Make a snake game for the browser. The arrow keys steer, eating food scores a point, and "
              "hitting a wall or the snake ends the game."],
}


def ask(workspace: str, *words: str) -> Any:
    return json.loads(subprocess.check_output([CADRE, "-C", workspace, "--json", *words]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=PROJECTS)
    parser.add_argument("workspace")
    parser.add_argument("--tokens", type=int, default=2_000_000)
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    command = [CADRE, "-C", options.workspace, "send", "--set", f"tokens={options.tokens}"]
    start = time.monotonic()
    with subprocess.Popen(command + PROJECTS[options.project], stdin=subprocess.DEVNULL) as running:
        try:
            running.wait(60 * options.minutes)
        except subprocess.TimeoutExpired:
            running.send_signal(signal.SIGINT)
    mail = ask(options.workspace, "messages")
    [view] = ask(options.workspace, "status", mail["task"])["tasks"]
    tokens = view["usage"]["prompt"] + view["usage"]["generated"]
    waking = [message for message in mail["messages"] if message["kind"] not in QUIET]
    print(json.dumps({
        "status": view["status"], "seconds": round(time.monotonic() - start), "usage": view["usage"],
        "rounds": view["project"]["rounds"], "messages": len(mail["messages"]), "not_notes": len(waking),
        "tokens_per_message": tokens // len(mail["messages"]), "tokens_per_not_note": tokens // len(waking),
    }))


if __name__ == "__main__":
    main()
