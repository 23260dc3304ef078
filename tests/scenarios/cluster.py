"""A real nats-server, a coordinator that has no model, and workers that each have a workspace of their own.

    cluster = Cluster(workspace)
    worker = cluster.worker("a", [say("Hello.")])   # worker.chats holds what its model was asked
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import nullcontext

from harness import Workspace, write
from ports import free_port
from scripted import PATIENCE

KEY, PRIVATE_KEY = "common-" + "k" * 32, "private-" + "p" * 32
NATS_SERVER = shutil.which("nats-server", path=os.environ["PATH"] + ":/usr/sbin")


def eventually(condition):
    """As harness.until, but it leaves the processor to the many processes that it waits for."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_listening(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Broker:
    def __init__(self, workspace, host, settings):
        self.workspace, self.host, self.port = workspace, host, free_port()
        self.folder = workspace.path.parent / "nats"
        write(self.folder / "nats.conf",
              f"listen: {host}:{self.port}\n{settings}\n"
              f"jetstream {{ store_dir: {json.dumps(str(self.folder / 'data'))} }}\n")
        self.start()

    def start(self):
        command = [NATS_SERVER, "-c", self.folder / "nats.conf", "-l", self.folder / "log"]
        self.process = self.workspace.enter_context(subprocess.Popen(command))
        self.workspace.callback(self.process.kill)
        eventually(lambda: is_listening(self.host, self.port))

    def ask(self, subject):
        """Calls JetStream's API, as whoever runs the broker might."""
        with socket.create_connection((self.host, self.port), PATIENCE) as link, link.makefile("rb") as lines:
            link.sendall(b'CONNECT {"verbose":false}\r\nSUB me 1\r\n')
            link.sendall(f"PUB $JS.API.{subject} me 0\r\n\r\n".encode())
            return json.loads(next(line for line in lines if line.startswith(b"{")))

    def kill(self, loses_data=False):
        self.process.kill()
        self.process.wait()
        if loses_data:
            shutil.rmtree(self.folder / "data")


class Worker(Workspace):
    def begin(self, waits=True):
        self.log = self.path / "worker.log"
        with open(self.log, "w") as log:
            self.process = self.start("worker", stderr=log)
        if waits:
            self.hears("takes steps")
        return self

    def hears(self, words):
        eventually(lambda: words in self.log.read_text() or self.process.poll() is not None)
        assert words in self.log.read_text()

    def stop(self):
        """As by Ctrl-C. A sanitizer's finding makes this fail."""
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()


class Cluster:
    """`queue` is added to [queue] on every machine, and `settings` to the server's own file."""

    def __init__(self, workspace, host="127.0.0.1", settings="", **queue):
        self.workspace = workspace
        self.broker = Broker(workspace, host, settings)
        self.queue = {"url": f"nats://{host}:{self.broker.port}", **queue}
        self.join(workspace)

    def join(self, machine):
        machine.configure("queue", **self.queue)
        machine.environment["CADRE_QUEUE_KEY"] = KEY

    def machine(self, name, script=(), *, labels=(), slots=2, is_trusted=False, **model):
        """A worker that is set up, but not begun."""
        worker = self.workspace.enter_context(Worker(self.workspace.path.parent / name))
        self.join(worker)
        worker.chats = worker.model(script, **model).chats
        worker.configure("worker", name=name, labels=list(labels))
        worker.configure("team", parallel_tasks=slots)
        if is_trusted:
            worker.environment["CADRE_QUEUE_PRIVATE_KEY"] = PRIVATE_KEY
        return worker

    def worker(self, name, script=(), *, inside=nullcontext(), **options):
        with inside:
            return self.machine(name, script, **options).begin()

    def roster(self):
        return {worker["name"]: worker
                for worker in self.workspace.cadre("status", "--json").json["queue"]["workers"]}


def by_place(*replies):
    """A script whose place comes from the conversation alone, so that any worker can go on with it."""
    return lambda body: replies[sum(message["role"] == "assistant" for message in body["messages"])]


def places(task):
    """The workers that took the task's steps, in order."""
    return [event["on"] for event in task.events("placed")]
