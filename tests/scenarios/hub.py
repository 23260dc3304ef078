"""Hugging Face, played on loopback."""

import hashlib
import json
import struct
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from flows import in_background
from scripted import PATIENCE

QWEN_4B = "Qwen3-4B-Q4_K_M.gguf"
MODEL = b"GGUF" + struct.pack("<IQQ", 3, 0, 0) + bytes(100_000)  # sound, with no tensors


class HubHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub = self.server
        files = next((files for name, files in hub.repositories.items() if f"/{name}/" in self.path), None)
        if files is None:
            self.answer(403, b"")
        elif self.path.startswith("/api/"):
            self.answer(200, json.dumps([listed(*file) for file in files.items()]).encode())
        else:
            hub.ranges.append(self.headers["Range"])
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.takes_ranges else 0
            data = hub.tamper(files[self.path.rsplit("/", 1)[1]])[start:]
            self.answer(206 if start else 200, data, hub.bytes_per_answer)

    def answer(self, status, data, limit=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        hold = self.server.hold if "/resolve/" in self.path else None
        first = len(data) // 2 if hold else 0
        with suppress(ConnectionError):
            self.wfile.write(data[:first])
            if hold:
                hold.reached.set()
                hold.released.wait(PATIENCE)
            self.wfile.write(data[first:limit])


def listed(name, data):
    blob = b"blob %d\0" % len(data) + data
    entry = {"path": name, "size": len(data), "oid": hashlib.sha1(blob).hexdigest()}
    return entry if name.endswith(".json") else {**entry, "lfs": {"oid": hashlib.sha256(data).hexdigest()}}


class Hub(ThreadingHTTPServer):
    """With a `hold`, each file stops half way until that is released."""

    def __init__(self, workspace, weights=MODEL):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.repositories = {"Qwen3-4B-GGUF": {QWEN_4B: weights}}
        self.ranges, self.takes_ranges, self.bytes_per_answer, self.tamper = [], True, None, bytes
        self.hold = None
        self.url = workspace.environment["HF_ENDPOINT"] = f"http://127.0.0.1:{self.server_port}"
        in_background(workspace, self)
