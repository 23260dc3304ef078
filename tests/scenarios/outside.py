"""What the tests of outside tools share: the reference MCP servers, and small servers on loopback."""

import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import WAITING, until

HERE = Path(__file__).parent
SERVERS = HERE.parents[1] / "build-servers"
SDK_PYTHON = str(SERVERS / "python/bin/python")


def install_reference_servers():
    subprocess.run([HERE.parents[1] / "scripts/get-test-servers"], check=True)


def node_server(name, *arguments):
    script = SERVERS / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
    return {"command": "node", "args": [str(script), *map(str, arguments)]}


def stub_server(*arguments):
    return {"command": sys.executable, "args": ["-S", str(HERE / "mcp_stub.py"), *map(str, arguments)]}


def start_listener(stack, command, port, **options):
    """Starts a server that `stack` will stop, and waits until it listens."""
    server = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(server.terminate)

    def is_listening():
        try:
            assert server.wait(0.02) is None, f"{command} has exited"
        except subprocess.TimeoutExpired:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

    until(is_listening)
    return server


def asked(task, name, /, *words, **arguments):
    """Calls a tool by hand, and returns the question that it waits on."""
    [question] = task.tool(name, "--json", *words, expect=WAITING, **arguments).json["approvals"]
    return question


def lose_outcome(task):
    """Leaves the journal as a crash just after the last call's intent would."""
    lines = task.journal.read_bytes().splitlines(keepends=True)
    task.journal.write_bytes(b"".join(lines[:task.events("call")[-1]["seq"]]))


def offered(chat):
    return [tool["function"]["name"] for tool in chat.get("tools", [])]


class Site(ThreadingHTTPServer):
    """Serves `pages`: a path without its query, to (status, headers, body) or a function of the request."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.server.requests.append(self)
            page = self.server.pages.get(self.path.split("?")[0], (404, {}, ""))
            status, headers, body = page(self) if callable(page) else page
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            try:
                self.wfile.write(body if isinstance(body, bytes) else body.encode())
            except ConnectionError:
                pass  # The client had had enough.

        do_POST = do_DELETE = do_GET

    def __init__(self, workspace, pages):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.pages, self.requests = pages, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        workspace.callback(self.server_close)
        workspace.callback(self.shutdown)
