"""A scripted lead, worker and reviewer, and a chat at a real terminal."""

import fcntl
import json
import os
import pty
import re
import select
import termios
import threading
import time

from flows import serve
from harness import Task, until
from scripted import PATIENCE, call, fault

MARKS = {"lead": "talking with the user|和用户对话", "reviewer": "You are the reviewer",
         "notes": "Rewrite the notes"}


class Office:
    """Each of lead, worker, reviewer and notes has its own list of replies, or a function of the request."""

    def __init__(self, workspace, options=None, **scripts):
        self.workspace = workspace
        self.scripts = scripts
        self.asked = {name: [] for name in ("worker", *MARKS)}
        self.lock = threading.Lock()
        self.model = workspace.model(self.reply, **(options or {}))
        workspace.configure("delegation", review_share=0)

    def reply(self, body):
        first = body["messages"][0]["content"]
        name = next((name for name, mark in MARKS.items() if re.search(mark, first)), "worker")
        with self.lock:
            self.asked[name].append(body)
            number = len(self.asked[name]) - 1
        script = self.scripts.get(name, [])
        if callable(script):
            return script(body)
        return script[number] if number < len(script) else fault(410, f"the {name}'s script has run out")

    def chat(self, *words, **options):
        return self.workspace.cadre("chat", *words, **options)

    def task(self, name):
        return Task(self.workspace, name)

    @property
    def thread(self):
        return self.task("lead-chat-001")

    def meta(self, name):
        path = self.task(name).path / "meta.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def serve(self):
        return serve(self.workspace)


def delegate(task="List the fruit.", role="executor", **more):
    return call("delegate", role=role, task=task, **more)


def said_to(body):
    return "\n".join(message.get("content") or "" for message in body["messages"])


def tools_of(body):
    return [tool["function"]["name"] for tool in body.get("tools", [])]


class Terminal:
    """`cadre chat` on a pseudo-terminal of its own, so that Ctrl-C is a key."""

    def __init__(self, workspace, *words, **environment):
        self.master, self.slave = pty.openpty()
        workspace.callback(os.close, self.master)
        workspace.callback(os.close, self.slave)
        self.command = workspace.start(
            "chat", *words, stdin=self.slave, stdout=self.slave, stderr=self.slave, start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            env={**workspace.environment, "TERM": "xterm", **environment})
        self.shown = b""
        self.read = 0

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (found := self.shown.find(text.encode(), self.read)) < 0:
            assert select.select([self.master], [], [], max(deadline - time.monotonic(), 0))[0], self.shown
            self.shown += os.read(self.master, 65536)
        self.read = found + len(text.encode())

    def press(self, keys):
        os.write(self.master, keys.encode())

    def type(self, keys):
        """Waits for the prompt first."""
        self.expect("\033[?2004h")
        until(lambda: not termios.tcgetattr(self.slave)[3] & termios.ICANON)
        self.press(keys)

    def leave(self):
        self.type("/quit\r")
        assert self.command.wait(PATIENCE) == 0, self.shown
