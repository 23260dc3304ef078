"""Who gets into `cadre serve`, and how far."""

import functools
import http.client
import json
import re
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest
from api import ANY, serve, stop
from flows import hook, run, template
from harness import BAD_INPUT, FAILED, WAITING, Task, until, write
from office import Office, delegate
from ports import free_port
from projects import Project, finish, play, put, send, team_text
from scripted import Hold, call, say

PASSWORD = "correct horse 电池"
NOTE = {"step": "note", "set": {"seen": "${trigger}"}}


def sign_in(api, name, password=PASSWORD, **more):
    stranger = api.other()
    stranger.post("/api/session", {"name": name, "password": password}, **more)
    return stranger


def ask(client, role="lead"):
    """The name of the conversation that answered."""
    body = {"model": role, "messages": [{"role": "user", "content": "Please list the fruit."}]}
    return client.post("/v1/chat/completions", body)["id"].removeprefix("chatcmpl-")


def test_the_link_signs_the_owner_in_and_the_browser_stays_so_after_a_restart(workspace):
    api = serve(workspace)
    stranger = api.other()
    stranger.get("/api/me", expect=401)
    for key in ("0" * 64, ""):
        stranger.get("/sign-in", key=key, expect=303)
        assert "Set-Cookie" not in stranger.last.headers
    stranger.get(api.link.removeprefix(api.url), expect=303)
    assert re.search("; HttpOnly; SameSite=Strict$", stranger.last.headers["Set-Cookie"])
    stop(api.server)
    assert serve(workspace, api.server.port).link == api.link and api.get("/api/me")["name"] == "owner"
    assert workspace.cadre("account", "link", "--port", api.server.port).stdout.strip() == api.link
    workspace.cadre("account", "sign-out", "owner")
    api.get("/api/me", expect=401)
    stranger.get(api.link.removeprefix(api.url), expect=303)
    assert "Set-Cookie" not in stranger.last.headers


def test_the_link_is_kept_out_of_systemd_s_log(workspace):
    workspace.environment["JOURNAL_STREAM"] = "8:1"
    command = workspace.start("serve", "--port", free_port())
    assert "Listening" in command.stderr.readline() and "`cadre account link`" in command.stderr.readline()


def test_host_and_origin_are_checked_but_not_for_signed_webhooks(workspace):
    workspace.configure("serve", names=["office.lan"], url="https://Cadre.example.com:443/")
    template(workspace, NOTE, trigger={"type": "webhook", "event": "e"})
    api = serve(workspace)
    for host in ("localhost:1", "[::1]:1", "192.168.1.5", "OFFICE.lan:8765", "cadre.example.com"):
        api.get("/api/me", headers={"Host": host})
    for host in ("other.example", "127.0.0.1.other.example", "other.example@localhost", "localhost/x", ""):
        for path in ("/api/me", "/", "/health"):
            api.get(path, headers={"Host": host}, expect=421)
    for origin in (api.url, "https://cadre.example.com"):
        api.post("/api/config/reload", headers={"Origin": origin})
    for origin in ("null", "http://127.0.0.1:1", "http://cadre.example.com", api.url + ".other.example"):
        api.post("/api/config/reload", headers={"Origin": origin}, expect=403)
    api.get("/api/me", headers={"Sec-Fetch-Site": "same-site"}, expect=401)
    assert hook(workspace, api.server, "e", {})[0] == 202
    api.post("/hooks/e", {}, headers={"Host": "proxy.example", "Origin": "null"}, expect=401)


