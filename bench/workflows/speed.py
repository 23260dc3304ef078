#!/usr/bin/env python3
"""Model-free steps per second, in Cadre and in LangGraph, with 64 instances at once.

Each instance is a chain of steps that add one to a number: by an expression ("compute"), or by an HTTP
write with an idempotency key to a server in this process ("write"). Cadre's time is the whole command's.
LangGraph's leaves out its imports, and is given for both of its SQLite checkpointers. The runs take turns,
and the medians are printed.
"""

import argparse
import asyncio
import json
import re
import resource
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

Times = dict[str, float]


class Adder:
    """An HTTP server that answers {"n"} with one more, and keeps the keys that it was sent."""

    def __init__(self) -> None:
        self.keys: set[bytes] = set()
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=256))
        self.port = server.sockets[0].getsockname()[1]
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        headers = dict(re.findall(rb"\n([\w-]+): (\S+)", await reader.readuntil(b"\r\n\r\n")))
        body = json.dumps(
            {"n": json.loads(await reader.readexactly(int(headers[b"Content-Length"])))["n"] + 1}
        )
        self.keys.add(headers[b"Idempotency-Key"])
        writer.write(
            f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()
        )
        writer.close()


def make_workspace(folder: Path, steps: int, port: int = 0) -> Path:
    before = ["trigger", *(f"s{number}" for number in range(steps))]
    chain: list[dict[str, Any]] = [
        {"step": name, "tool": "add", "args": {"n": f"${{{last}.n}}"}}
        if port
        else {"step": name, "set": {"n": f"${{{last}.n + 1}}"}}
        for last, name in zip(before, before[1:])
    ]
    add = {
        "level": "write",
        "idempotent": True,
        "confirm": "result.n = args.n + 1",
        "schema": {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}},
        "http": {"url": f"http://127.0.0.1:{port}/"},
    }
    (folder / "tasks").mkdir(parents=True)
    (folder / "chain.yaml").write_text(
        json.dumps({"workflow": "chain", "steps": chain, "tools": {"add": add}})
    )
    return folder


def children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(*command: object) -> Times:
    wall, cpu = time.perf_counter(), children_cpu()
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return {"wall": time.perf_counter() - wall, "cpu": children_cpu() - cpu}


def run_batch(cadre: Path, workspace: Path, instances: int) -> Times:
    inputs = workspace / "inputs.json"
    inputs.write_text(json.dumps([{"id": number, "n": 0} for number in range(instances)]))
    return timed(cadre, "-C", workspace, "workflow", "run", "chain.yaml", "--input", f"@{inputs}")


def run_side(side: str, options: argparse.Namespace, port: int) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        if side != "cadre":
            words = [
                options.python,
                Path(__file__).with_name("peer.py"),
                side.split("-")[1],
                f"{folder}/db",
                options.instances,
                options.steps,
                port,
            ]
            return dict(json.loads(subprocess.check_output([str(word) for word in words])))
        times = run_batch(options.cadre, make_workspace(Path(folder), options.steps, port), options.instances)
        last = f'"facts":{{"s{options.steps - 1}":{{"n":{options.steps}'
        assert (
            sum(last in path.read_text() for path in Path(folder).glob("tasks/*/logs/*.jsonl"))
            == options.instances
        )
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="one that has langgraph and langgraph-checkpoint-sqlite")
    parser.add_argument("--cadre", type=Path, default=Path("build/cadre"))
    parser.add_argument("--instances", type=int, default=500)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    adder, total = Adder(), options.instances * options.steps
    print("| Steps | Runtime | Steps a second | CPU ms a step |\n|---|---|---|---|")
    for work, port in ("compute", 0), ("write", adder.port):
        runs: dict[str, list[Times]] = {"cadre": [], "langgraph-threads": [], "langgraph-asyncio": []}
        for _ in range(options.runs):
            for side, times in runs.items():
                adder.keys.clear()
                times.append(run_side(side, options, port))
                assert len(adder.keys) == (total if port else 0)
        for side, times in runs.items():
            wall, cpu = (statistics.median(run[clock] for run in times) for clock in ("wall", "cpu"))
            print(f"| {work} | {side} | {total / wall:,.0f} | {1000 * cpu / total:.2f} |", flush=True)


if __name__ == "__main__":
    main()
