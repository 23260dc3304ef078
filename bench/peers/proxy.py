"""Stands between a peer and the model: sets the same sampling for all, and counts and logs each call."""
import http.client
import json
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from loopback import Json, Server

# As Cadre's own requests have them.
SETTINGS = {"temperature": 0.2, "chat_template_kwargs": {"enable_thinking": False}}
LONGEST_REPLY = 2048


class Proxy(Server):
    """With `warm_up`, it lets one call through and has a single token generated."""

    def __init__(self, upstream: str, log: Path, warm_up: bool = False) -> None:
        super().__init__()
        self.upstream, self.log, self.warm_up = urlsplit(upstream), log, warm_up
        self.connections: list[http.client.HTTPConnection] = []
        self.counts = {"calls": 0, "computed": 0, "cached": 0, "generated": 0}

    def answer(self, path: str, body: Json) -> tuple[int, str, bytes]:
        if self.warm_up and self.connections:
            return 400, "application/json", b'{"error": {"message": "The warm-up is over."}}'
        body |= SETTINGS | {"max_tokens": 1 if self.warm_up else LONGEST_REPLY}
        secure = self.upstream.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = kind(self.upstream.netloc)
        self.connections.append(connection)
        self.note(request=body)
        connection.request("POST", self.upstream.path.rstrip("/") + path.removeprefix("/v1"),
                           json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        content = response.read()
        self.note(status=response.status, reply=content.decode(errors="replace"))
        if response.status == 200:
            self.count(json.loads(content).get("usage", {}))
        return response.status, "application/json", content

    def count(self, usage: Json) -> None:
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens", 0)
        self.counts["calls"] += 1
        self.counts["computed"] += usage.get("prompt_tokens", 0) - cached
        self.counts["cached"] += cached
        self.counts["generated"] += usage.get("completion_tokens", 0)

    def note(self, **entry: Any) -> None:
        with self.log.open("a", encoding="utf-8", errors="replace") as file:
            print(json.dumps({"time": round(time.time(), 2), **entry}, ensure_ascii=False), file=file)

    def server_close(self) -> None:
        """Hangs up on the engine, so that it drops a call which the cap cut short."""
        for connection in self.connections:
            with suppress(OSError):
                if connection.sock:
                    connection.sock.shutdown(socket.SHUT_RDWR)
        super().server_close()