def test_passwords_sessions_and_tokens_from_the_command_line_hold_at_once(workspace, tmp_path):
    api = serve(workspace)
    workspace.cadre("account", "add", "小安", "operator", "workflow=orders", "role=writer")
    sign_in(api, "小安", "", expect=401)
    write(tmp_path / "typed", PASSWORD + "\r\n")
    with open(tmp_path / "typed") as typed:
        workspace.cadre("account", "password", "小安", stdin=typed)
    browser, other = (sign_in(api, " 小安").with_cookie() for _ in range(2))
    token = workspace.cadre("account", "token", "小安", "phone", "--json").json
    program = api.other(Authorization=f"Bearer {token['token']}")
    assert program.get("/api/me")["workflows"] == ["orders"]
    assert f"{token['id']}: phone" in workspace.cadre("account", "list").stdout

    file = workspace.path / "private" / "accounts.json"
    assert file.stat().st_mode & 0o077 == 0 and "$argon2id$" in file.read_text()
    assert token["token"] not in file.read_text() and "horse" not in file.read_text()

    browser.put("/api/me/password", {"password": "wrong", "new_password": "another one"}, expect=403)
    browser.put("/api/me/password", {"password": PASSWORD, "new_password": "another one"})
    browser = browser.with_cookie()
    other.get("/api/me", expect=401)
    workspace.cadre("account", "set", "小安", "viewer")
    assert [program.get("/api/me")[key] for key in ("kind", "workflows")] == ["viewer", []]
    browser.delete("/api/session")
    browser.get("/api/me", expect=401)
    workspace.cadre("account", "revoke", "小安", token["id"])
    program.get("/api/me", expect=401)

    write(file, "{")
    api.get("/api/me", expect=401)
    assert "damaged" in workspace.cadre("account", "list", expect=FAILED).stderr


def test_a_mistaken_account_is_refused_with_its_reason(workspace):
    api = serve(workspace)
    api.account("ann", "viewer")
    for account, reason in [
        ({"name": "ANN"}, "already"), ({"name": "Owner"}, "link"), ({"name": "a:b"}, "letters"),
        ({"name": "../a"}, "letters"), ({"name": "a\n"}, "letters"), ({"password": "short"}, "8 to 256"),
        ({"kind": "boss"}, "operator"), ({"roles": ["wrter"]}, "writer"), ({"workflows": ["a"]}, "operator"),
        ({"kind": "viewer", "roles": ["writer"]}, "device"),
    ]:
        assert reason in api.post("/api/accounts", {"name": "bo", "kind": "device", **account},
                                  expect=400)["error"]
    api.patch("/api/accounts/owner", {"kind": "viewer"}, expect=400)
    api.delete("/api/accounts/owner", expect=400)
    api.patch("/api/accounts/bo", {"kind": "viewer"}, expect=404)
    assert [account["name"] for account in api.get("/api/accounts")["accounts"]] == ["owner", "ann"]
    for words in ([], ["add", "bo"], ["add", "bo", "device", "writer"], ["add", "bo", "device", ""]):
        workspace.cadre("account", *words, expect=BAD_INPUT)


def test_guesses_are_limited_even_when_they_come_at_once(workspace):
    api = serve(workspace)
    for name in ("ann", "bo"):
        api.account(name, "viewer", password=PASSWORD)
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda _: sign_in(api, "ann", "wrong", expect=ANY).last.status, range(8))
    assert sorted(statuses) == [401] * 5 + [429] * 3
    assert 0 < int(sign_in(api, "ann", expect=429).last.headers["Retry-After"]) <= 300
    sign_in(api, "bo")


def test_every_route_refuses_every_kind_of_account_that_it_is_not_for(workspace):
    api = serve(workspace)
    clients = {kind: api.account(kind, kind) for kind in ("operator", "viewer", "device")}
    public = set()
    for method, path, operation in api.description.operations:
        target = re.sub(r"\{\w+\}", "x", path)
        if operation.get("security") == []:
            public.add(path)
            continue
        api.other().request(method, target, expect=401)
        for kind in clients.keys() - operation["x-accounts"]:
            clients[kind].request(method, target, expect=403)
        if method != "GET" and "viewer" in operation["x-accounts"]:
            assert path in ("/api/session", "/api/me/password") or "export" in path, path
    assert public == {"/health", "/api/openapi.json", "/sign-in", "/api/session", "/hooks/{event}",
                      "/callbacks/{address}"}


