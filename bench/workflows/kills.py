#!/usr/bin/env python3
"""Sends orders to `cadre serve` by webhook, kills it with SIGKILL at random moments, and then checks the ERP.

The order_fulfillment example runs as shipped, except that shipments need no approval and each order has its
address in parts, so no model is called. A sender repeats a webhook until it is acknowledged, and sends a
tenth twice.
"""

import argparse
import hashlib
import hmac
import http.client
import json
import random
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "workflows"
PATIENCE = 120
QUIET = 20
SENDERS = 8
Order = dict[str, Any]


def make_orders(count: int, chance: random.Random) -> list[Order]:
    """About half are short of stock, and a fifth have a wrong total, so their writes must be undone."""
    orders = []
    for number in range(count):
        quantity = chance.randint(1, 80)
        orders.append(
            {
                "order_id": f"SO-{number}",
                "cust_name": f"Customer {number}",
                "phone": f"138{number:08}",
                "address": "1 Harbour Road, Ningbo, Zhejiang",
                "street": "1 Harbour Road",
                "city": "Ningbo",
                "province": "Zhejiang",
                "sku": "VALVE-10",
                "quantity": quantity,
                "unit_price": 3,
                "sum_amount": 3 * quantity + (chance.random() < 0.2),
            }
        )
    return orders


def expected_rows(orders: list[Order]) -> dict[str, list[tuple[Any, ...]]]:
    rows: dict[str, list[tuple[Any, ...]]] = {"purchases": [], "production": [], "shipments": []}
    for order in orders:
        undone = int(order["sum_amount"] != 3 * order["quantity"])
        if order["quantity"] > 40:
            rows["purchases"].append((order["order_id"], order["quantity"] - 40, undone))
        rows["production"].append((order["order_id"], order["quantity"], undone))
        rows["shipments"].append((order["order_id"], order["phone"], undone))
    return rows


def faults_in(db: sqlite3.Connection, orders: list[Order]) -> list[str]:
    faults = []
    for table, rows in expected_rows(orders).items():
        detail = "phone" if table == "shipments" else "quantity"
        found = db.execute(f"SELECT order_id, {detail}, cancellations FROM {table}").fetchall()
        faults += [
            f"{table}: {row} is there {found.count(row)} times, not {rows.count(row)}"
            for row in sorted(set(rows + found))
            if found.count(row) != rows.count(row)
        ]
    return faults


def send(port: int, secret: str, order: Order, over: threading.Event) -> None:
    data = json.dumps(order).encode()
    headers = {"X-Cadre-Signature": "sha256=" + hmac.new(secret.encode(), data, hashlib.sha256).hexdigest()}
    while not over.is_set():
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
                connection.request("POST", "/hooks/new_order_created", data, headers)
                answer = connection.getresponse()
                assert answer.status == 202, answer.read()
                return
        except (OSError, http.client.HTTPException):
            over.wait(0.05)


