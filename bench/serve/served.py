"""What the server's benchmarks share: a scratch workspace, and a client that can read the server's cost."""

import http.client
import importlib
import json
import os
import re
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "scenarios"))
harness, flows, scripted = (importlib.import_module(name) for name in ("harness", "flows", "scripted"))


@contextmanager
def scratch_workspace() -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder, harness.Workspace(Path(folder) / "workspace") as workspace:
        workspace.token = workspace.cadre("account", "token", "owner", "bench").stdout.strip()
        yield workspace


class Served:
    """A running server, from its start until its first answer to a signed-in request."""

    def __init__(self, workspace: Any) -> None:
        self.headers = {"Authorization": f"Bearer {workspace.token}"}
        start = time.perf_counter()
        self.command = flows.serve(workspace)
        self.connection = http.client.HTTPConnection("127.0.0.1", self.command.port)
        self.get("/api/me")
        self.ready_ms = 1000 * (time.perf_counter() - start)

    def request(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        """The answer, parsed where it is JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, path, data, {**self.headers, **headers})
        answer = self.connection.getresponse()
        content = answer.read()
        assert answer.status < 400, (method, path, content)
        return json.loads(content) if answer.headers.get_content_type() == "application/json" else content

    def get(self, path: str) -> Any:
        return self.request("GET", path)

    def time(self, path: str) -> float:
        start = time.perf_counter()
        self.get(path)
        return 1000 * (time.perf_counter() - start)

    def open_stream(self) -> socket.socket:
        """HTTP/1.0, so that no chunk's header comes in the middle of a notice."""
        stream = socket.create_connection(("127.0.0.1", self.command.port), scripted.PATIENCE)
        stream.sendall(
            f"GET /api/events HTTP/1.0\r\nHost: localhost\r\n"
            f"Authorization: {self.headers['Authorization']}\r\n\r\n".encode()
        )
        received = b""
        while b"hello" not in received:
            received += stream.recv(4096) or sys.exit(received.decode())
        return stream

    def notices(self) -> Iterator[dict[str, Any]]:
        """All from this call on."""
        lines = self.open_stream().makefile("rb")
        return (json.loads(line[len("data: "):]) for line in lines if line.startswith(b"data: "))

    def status(self, name: str) -> int:
        return int(re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{self.command.pid}/status").read_text())[0])

    def resident_mib(self) -> float:
        return self.status("VmRSS") / 1024

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.command.pid}/fd"))

    def processor_ms(self) -> float:
        """The whole process's clock, as clock_getcpuclockid would name it."""
        return 1000 * time.clock_gettime(~self.command.pid << 3 | 2)

    def come_to_rest(self) -> None:
        """Waits until no thread runs, or waits for the disk or for its turn."""
        calm = 0
        while calm < 3:
            time.sleep(0.002)
            calm = 0 if any(map(is_at_work, Path(f"/proc/{self.command.pid}/task").iterdir())) else calm + 1

    def close(self) -> None:
        self.connection.close()
        self.command.terminate()
        self.command.finish()


def is_at_work(thread: Path) -> bool:
    try:
        return (thread / "stat").read_text().rpartition(")")[2].split()[0] in "RD"
    except OSError:
        return True
