"""Faults among a coordinator, a broker and three workers, each of which has a network namespace of its own
and one link to the broker. test_worker_faults.py runs this where it cannot touch the machine's real network.

Each task orders one item, which is not safe to repeat, then asks its model again, and then writes a file."""

import ctypes
import os
import re
import subprocess
import threading
from collections import Counter
from contextlib import contextmanager

import pytest
from cluster import Cluster, eventually, places
from harness import WAITING, read_lines
from outside import stub_server
from scripted import PATIENCE, call, say
from team import brief_of

NEW_NETWORK = 0x40000000
HUB = "10.99.0.1"
NAMES = ("w1", "w2", "w3")
libc = ctypes.CDLL(None)


def ip(line):
    subprocess.run(["ip", *line.split()], check=True)


@contextmanager
def own_network(name):
    """Sockets and processes that are made in this block are in a new namespace, with one link to the hub."""
    with open("/proc/thread-self/ns/net") as home:
        assert libc.unshare(NEW_NETWORK) == 0
        ip(f"link add name uplink type veth peer name {name} netns /proc/{os.getpid()}/fd/{home.fileno()}")
        ip(f"address add {HUB}{name[-1]}/24 dev uplink")
        ip("link set uplink up")
        ip("link set lo up")
        with open("/proc/thread-self/ns/net") as away:
            assert libc.setns(home.fileno(), NEW_NETWORK) == 0
            ip(f"link set {name} master hub up")
            assert libc.setns(away.fileno(), NEW_NETWORK) == 0
        yield
        assert libc.setns(home.fileno(), NEW_NETWORK) == 0


class Shop:
    """The three workers at one task each, all held in the model call that follows their order."""

    def __init__(self, workspace, tmp_path):
        self.workspace, self.tmp_path = workspace, tmp_path
        self.gates = {name: threading.Event() for name in NAMES}
        self.held = []
        self.cluster = Cluster(workspace, HUB, ack_wait=2)
        workspace.configure("mcp.shop", on_workers=True)
        workspace.configure("levels", shop__order="write", shop__odd="write")
        workspace.configure("role.executor", tools=["shop__*", "write"])
        self.workers = {name: self.hire(name) for name in NAMES}
        self.tasks = [workspace.task(f"Order item{number}.") for number in range(6)]

    def hire(self, name):
        with own_network(name):
            worker = self.cluster.machine(name, lambda body: self.reply(name, body), slots=1)
            worker.configure("mcp.shop", **stub_server(self.tmp_path / f"{name}.heard"))
            return worker.begin()

    def reply(self, name, body):
        item = re.search(r"item\d", brief_of(body))[0]
        place = sum(message["role"] == "assistant" for message in body["messages"])
        if place == 1:
            self.held.append((name, item))
            self.gates[name].wait(PATIENCE)
        return [call("shop__order", item=item), call("write", path="outbox/by.txt", content=name),
                say("Ordered.")][place]

    def run(self):
        return self.workspace.start("run", *(task.name for task in self.tasks), "--role", "executor")

    def begin(self):
        running = self.run()
        eventually(lambda: len(self.held) == len(NAMES))
        return running

    def task_on(self, name):
        return self.tasks[int(dict(self.held[:len(NAMES)])[name][-1])]

    def release(self, *names):
        for name in names or NAMES:
            self.gates[name].set()

    def calls(self):
        return [message["params"] for name in NAMES for message in read_lines(self.tmp_path / f"{name}.heard")
                if message.get("method") == "tools/call"]

    def check(self):
        assert Counter(one["arguments"]["item"] for one in self.calls()) == {
            f"item{number}": 1 for number in range(len(self.tasks))}
        for task in self.tasks:
            assert [event["status"] for event in task.events("closed")] == ["done"]
            assert len(task.events("reply")) == 3 and len(task.events("result", tool="shop__order")) == 1
            assert task.outbox() == {"by.txt": task.events("reply")[1]["on"]}


@pytest.fixture
def shop(workspace, tmp_path):
    assert libc.unshare(NEW_NETWORK) == 0
    for line in ("link set lo up", "link add name hub type bridge", f"address add {HUB}/24 dev hub",
                 "link set hub up"):
        ip(line)
    made = Shop(workspace, tmp_path)
    yield made
    made.release()


def test_a_killed_workers_step_goes_on_elsewhere_and_long_turns_stay_put(shop):
    running = shop.begin()
    shop.workers["w1"].process.kill()
    shop.release("w2")
    eventually(lambda: shop.task_on("w1").events("closed"))
    shop.release()
    running.finish()
    shop.check()
    assert places(shop.task_on("w1")) == ["w1", "w2"]
    # Its model was silent for longer than ack_wait, with w2 free to take over.
    assert places(shop.task_on("w3")) == ["w3"]


def test_a_killed_workers_unfinished_effect_is_not_repeated_unasked(shop):
    shop.reply = lambda *_: call("shop__odd", how="hang")
    task = shop.tasks[0]
    running = task.start("--role", "executor")
    eventually(shop.calls)
    shop.workers[places(task)[0]].process.kill()
    running.finish(WAITING)
    assert len(shop.calls()) == 1 and len(set(places(task))) == 2
    assert task.view()["approvals"][0]["tool"] == "shop__odd"


@pytest.mark.parametrize("loses_data", [False, True])
def test_a_restarted_broker_loses_nothing(shop, loses_data):
    running = shop.begin()
    shop.cluster.broker.kill(loses_data)
    shop.release()
    eventually(lambda: "cannot be reached" in shop.task_on("w1").view().get("unplaced", ""))
    shop.cluster.broker.start()
    running.finish()
    shop.check()


def test_a_restarted_coordinator_goes_on_from_its_journals(shop):
    running = shop.begin()
    running.kill()
    running.wait()
    shop.release()
    shop.run().finish()
    shop.check()


def test_what_comes_late_over_a_cut_link_is_refused(shop):
    del shop.tasks[1:]
    task = shop.tasks[0]
    running = shop.run()
    [(first, _)] = eventually(lambda: shop.held[:])
    ip(f"link set {first} down")
    shop.release(first)
    eventually(lambda: len(shop.held) == 2)
    ip(f"link set {first} up")
    assert eventually(lambda: task.events("late"))[0]["on"] == first
    shop.workers[first].hears("given to another worker")
    shop.release()
    running.finish()
    shop.check()
    assert task.outbox() == {"by.txt": shop.held[1][0]}