@pytest.fixture
def company(workspace):
    """A task of each scope, the clients of the owner and four accounts, and their streams."""
    def lead(body):
        return delegate() if len(body["messages"]) == 2 else say("Noted.")

    def worker(body):
        return call("write", path="outbox/a.txt", content="pear") if len(body["messages"]) == 2 else "Listed."

    Office(workspace, lead=lead, worker=worker)
    for name in ("orders", "wages"):
        template(workspace, NOTE, name=name)
    api = serve(workspace)
    clients = {"operator": api.account("op", "operator", workflows=["orders"], projects=["task-002"]),
               "owner": api,
               "viewer": api.account("eye", "viewer"), "kid": api.account("kid", "device", roles=["lead"]),
               "kid2": api.account("kid2", "device", roles=["lead"])}
    heard = {name: workspace.enter_context(client.events()) for name, client in clients.items()}
    tasks = {"thread": ask(clients["kid"]), "run": "run-001", "owner's": ask(api), "owner's run": "run-002",
             "orders": run(workspace, name="orders").name, "wages": run(workspace, name="wages").name}
    plain = workspace.task("List the fruit.", name="task-001")
    plain.run("--role", "writer")
    for what in ("own project", "project"):
        tasks[what] = api.post("/api/projects", {"goal": f"Begin the {what}.", "team": "writing"})["task"]
        api.post(f"/api/tasks/{tasks[what]}/cancel")
    return {**tasks, "plain": plain.name}, clients, heard


def test_routes_files_lists_and_events_show_an_account_only_its_own(workspace, company):
    tasks, clients, heard = company
    sees = {"owner": set(tasks), "operator": {"orders", "own project"}, "kid": {"thread", "run"},
            "viewer": {"orders", "wages", "plain", "own project", "project"}, "kid2": set()}
    api = clients["owner"]
    for name in tasks.values():
        write(workspace.path / "tasks" / name / "outbox" / "b.txt", "plum")
    for who, client in clients.items():
        hidden = [name for what, name in tasks.items() if what not in sees[who]]
        for what, name in tasks.items():
            client.get(f"/api/tasks/{name}/files/outbox/b.txt", expect=404 if name in hidden else 200)
        for method, path, operation in api.description.operations if hidden else []:
            for name in hidden if "{task}" in path else []:
                client.request(method, re.sub(r"\{\w+\}", "x", path.replace("{task}", name)), expect=ANY)
                assert client.last.status in (403, 404), (who, method, path, name)
            if method == "GET" and "{" not in path and path not in ("/api/events", "/api/openapi.json"):
                client.get(path, expect=ANY)
                assert not [name for name in hidden if name.encode() in client.last.data], (who, path)
    stop(api.server)
    for who, events in heard.items():
        assert {notice.get("task") for notice in events} - {None} == {tasks[what] for what in sees[who]}, who


def test_a_stream_ends_with_its_account(workspace):
    template(workspace, NOTE)
    api = serve(workspace)
    with api.account("eye", "viewer").events() as events:
        workspace.cadre("account", "remove", "eye")
        run(workspace)
        assert list(events) == []


def test_a_file_cannot_be_script_or_lie_outside_its_task(workspace):
    outbox = workspace.task("Make a page.").path / "outbox"
    for name in ("a.html", "a.js", "报告\".svg"):
        write(outbox / name, "alert(1)")
    (outbox / "link.txt").symlink_to(workspace.path / "private" / "owner.key")
    api, files = serve(workspace), "/api/tasks/task-001/files/outbox"
    for name in ("a.html", "a.js", "报告\".svg"):
        api.get(f"{files}/{name}")
        assert api.last.headers["Content-Security-Policy"].endswith("; sandbox")
        assert api.last.headers["X-Content-Type-Options"] == "nosniff"
        assert "script" not in api.last.headers["Content-Type"]
    for path in ("link.txt", "../../../private/owner.key", "%2e%2e/%2e%2e/%2e%2e/private/owner.key", "."):
        api.get(f"{files}/{path}", expect=404)
    for name in ("..", "%2e%2e", "."):
        api.get(f"/api/tasks/{name}/files/private/owner.key", expect=404)


