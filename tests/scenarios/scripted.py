"""A scripted OpenAI-compatible model server on loopback, which can also play llama-server.

    with ScriptedServer([call("read", path="inbox/a.txt"), say("done")]) as server:
        ...  # base_url = server.url; afterwards server.chats holds the bodies of the chat requests

The script is a list of replies, or a function from a request's body to a reply. A reply is a string or a
dictionary, which the functions below make. Its keys, all optional:

    content, reasoning, calls    what the model says; each call has a name, arguments and perhaps an id
    finish, usage                replace the usual finish_reason and token counts
    events                       the stream's events, exactly: dictionaries or text, with no [DONE] added
    status, body, headers        a plain HTTP answer instead of a stream
    drop                         close the connection halfway through the stream
    hold                         a Hold to wait for before answering
    stall                        after the events, stay silent until the client leaves
"""

import json
import os
import select
import shlex
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SMALL, LARGE = 1_700_000_000, 8_000_000_000
PATIENCE = 60


def say(content, **more):
    """A reply in words, or in JSON if `content` is not a string."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return {"content": text, **more}


def call(name, /, **arguments):
    return {"calls": [{"name": name, "arguments": arguments}]}


def fault(status, message="scripted fault", **more):
    return {"status": status, "body": {"error": {"message": message}}, **more}


class Hold:
    """Keeps a request open: {**say("hi"), "hold": hold}, then hold.wait() and hold.release()."""

    def __init__(self):
        self.reached = threading.Event()
        self.released = threading.Event()

    def wait(self):
        assert self.reached.wait(PATIENCE), "the held request never came"

    def release(self):
        self.released.set()


def count_tokens(text):
    return len(text.encode()) // 4 + 1


def render_prompt(body):
    return json.dumps([body.get("tools", []), body["messages"]], ensure_ascii=False)


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def halves(text):
    return [part for part in (text[:len(text) // 2], text[len(text) // 2:]) if part]


def events_of(reply, body, number):
    events = [delta(reasoning_content=part) for part in halves(reply.get("reasoning", ""))]
    events += [delta(content=part) for part in halves(reply.get("content", ""))]
    for index, item in enumerate(reply.get("calls", [])):
        arguments = item["arguments"]
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        opening = {"index": index, "id": item.get("id", f"call_{number}_{index}"), "type": "function"}
        events.append(delta(tool_calls=[{**opening, "function": {"name": item["name"], "arguments": ""}}]))
        events += [delta(tool_calls=[{"index": index, "function": {"arguments": p}}]) for p in halves(text)]
    if reply.get("drop"):
        return events[:-1]
    usage = {"prompt_tokens": count_tokens(render_prompt(body)), "completion_tokens": len(events)}
    finish = reply.get("finish", "tool_calls" if reply.get("calls") else "stop")
    return events + [delta(finish), {"choices": [], "usage": reply.get("usage", usage)}, "[DONE]"]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_request(self):
        size = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(size)) if size else None
        scripted = self.server.scripted
        scripted.record({"path": self.path, "headers": dict(self.headers), "body": body})
        try:
            if self.path.endswith("/chat/completions"):
                self.send_reply(body, *scripted.next_reply(body))
            else:
                self.send_json(*scripted.probe(self.path, body))
        except ConnectionError:
            pass  # The client was cancelled or killed.

    do_GET = do_POST = handle_request

    def send_json(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def send_reply(self, body, reply, number):
        if "hold" in reply:
            reply["hold"].reached.set()
            reply["hold"].released.wait(PATIENCE)
        if "status" in reply:
            self.send_json(reply["status"], reply.get("body", ""), reply.get("headers"))
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in reply["events"] if "events" in reply else events_of(reply, body, number):
            self.wfile.write(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
        if reply.get("stall"):
            select.select([self.connection], [], [], PATIENCE)


class ScriptedServer:
    """With llama=True it has /props and counts tokens. `routes` maps other paths to [status, body]."""

    def __init__(self, script=(), *, llama=False, window=8192, n_params=LARGE, tools=True, slots=4,
                 routes=None, log=None):
        self.script = script if callable(script) else list(script)
        self.requests = []  # of every kind, each with its path, headers and body
        self.chats = []
        self.log = log
        self.llama = llama
        self.lock = threading.Lock()
        self.routes = {"/health": (200, {"status": "ok"}),
                       "/v1/models": (200, {"data": [{"id": "scripted"}]})}
        if llama:
            meta = {"n_ctx": window, "n_ctx_train": 131072, "n_params": n_params}
            self.routes["/v1/models"] = (200, {"data": [{"id": "scripted", "meta": meta}]})
            self.routes["/props"] = (200, {"default_generation_settings": {"n_ctx": window},
                                           "total_slots": slots,
                                           "chat_template_caps": {"supports_tools": tools}})
        self.routes.update(routes or {})
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.scripted = self
        self.url = f"http://127.0.0.1:{self.http.server_port}/v1"
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.http.shutdown()
        self.http.server_close()

    def record(self, request):
        with self.lock:
            self.requests.append(request)
            if self.log:
                append_line(self.log, request)

    def next_reply(self, body):
        with self.lock:
            number = len(self.chats)
            self.chats.append(body)
        if callable(self.script):
            reply = self.script(body)
        else:
            reply = self.script[number] if number < len(self.script) else fault(410, "the script has run out")
        return (say(reply) if isinstance(reply, str) else reply), number

    def probe(self, path, body):
        if path in self.routes:
            return self.routes[path]
        if self.llama and path == "/apply-template":
            return 200, {"prompt": render_prompt(body)}
        if self.llama and path == "/tokenize":
            return 200, {"tokens": [0] * count_tokens(body["content"])}
        return 404, {"error": {"message": "not found"}}

    def install_engine(self, folder):
        """Writes folder/llama-server, which passes its Unix socket on to this server, and returns its path.

        It loads any model file that starts with GGUF and does not hold the word "broken".
        """
        program = Path(folder) / "llama-server"
        program.parent.mkdir(parents=True, exist_ok=True)
        words = [sys.executable, os.path.abspath(__file__), "engine", str(folder), str(self.http.server_port)]
        program.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        program.chmod(0o755)
        return program


def engine_launches(folder):
    """Each start of the engine that was installed in `folder`: its pid, group, arguments and environment."""
    path = Path(folder) / "launches.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def append_line(path, value):
    with open(path, "a") as file:
        file.write(json.dumps(value) + "\n")


def relay(client, port):
    with client, socket.create_connection(("127.0.0.1", port)) as server:
        try:
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                (server if source is client else client).sendall(data)
        except ConnectionError:
            pass


def play_engine(folder, port, *arguments):
    if "--version" in arguments:
        print("version: 1 (scripted)")
        return
    launch = {"pid": os.getpid(), "group": os.getpgrp(), "arguments": arguments}
    append_line(Path(folder) / "launches.jsonl", {**launch, "environment": dict(os.environ)})
    if b"broken" in Path(arguments[arguments.index("-m") + 1]).read_bytes():
        sys.exit("llama_model_load: error loading model: tensor data is not within the file bounds")
    listener = socket.create_server(arguments[arguments.index("--host") + 1], family=socket.AF_UNIX)
    while True:
        threading.Thread(target=relay, args=(listener.accept()[0], int(port)), daemon=True).start()


def serve(folder, options):
    """For tests in C: prints the URL, logs to folder/requests.jsonl, and ends with standard input."""
    with ScriptedServer(**json.loads(options), log=Path(folder) / "requests.jsonl") as server:
        server.install_engine(folder)
        print(server.url, flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    {"engine": play_engine, "serve": serve}[sys.argv[1]](*sys.argv[2:])
