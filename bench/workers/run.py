#!/usr/bin/env python3
"""How work grows with model servers and with workers, and where the coordinator stops it.

Each step is one agent turn with one call of a scripted model, in a workflow of independent steps. Every time
is that of the whole command, and every process runs on this machine.

  growth    each server answers one request at a time after --latency, and is given --steps steps
  ceiling   the model answers at once; the coordinator's own CPU time bounds what more workers could reach
"""

import argparse
import asyncio
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

ANSWER = json.dumps({"word": "yes", "uncertainty": "low"})
EVENT = json.dumps({"choices": [{"index": 0, "delta": {"content": ANSWER}, "finish_reason": "stop"}],
                    "usage": {"prompt_tokens": 100, "completion_tokens": 10}})
STREAM = ("HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
          f"data: {EVENT}\n\ndata: [DONE]\n\n").encode()
STEPS_EACH = 16  # in one instance of the workflow
ENVIRONMENT = {**os.environ, "CADRE_LOCAL_SERVERS": "", "CADRE_QUEUE_KEY": secrets.token_hex(32),
               "LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"] + ":/usr/sbin"}


class Model:
    def __init__(self, loop: asyncio.AbstractEventLoop, latency: float) -> None:
        self.latency, self.answered, self.busy = latency, 0, asyncio.Lock()
        listening = asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=512)
        port = asyncio.run_coroutine_threadsafe(listening, loop).result().sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/v1"

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"Content-Length: (\d+)", head)
        await reader.readexactly(int(length[1]) if length else 0)
        is_chat = b"/chat/completions" in head
        if is_chat:
            async with self.busy:
                await asyncio.sleep(self.latency)
            self.answered += 1
        writer.write(STREAM if is_chat else b"HTTP/1.0 404 Not Found\r\n\r\n")
        writer.close()


class Trial(ExitStack):
    def __init__(self, cadre: Path) -> None:
        super().__init__()
        self.cadre = cadre
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def start(self, words: list[str | Path], ready: str) -> None:
        process = self.enter_context(subprocess.Popen(words, env=ENVIRONMENT, stderr=subprocess.PIPE,
                                                      text=True))
        self.callback(process.terminate)
        assert process.stderr and any(ready in line for line in process.stderr), words
        threading.Thread(target=process.stderr.read, daemon=True).start()

    def workspace(self, name: str, config: str) -> Path:
        (self.folder / name / "tasks").mkdir(parents=True)
        (self.folder / name / "config.toml").write_text(config)
        return self.folder / name

    def hire(self, models: list[Model], slots: int) -> str:
        """Starts a broker, and a worker for each model. Returns the coordinator's config."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.start(["nats-server", "-js", "-sd", self.folder, "-a", "127.0.0.1", "-p", str(port)], "is ready")
        queue = f'[queue]\nurl = "nats://127.0.0.1:{port}"\n'
        for number, model in enumerate(models):
            config = queue + using([model], f"parallel_tasks = {slots}\n") + f'[worker]\nname = "w{number}"\n'
            self.start([self.cadre, "-C", self.workspace(f"w{number}", config), "worker"], "takes steps")
        return queue

    def work(self, config: str, steps: int) -> tuple[float, float]:
        """Steps a second, and the coordinator's CPU milliseconds for each."""
        home = self.workspace("coordinator", config)
        flow = [{"step": f"s{number}", "brief": "Say yes.", "output": {"word": {"type": "string"}}}
                for number in range(STEPS_EACH)]
        (home / "ask.yaml").write_text(json.dumps({"workflow": "ask", "steps": flow}))
        (home / "inputs").write_text(json.dumps([{"n": number} for number in range(steps // STEPS_EACH)]))
        began = time.monotonic()
        process = subprocess.Popen([self.cadre, "workflow", "run", "ask.yaml", "--input", "@inputs"],
                                   cwd=home,
                                   env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, "the workflow did not end well"
        return steps / (time.monotonic() - began), 1000 * (usage.ru_utime + usage.ru_stime) / steps


def using(models: list[Model], more: str = "") -> str:
    return f'[team]\nmodel = "m"\n{more}[model.m]\nbase_url = {json.dumps([model.url for model in models])}\n'


def measure(cadre: Path, way: str, models: list[Model], slots: int, steps: int) -> tuple[float, float]:
    with Trial(cadre) as trial:
        figures = trial.work(trial.hire(models, slots) if way == "workers" else using(models), steps)
    assert sum(model.answered for model in models) == steps, "a step was lost or doubled"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cadre", type=Path, default=shutil.which("build/cadre"))
    parser.add_argument("--latency", type=float, default=0.5, help="seconds")
    parser.add_argument("--steps", type=int, default=STEPS_EACH, help=f"a multiple of {STEPS_EACH}")
    parser.add_argument("--ceiling-steps", type=int, default=64 * STEPS_EACH)
    options = parser.parse_args()
    cadre, loop = options.cadre.resolve(), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    for way in ("servers", "workers"):
        one, eight = (measure(cadre, way, [Model(loop, options.latency) for _ in range(count)], 1,
                              count * options.steps)[0] for count in (1, 8))
        print(f"growth, {way}: {one:.2f} steps/s with 1, {eight:.2f} with 8: {eight / one:.2f} times")
        rate, cpu = measure(cadre, way, [Model(loop, 0) for _ in range(8)], 4, options.ceiling_steps)
        print(f"ceiling, {way}: {rate:.0f} steps/s; {cpu:.2f} ms of the coordinator's CPU a step, "
              f"or {1000 / cpu:.0f} steps/s on a core of its own", flush=True)


if __name__ == "__main__":
    main()