def test_tls(workspace):
    def make(name):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                        "-nodes", "-subj", "/CN=cadre", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                        f"{name}.key", "-out", f"{name}.pem"], cwd=workspace.path, check=True,
                       capture_output=True)

    def refusal(**keys):
        workspace.configure("serve", **keys)
        return workspace.cadre("serve", "--port", free_port(), expect=BAD_INPUT).stderr

    make("own")
    make("other")
    assert "both" in refusal(certificate="own.pem")
    assert "serve.key" in refusal(key="missing.key")
    assert "its own key" in refusal(key="other.key")
    workspace.configure("serve", key="own.key")
    trust = ssl.create_default_context(cafile=workspace.path / "own.pem")
    api = serve(workspace, connect=functools.partial(http.client.HTTPSConnection, context=trust))
    assert api.link.startswith("https://127.0.0.1:")
    with api.events() as events:
        api.account("ann", "viewer", password=PASSWORD)
        events.until(type="accounts")
    assert sign_in(api, "ann").last.headers["Set-Cookie"].endswith("; Secure")
    hold = Hold()
    workspace.model([{**say("Too late."), "hold": hold}])
    api.post("/api/config/reload")
    with closing(api.server.connect("127.0.0.1", api.server.port)) as connection:
        body = {"model": "lead", "messages": [{"role": "user", "content": "Hello."}]}
        connection.request("POST", "/v1/chat/completions", json.dumps(body), api.headers)
        hold.wait()
        connection.sock.setblocking(False)
        with suppress(ssl.SSLWantReadError):
            connection.sock.unwrap()
    until(lambda: Task(workspace, "lead-api-001").events("stopped"))


@pytest.mark.parametrize("replies, setting", [
    ([call("host_exec", command="true")], "rounds=9"),
    ([put("n.txt", "1"), send("Bob", "Check it."), finish()], "rounds=1"),
    ([put("n.txt", "1"), finish()], "tokens=10"),
])
def test_an_operator_cannot_let_code_out_or_raise_a_budget(workspace, replies, setting):
    project = Project(workspace)
    write(workspace.path / "team.md", team_text().replace("exec", "host_exec"))
    workspace.model(play(Ann=[send("Cy", "Do it."), finish()], Cy=replies))
    project.send("Count.", "--set", setting, expect=WAITING)
    operator = serve(workspace).account("op", "operator", projects=["task-001"])
    [question] = operator.get("/api/approvals")["approvals"]
    assert not question["may_decide"]
    operator.post(f"/api/approvals/{question['id']}", {"verdict": "approved"}, expect=403)


def test_uploads_on_their_way_count_against_the_quota(workspace):
    api = serve(workspace)
    device = api.account("tablet", "device", roles=["lead"])
    with ExitStack() as stack:
        for _ in range(2):
            slow = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", api.server.port)))
            slow.request("POST", "/api/uploads?name=a", b"",
                         {"Authorization": f"Bearer {device.token}", "Content-Length": 1 << 30})
        until(lambda: sum(path.stat().st_size for path in workspace.path.glob(".cadre/uploads/*")) == 2 << 30)
        device.post("/api/uploads", b"pear", name="b.txt", expect=429)
        assert api.upload("b.txt", "pear")
    until(lambda: not list(workspace.path.glob(".cadre/uploads/*part*")))
    assert device.upload("b.txt", "pear")


def test_an_account_has_a_limit_of_event_streams(workspace):
    api = serve(workspace)
    with ExitStack() as stack:
        for _ in range(256):
            stack.enter_context(api.events())
        api.get("/api/events", expect=429)


def test_a_workflow_cannot_delegate_its_files_out_of_their_masks(workspace):
    workspace.configure("role.executor", tools=["write", "delegate"], delegates=["writer"])
    template(workspace,
             {"step": "work", "agent": "executor", "brief": "Write a.md.", "outputs": ["outbox/a.md"]})
    workspace.model([delegate(role="writer"), call("write", path="outbox/a.md", content="A"), say("Ready.")])
    [refused] = run(workspace, {}).events("result", tool="delegate")
    assert "cannot delegate" in refused["text"] and not list(workspace.path.glob("tasks/run-*"))
