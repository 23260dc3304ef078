"""`cadre serve`, and a client that checks each answer against the server's own OpenAPI description.

    def test_an_operator_sees_its_workflow(workspace):
        api = serve(workspace)
        ann = api.account("ann", "operator", workflows=["orders"])
        assert ann.get("/api/me")["workflows"] == ["orders"]
        ann.get("/api/accounts", expect=403)

A request must succeed unless the test names the status that it expects.
"""

import functools
import http.client
import json
import re
import threading
from contextlib import closing, contextmanager
from urllib.parse import quote, urlencode, urlsplit

import flows
from jsonschema import Draft202012Validator, RefResolver
from scripted import PATIENCE

ANY = object()  # as `expect`


class Description:
    def __init__(self, document):
        self.document = document
        self.operations = [(method.upper(), path, operation) for path, item in document["paths"].items()
                           for method, operation in item.items()]

    def operation(self, method, path):
        """The last parameter of a path may hold slashes, so the one with the most fixed text wins."""
        def fits(pattern):
            return re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", re.sub(r"\{\w+\}$", ".+", pattern)), path)
        found = [(len(re.sub(r"\{\w+\}", "", pattern)), operation)
                 for verb, pattern, operation in self.operations if verb == method and fits(pattern)]
        return max(found, key=lambda pair: pair[0])[1] if found else None

    def validate(self, schema, value):
        Draft202012Validator(schema, resolver=RefResolver("", self.document)).validate(value)

    def check(self, method, path, answer):
        operation = self.operation(method, path)
        if not operation:
            assert answer.status >= 400 or not path.startswith(("/api/", "/v1/")), f"{path} is not described"
            return
        responses = operation["responses"]
        assert str(answer.status) in responses or answer.status >= 400, f"{answer.status} is not described"
        response = responses.get(str(answer.status), responses["default"])
        if "$ref" in response:
            response = self.document["components"]["responses"][response["$ref"].split("/")[-1]]
        content, kind = response.get("content", {}), answer.headers.get_content_type()
        assert kind in content or "*/*" in content or not answer.data, f"{kind} is not described"
        if kind == "application/json" and kind in content:
            self.validate(content[kind]["schema"], json.loads(answer.data))


class Events:
    def __init__(self, client, answer):
        self.client, self.answer, self.seen = client, answer, []

    def __iter__(self):
        """Each notice, until the server ends the stream."""
        for line in self.answer:
            if line.startswith(b"data: "):
                self.seen.append(json.loads(line[6:]))
                self.client.description.validate({"$ref": "#/components/schemas/Notice"}, self.seen[-1])
                yield self.seen[-1]

    def until(self, **members):
        return next(notice for notice in self if members.items() <= notice.items())


class Client:
    """`headers` go with every request. `last` is this thread's last answer, with its status and headers."""

    def __init__(self, server, description=None, headers=None):
        self.server, self.url, self.link = server, server.url, server.link
        self.headers = headers or {}
        self.local = threading.local()
        self.description = description

    @property
    def last(self):
        return self.local.answer

    def send(self, method, path, body=None, headers=None, **query):
        """The open connection and its answer, unread."""
        address = urlsplit(self.url)
        connection = self.server.connect(address.hostname, address.port, timeout=PATIENCE)
        target = quote(path, safe="/%?=&") + ("?" + urlencode(query, doseq=True) if query else "")
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, target, data, {**self.headers, **(headers or {})})
        return connection, connection.getresponse()

    def request(self, method, path, body=None, *, expect=None, headers=None, **query):
        """The answer's JSON, or else its bytes."""
        connection, answer = self.send(method, path, body, headers, **query)
        with closing(connection):
            answer.data = answer.read()
        self.local.answer = answer
        wanted = expect is ANY or (answer.status == expect if expect else answer.status < 300)
        assert wanted, f"{method} {path}: {answer.status} {answer.data.decode(errors='replace')}"
        if self.description:
            self.description.check(method, path.split("?")[0], answer)
        is_json = answer.headers.get_content_type() == "application/json"
        is_file = "Content-Disposition" in answer.headers
        return json.loads(answer.data) if is_json and not is_file else answer.data

    get = functools.partialmethod(request, "GET")
    post = functools.partialmethod(request, "POST")
    put = functools.partialmethod(request, "PUT")
    patch = functools.partialmethod(request, "PATCH")
    delete = functools.partialmethod(request, "DELETE")

    def upload(self, name, content):
        """The upload's id."""
        data = content if isinstance(content, bytes) else content.encode()
        return self.post("/api/uploads", data, name=name)["upload"]

    def other(self, **headers):
        """A client of the same server with only these headers: by default, a stranger."""
        return Client(self.server, self.description, headers)

    def with_cookie(self):
        """A client with the cookie that the last answer set."""
        return self.other(Cookie=self.last.headers["Set-Cookie"].split(";")[0])

    def account(self, name, kind, **grants):
        """Adds an account, and returns a client with its `token`."""
        self.post("/api/accounts", {"name": name, "kind": kind, **grants})
        return self.with_token(name)

    def with_token(self, name):
        token = self.post(f"/api/accounts/{name}/tokens", {"label": "test"})["token"]
        client = self.other(Authorization=f"Bearer {token}")
        client.token = token
        return client

    @contextmanager
    def events(self):
        """Nothing that happens inside the block is missed."""
        connection, answer = self.send("GET", "/api/events")
        with closing(connection):
            assert answer.status == 200, answer.read()
            events = Events(self, answer)
            events.until(type="hello")
            yield events


def stop(server):
    """A clean end is what lets the sanitizers report."""
    if server.poll() is None:
        server.terminate()
        server.finish()


def serve(workspace, port=None, connect=http.client.HTTPConnection):
    """Starts the server, and returns a client that followed the owner's link. `server` is the command."""
    server = flows.serve(workspace, port)
    workspace.callback(stop, server)
    server.link = re.search(r"\S+/sign-in\?\S+", server.said)[0]
    server.connect = connect
    stranger = Client(server)
    stranger.description = Description(stranger.get("/api/openapi.json"))
    stranger.get("/sign-in?" + urlsplit(server.link).query, expect=303)
    return stranger.with_cookie()
