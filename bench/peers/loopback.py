"""A JSON server on loopback that runs for the length of a `with` block. A subclass gives the answers."""
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, kind, content = self.server.answer(self.path, body)
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass  # the client was stopped at the cap

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def answer(self, path: str, body: Json) -> tuple[int, str, bytes]:
        """The status, content type and content."""
        raise NotImplementedError

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