def prepare(workspace: Path, erp_url: str) -> tuple[int, str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    registry = shutil.copytree(EXAMPLES, workspace / "workflows") / "registry.yaml"
    text = registry.read_text().replace("http://127.0.0.1:8790", erp_url)
    registry.write_text(text.replace("level: approval", "level: write"))
    (workspace / "config.toml").write_text(f"[serve]\nport = {port}\n")
    (workspace / "private").mkdir(mode=0o700)
    (workspace / "private" / "webhook.new_order_created.key").write_text("a key for this run only")
    return port, "a key for this run only"


class Progress:
    def __init__(self, db: sqlite3.Connection, workspace: Path) -> None:
        self.db, self.tasks = db, workspace / "tasks"
        self.closed: set[Path] = set()
        self.questions: list[str] = []

    def effects(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM answers").fetchone()[0])

    def ended(self) -> int:
        for journal in set(self.tasks.glob("*/logs/journal.jsonl")) - self.closed:
            if b'"type":"closed"' in journal.read_bytes():
                self.closed.add(journal)
        return len(self.closed)


def see_to_the_end(cadre: Path, workspace: Path, progress: Progress, instances: int) -> None:
    """A call that timed out twice on a busy machine waits for a person, who has it sent again."""
    while not await_count(progress.ended, instances, 0.1, QUIET):
        status = subprocess.check_output([cadre, "-C", workspace, "status", "--json"])
        left = [task for task in json.loads(status)["tasks"] if task["status"] not in ("done", "failed")]
        questions = [question for task in left for question in task["approvals"]]
        journals = [
            (progress.tasks / task["task"] / "logs" / "journal.jsonl").read_text() for task in left[:2]
        ]
        is_at_work = any(task["status"] == "running" for task in left)
        assert questions or (is_at_work and await_count(progress.ended, len(progress.closed) + 1, 0.1)), (
            journals
        )
        for question in questions:
            progress.questions.append(question["text"])
            subprocess.run([cadre, "-C", workspace, "approve", question["id"]], capture_output=True)


def await_count(count: Callable[[], int], goal: int, pause: float, patience: int = PATIENCE) -> bool:
    """Gives up once the count has stood still for a long time."""
    last, since = -1, time.monotonic()
    while (now := count()) < goal:
        if now != last:
            last, since = now, time.monotonic()
        if time.monotonic() - since > patience:
            return False
        time.sleep(pause)
    return True


def serve_and_kill(
    cadre: Path, workspace: Path, progress: Progress, moments: list[int], instances: int
) -> int:
    """Each moment is a number of effects in the ERP. Returns how many kills hit a running process."""
    killed = 0
    for moment in [*moments, None]:
        with subprocess.Popen([cadre, "-C", workspace, "serve"], stderr=subprocess.DEVNULL) as host:
            try:
                if moment is None:
                    see_to_the_end(cadre, workspace, progress, instances)
                    host.terminate()
                    assert host.wait(PATIENCE) == 0
                else:
                    assert await_count(progress.effects, moment, 0.01), f"stuck before effect {moment}"
            finally:
                host.kill()
        killed += host.returncode == -9
    return killed


def run(cadre: Path, folder: Path, instances: int, kills: int, seed: int) -> dict[str, Any]:
    chance = random.Random(seed)
    orders = make_orders(instances, chance)
    effects = sum(1 + row[2] for rows in expected_rows(orders).values() for row in rows)
    moments = sorted(chance.sample(range(1, effects), kills))
    workspace, database, over = folder / "workspace", folder / "erp.sqlite", threading.Event()
    erp_command = [sys.executable, str(EXAMPLES / "erp.py"), "--port", "0", "--database", str(database)]
    with (
        subprocess.Popen(erp_command, stdout=subprocess.PIPE, text=True) as erp,
        ThreadPoolExecutor(SENDERS) as pool,
    ):
        try:
            assert erp.stdout
            port, secret = prepare(workspace, erp.stdout.readline().strip())
            sent = [pool.submit(send, port, secret, order, over) for order in orders + orders[::10]]
            with closing(sqlite3.connect(database)) as db:
                progress = Progress(db, workspace)
                killed = serve_and_kill(cadre, workspace, progress, moments, instances)
                over.set()
                faults = faults_in(db, orders) + [repr(job.exception()) for job in sent if job.exception()]
                repeats = db.execute("SELECT sum(repeats) FROM answers").fetchone()[0]
                return {
                    "instances": len(list(progress.tasks.iterdir())),
                    "kills": killed,
                    "effects": progress.effects(),
                    "repeated_keys": repeats,
                    "questions": progress.questions,
                    "faults": faults,
                }
        finally:
            over.set()
            erp.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cadre", type=Path, default=Path("build/cadre"))
    parser.add_argument("--instances", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(options.cadre.resolve(), Path(folder), options.instances, options.kills, options.seed)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        json.dumps(
            {
                **outcome,
                "wall_s": round(time.monotonic() - start, 1),
                "cpu_s_with_erp": round(used.ru_utime + used.ru_stime, 1),
            },
            indent=1,
        )
    )
    return 1 if outcome["faults"] or outcome["instances"] != options.instances else 0


if __name__ == "__main__":
    sys.exit(main())
