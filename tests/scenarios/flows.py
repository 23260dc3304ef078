"""Workflows under test: templates as Python values, a scripted business system, and the demo ERP."""

import hashlib
import hmac
import importlib.util
import json
import shutil
import sqlite3
import threading
import urllib.error
import urllib.request
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from harness import DONE, WAITING, Task, read_lines, until, write
from ports import free_port
from scripted import PATIENCE

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "workflows"
ANYTHING = {"type": "object"}


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def in_background(workspace, server):
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    workspace.callback(server.server_close)
    workspace.callback(server.shutdown)
    return server


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_request(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = {
            "method": self.command,
            "path": self.path,
            "headers": dict(self.headers),
            "raw": raw,
            "body": json.loads(raw) if raw else None,
        }
        self.server.requests.append(request)
        script = self.server.script.get(self.path.split("?")[0], [{"ok": True}])
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(request) if callable(reply) else reply
        if reply is None:
            return
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        try:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())
        except ConnectionError:
            pass

    do_GET = do_POST = do_PUT = handle_request


class System(ThreadingHTTPServer):
    """`script` maps a path to its replies, of which the last is repeated. A reply is a body, (status, body),
    None to hang up, or a function of the request. Any other path answers {"ok": true}."""

    request_queue_size = 64

    def __init__(self, workspace, script=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = script or {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        in_background(workspace, self)

    def tool(self, path, level="write", **more):
        confirm = {} if level == "read" or "read_back" in more else {"confirm": "result.ok"}
        return {"level": level, "schema": ANYTHING, "http": {"url": self.url + path}, **confirm, **more}

    def got(self, path):
        return [request for request in self.requests if request["path"].split("?")[0] == path]

    def paths(self):
        return [request["path"] for request in self.requests]


def holding(hold, reply=None):
    """A reply that waits until it is released."""

    def wait(_):
        hold.reached.set()
        hold.released.wait(PATIENCE)
        return reply

    return wait


def fields(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def template(workspace, *steps, name="flow", **more):
    path = workspace.path / "workflows" / f"{name}.yaml"
    write(path, json.dumps({"workflow": name, "steps": steps, **more}, ensure_ascii=False, indent=1))
    return path


class Instance(Task):
    """An instance as a command left it."""

    def __init__(self, workspace, result):
        self.result = result
        [self.last] = result.json["tasks"]
        super().__init__(workspace, self.last["task"])
        self.facts, self.reason = self.last["facts"], self.last.get("reason")

    @property
    def question(self):
        [question] = self.last["approvals"]
        return question

    def decide(self, verdict, *words, expect):
        return Instance(
            self.workspace,
            self.workspace.cadre(verdict, self.question["id"], "--json", *words, expect=expect),
        )

    def approve(self, *words, expect=DONE, **edited):
        return self.decide(
            "approve", *words, *(["--arguments", json.dumps(edited)] if edited else []), expect=expect
        )

    def reject(self, *words, expect):
        return self.decide("reject", *words, expect=expect)


def start(workspace, given=None, *words, name="flow"):
    return workspace.start("workflow", "run", name, "--input", json.dumps(given or {}), "--json", *words)


def run(workspace, given=None, *words, name="flow", expect=DONE):
    return Instance(workspace, start(workspace, given, *words, name=name).finish(expect))


def waiting(workspace, given=None, **more):
    return run(workspace, given, expect=WAITING, **more)


def instances(workspace):
    return sorted(path.name for path in (workspace.path / "tasks").iterdir())


def closed(workspace, name):
    """Waits until the instance has ended, and returns its status."""
    task = Task(workspace, name)
    until(lambda: any(event["type"] == "closed" for event in read_lines(task.journal)))
    return task.events("closed")[0]["status"]


def install_examples(workspace, company="Company A"):
    """Copies the examples into the workspace, with their own ERP. Returns a function that queries it."""
    database = workspace.path.parent / f"{company}.sqlite"
    erp = in_background(workspace, load(EXAMPLES / "erp.py").Erp(str(database), company))
    folder = shutil.copytree(EXAMPLES, workspace.path / "workflows", dirs_exist_ok=True)
    registry = folder / "registry.yaml"
    registry.write_text(registry.read_text().replace("http://127.0.0.1:8790", erp.url))

    def query(sql):
        with closing(sqlite3.connect(database)) as db:
            return db.execute(sql).fetchall()

    return query


def example(name, **changes):
    return {**json.loads((EXAMPLES / f"{name}.json").read_text()), **changes}


def serve(workspace, port=None):
    """Starts `cadre serve`. The command's `url` is where it listens."""
    port = port or free_port()
    command = workspace.start("serve", "--port", port)
    command.port, command.url = port, f"http://127.0.0.1:{port}"
    command.said = ""
    while "Serving" not in command.said:
        line = command.stderr.readline()
        assert line, command.said
        command.said += line
    return command


def post(url, body, headers=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(url, data, headers or {}), timeout=PATIENCE) as answer:
            return answer.status, json.load(answer)
    except urllib.error.HTTPError as refusal:
        return refusal.code, json.load(refusal)


def signature(secret, data):
    return "sha256=" + hmac.new(secret.encode(), data, hashlib.sha256).hexdigest()


def hook(workspace, server, event, body, secret=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    secret = secret or (workspace.path / "private" / f"webhook.{unquote(event)}.key").read_text()
    return post(f"{server.url}/hooks/{event}", data, {"X-Cadre-Signature": signature(secret, data)})
