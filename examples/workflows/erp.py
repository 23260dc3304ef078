#!/usr/bin/env python3
"""A small ERP for the example workflows, on SQLite. It listens on loopback only.

A write and its Idempotency-Key are stored in one transaction, so a repeated key gets the first answer again
and changes nothing. Nothing else guards against doubles: a second key for the same order makes a second
row.
"""

import argparse
import csv
import json
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Record = dict[str, Any]
Answer = tuple[int, Record]

STOCK = {"PUMP-200": 500, "VALVE-10": 40}
# Each kind of record: the status that it starts with, and its fields.
KINDS = {
    "purchases": ("requested", ["order_id", "sku", "quantity"]),
    "production": ("scheduled", ["order_id", "sku", "quantity"]),
    "shipments": ("created", ["order_id", "customer_name", "phone", "province", "city", "street"]),
    "assignments": ("assigned", ["ticket_id", "queue"]),
    "replies": ("sent", ["ticket_id", "email", "text"]),
    "takedowns": ("hidden", ["post_id", "category"]),
}


def company_names(company: str) -> dict[str, str]:
    with open(Path(__file__).with_name("fields.csv"), encoding="utf-8-sig", newline="") as sheet:
        return {row["field"]: row[company] for row in csv.DictReader(sheet)}


class Books:
    """The database, under one company's own field names."""

    def __init__(self, path: str, company: str) -> None:
        self.names = company_names(company)
        self.lock = threading.Lock()
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.row_factory = sqlite3.Row
        self.db.execute("PRAGMA journal_mode = WAL")
        with self.db:
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, request, answer, repeats)"
            )
            self.db.execute("CREATE TABLE IF NOT EXISTS stock (sku TEXT PRIMARY KEY, available)")
            self.db.executemany("INSERT OR IGNORE INTO stock VALUES (?, ?)", STOCK.items())
            for kind in KINDS:
                columns = ", ".join(self.fields(kind))
                self.db.execute(
                    f"CREATE TABLE IF NOT EXISTS {kind} (id INTEGER PRIMARY KEY, {columns}, "
                    f"{self.name('status')}, cancellations DEFAULT 0)"
                )

    def name(self, field: str) -> str:
        return self.names.get(field, field)

    def fields(self, kind: str) -> list[str]:
        return [self.name(field) for field in KINDS[kind][1]]

    def find(self, kind: str, key: object) -> Answer:
        if kind == "stock":
            columns = f"sku AS {self.name('sku')}, available AS {self.name('available')}"
            query = f"SELECT {columns} FROM stock WHERE sku = ?"
        else:
            query = f"SELECT * FROM {kind} WHERE id = ?"
        row = self.db.execute(query, [key]).fetchone()
        return (200, dict(row)) if row else (404, {"error": f"{kind} has no {key}"})

    def read(self, path: list[str]) -> Answer:
        with self.lock:
            known = len(path) == 2 and path[0] in ("stock", *KINDS)
            return self.find(path[0], path[1]) if known else (404, {"error": "no such address"})

    def change(self, path: list[str], body: Record) -> Answer:
        kind, status = path[0], self.name("status")
        if kind in KINDS and path[2:] == ["cancel"]:
            self.db.execute(
                f"UPDATE {kind} SET {status} = 'cancelled', cancellations = cancellations + 1 WHERE id = ?",
                [path[1]],
            )
            return self.find(kind, path[1])
        if kind not in KINDS or len(path) > 1:
            return 404, {"error": "no such address"}
        fields = self.fields(kind)
        if sorted(body) != sorted(fields) or not all(
            isinstance(value, (str, int)) for value in body.values()
        ):
            return 422, {"error": f"the fields must be {', '.join(fields)}"}
        added = self.db.execute(
            f"INSERT INTO {kind} ({', '.join(fields)}, {status}) VALUES ({'?, ' * len(fields)}?)",
            [*(body[field] for field in fields), KINDS[kind][0]],
        )
        return self.find(kind, added.lastrowid)

    def write(self, path: list[str], body: Record, key: str) -> Answer:
        request = json.dumps([path, body], sort_keys=True)
        with self.lock, self.db:
            earlier = self.db.execute("SELECT * FROM answers WHERE key = ?", [key]).fetchone()
            if earlier and earlier["request"] != request:
                return 422, {"error": "this Idempotency-Key was used for another request"}
            if earlier:
                self.db.execute("UPDATE answers SET repeats = repeats + 1 WHERE key = ?", [key])
                return 200, json.loads(earlier["answer"])
            status, answer = self.change(path, body)
            if status == 200:
                self.db.execute("INSERT INTO answers VALUES (?, ?, ?, 0)", [key, request, json.dumps(answer)])
            return status, answer


class Handler(BaseHTTPRequestHandler):
    server: "Erp"

    def log_message(self, format: str, *args: object) -> None:
        pass

    def parts(self) -> list[str]:
        return [unquote(part) for part in self.path.strip("/").split("/")]

    def answer(self, status: int, record: Record) -> None:
        data = json.dumps(record, ensure_ascii=False).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The caller died. It will ask again under the same key.

    def do_GET(self) -> None:
        self.answer(*self.server.books.read(self.parts()))

    def do_POST(self) -> None:
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except (ValueError, ConnectionError):
            body = None
        key = self.headers.get("Idempotency-Key")
        if key and isinstance(body, dict):
            self.answer(*self.server.books.write(self.parts(), body, key))
        else:
            self.answer(400, {"error": "a write needs an Idempotency-Key and a JSON object"})


class Erp(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, database: str, company: str = "Company A", port: int = 0) -> None:
        self.books = Books(database, company)
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", default="erp.sqlite")
    parser.add_argument("--company", default="Company A", help="a column of fields.csv")
    parser.add_argument("--port", type=int, default=8790)
    options = parser.parse_args()
    erp = Erp(options.database, options.company, options.port)
    print(erp.url, flush=True)
    erp.serve_forever()


if __name__ == "__main__":
    main()
