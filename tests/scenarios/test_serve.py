"""The server itself: its description, bad requests, uploads, metrics, changed settings and /v1."""

import json
import os
import random
import re
import subprocess
from contextlib import closing
from urllib.parse import quote, urlencode

from api import serve, stop
from flows import run, template
from harness import until, write
from office import Office, delegate, said_to, tools_of
from outside import HERE, SDK_PYTHON, install_reference_servers
from ports import free_port
from scripted import PATIENCE, Hold, call, delta, engine_launches, fault, say
from test_flow_steps import sure
from test_host import MODEL_FILE

HELLO = [{"role": "user", "content": "Please greet me."}]


def outside_client(action, client):
    install_reference_servers()
    words = [SDK_PYTHON, HERE / "clients.py", action, client.url, client.token]
    return json.loads(
        subprocess.run(words, stdout=subprocess.PIPE, env={}, check=True, timeout=PATIENCE).stdout
    )


def answer(api, role="lead", messages=HELLO, **more):
    return api.post("/v1/chat/completions", {"model": role, "messages": messages}, **more)


def text_of(completion):
    return completion["choices"][0]["message"]["content"]


def test_the_description_is_valid_and_has_a_route_for_each_operation(workspace):
    api = serve(workspace)
    assert outside_client("openapi", api.with_token("owner")) == []
    assert [path for _, path, operation in api.description.operations if "x-accounts" not in operation] == []


def test_a_bad_request_is_told_what_is_wrong(workspace):
    api = serve(workspace)
    for body, reason in [
        (b"{", "line 1"),
        (b"", "JSON"),
        (b"[" * 200 + b"]" * 200, "nested"),
        ([1, 2], "keys"),
        ({"name": "a"}, "kind"),
        ({"name": "a", "kind": "viewer", "role": []}, "roles"),
        (b'{"name": "\xff"}', "JSON"),
    ]:
        assert reason in api.post("/api/accounts", body, expect=400)["error"]
    assert api.post("/api/accounts", b'\xef\xbb\xbf{"name": "a",\r\n"kind": "viewer"}')["name"] == "a"
    assert "limit" in api.get("/api/tasks", limit="many", expect=400)["error"]
    assert "limit" in api.get("/api/tasks", limt=3, expect=400)["error"]
    for path in (
        "/api",
        "/api/nothing",
        "/api/tasks/%ff",
        "/assets/nothing.js",
        "/assets/../api/system.yaml",
    ):
        api.get(path, expect=404)
    api.put("/api/accounts", {}, expect=405)
    assert api.last.headers["Allow"] == "GET, POST"
    api.post("/api/accounts", headers={"Content-Length": str(3 << 20)}, expect=413)
    api.other().post("/api/uploads", headers={"Content-Length": str(3 << 20)}, name="a", expect=401)


ODD_TEXTS = ["", " ", "..", "../config.toml", "/", "%s%n", "\"' OR *", "a:b", "a:1", "{x}", "名\u202e", "a\nb",
             "x" * 300,
             "task-001", "task-001:1", "team.md", "writer", "flow", "inbox/request.md"]
ODD_NUMBERS = [0, -1, 1, 2**31, 2**63 - 1]


def odd_value(chance, description, schema):
    """Mostly one that the schema lets through, so that it reaches the route."""
    if "$ref" in schema:
        schema = description.document["components"]["schemas"][schema["$ref"].split("/")[-1]]
    kind = schema.get("type", "string")
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if kind == "object":
        return {name: odd_value(chance, description, inner) for name,
                inner in schema.get("properties", {}).items()
                if name in schema.get("required", []) or chance.random() < 0.3}
    if kind == "array":
        return [odd_value(chance, description, schema.get("items", {})) for _ in range(chance.randrange(3))]
    return chance.choice({"integer": ODD_NUMBERS, "boolean": ["true", "false"]}.get(str(kind), ODD_TEXTS))


def test_no_route_breaks_on_odd_values(workspace):
    workspace.model(lambda _: "Noted.")
    workspace.task("Greet me.").run("--role", "writer")
    template(workspace, {"step": "note", "set": {"seen": "${trigger}"}})
    api, chance = serve(workspace), random.Random(1)
    for method, path, operation in api.description.operations * (40 if os.environ.get("CADRE_SLOW_TESTS")
                                                                 else 3):
        if re.search("events|session|password", path):
            continue
        given = {each["name"]: (each["in"], odd_value(chance, api.description, each["schema"]))
                 for each in operation["parameters"] if each.get("required") or chance.random() < 0.4}
        names = {name: quote(value, safe="") for name, (place, value) in given.items() if place == "path"}
        target = path.format(**{**names, "task": "task-001", "template": "flow"})
        query = {name: value for name, (place, value) in given.items() if place == "query"}
        schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        body = odd_value(chance, api.description, schema) if schema else None
        connection, reply = api.send(method, f"{target}?{urlencode(query)}", body)
        with closing(connection):
            assert reply.status < 500, (method, target, query, body, reply.read())


def test_an_upload_keeps_its_name_and_is_only_its_sender_s(workspace):
    workspace.model([])
    api = serve(workspace)
    content = bytes(range(256)) * 20000
    for name in ("..", "a/b", "a\nb", "长" * 100):
        api.post("/api/uploads", b"x", name=name, expect=400)
    ids = [api.upload("销售 a+b.bin", content), api.upload("empty.txt", "")]
    for wrong in (api.account("boss", "admin").upload("a.txt", "x"), ids[0] + "/..", ""):
        api.post("/api/tasks", {"request": "Look.", "uploads": [wrong]}, expect=400)
    inbox = (
        workspace.path
        / "tasks"
        / api.post("/api/tasks", {"request": "Look.", "uploads": ids})["task"]
        / "inbox"
    )
    assert (inbox / "销售 a+b.bin").read_bytes() == content and (inbox / "empty.txt").read_bytes() == b""
    assert not list((workspace.path / ".cadre" / "uploads").glob("part-*"))


def test_the_panel_is_served_at_each_of_its_addresses_and_is_cached(workspace):
    stranger = serve(workspace).other()
    assert stranger.get("/tasks/a.b") == stranger.get("/") and b"/assets/app.js" in stranger.get("/")
    assert "default-src 'self'" in stranger.last.headers["Content-Security-Policy"]
    stranger.get("/assets/app.js")
    assert stranger.last.headers.get_content_type() == "text/javascript"
    assert (
        stranger.get("/assets/app.js", headers={"If-None-Match": stranger.last.headers["ETag"]}, expect=304)
        == b""
    )
    assert stranger.get("/health") == {"status": "ok"}


def test_metrics_count_the_work_of_commands_beside_the_server(workspace):
    workspace.model([say("Hello.", usage={"prompt_tokens": 70, "completion_tokens": 3})])
    api = serve(workspace)
    workspace.task("Greet me.").run("--role", "writer")
    api.other().get("/metrics", expect=401)
    with api.events():
        values = outside_client("metrics", api.account("prometheus", "viewer"))
    assert {
        "cadre_tasks_closed_total done": 1,
        "cadre_http_responses_total 401": 1,
        "cadre_event_streams": 1,
        "cadre_model_calls_total scripted": 1,
        "cadre_config_valid": 1,
        "cadre_tasks_running": 0,
    }.items() <= values.items()
    tokens = [value for name, value in values.items() if name.startswith("cadre_model_tokens_total")]
    assert tokens == [70, 0, 3]


def test_a_mistake_in_the_settings_is_reported_and_the_last_good_ones_stay(workspace):
    workspace.model(lambda _: "From the first.")
    api = serve(workspace)
    with api.events() as events:
        write(workspace.path / "config.toml", "[team]\nmodl = 'x'\n")
        mistake = events.until(type="config")["error"]
        assert "config.toml:2" in mistake and mistake in api.server.stderr.readline()
        assert api.get("/api/config") == {"error": mistake} and text_of(answer(api)) == "From the first."
        api.post("/api/config/reload", expect=400)
        events.until(type="config")
        workspace.model(lambda _: "From the second.")
        assert "error" not in events.until(type="config")
    assert api.get("/api/config") == {"error": None} and text_of(answer(api)) == "From the second."


def test_an_edit_is_taken_up_that_was_made_while_serve_waited_its_turn(workspace):
    hold = Hold()
    workspace.model([{**say("Hello."), "hold": hold}])
    running = workspace.task("Greet me.").start("--role", "writer")
    hold.wait()
    serving = workspace.start("serve", "--port", free_port())
    assert "Another command" in serving.stderr.readline()
    workspace.configure("role.writer", max_steps=3)
    hold.release()
    running.finish()
    assert any("settings are in force" in line for line in serving.stderr)
    stop(serving)


def test_a_right_that_is_taken_away_is_gone_from_an_open_conversation(workspace):
    office = Office(workspace, lead=lambda _: "Yes.")
    api = serve(workspace)
    office.chat("Are you there?")
    workspace.configure("role.lead", tools=["read"])
    api.post("/api/config/reload")
    office.chat("Are you still there?")
    before, after = map(tools_of, office.asked["lead"])
    assert "write" in before and "write" not in after and "read" in after


def test_a_workflow_s_agent_follows_the_new_model(workspace):
    template(
        workspace,
        {"step": "judge", "agent": "clerk", "brief": "May we?"},
        agents={"clerk": {"type": "expert"}},
    )
    workspace.model(lambda _: sure(reason="First.", allowed=True))
    api = serve(workspace)
    assert run(workspace, {"n": 1}).facts["judge"]["reason"] == "First."
    workspace.configure(
        "model.other", base_url=workspace.server(lambda _: sure(reason="Next.", allowed=True)).url
    )
    workspace.configure("team", model="other")
    api.post("/api/config/reload")
    assert run(workspace, {"n": 2}).facts["judge"]["reason"] == "Next."


def test_the_engine_is_shared_and_stays_warm_until_its_own_settings_change(workspace):
    api = serve(workspace)
    assert "model" in answer(api, expect=500)["error"]["message"]
    folder = workspace.path.with_name("engine")
    program = workspace.server(lambda _: "Hello.", llama=True).install_engine(folder)
    write(workspace.path / "models/chat.gguf", MODEL_FILE)
    for table, keys, launches in [
        ("engine", {"server_path": str(program)}, 1),
        ("role.writer", {"max_steps": 3}, 1),
        ("engine", {"threads": 3}, 2),
    ]:
        workspace.configure(table, **keys)
        api.post("/api/config/reload")
        assert text_of(answer(api)) == "Hello."
        workspace.task(f"Greet {keys}.").run("--role", "writer")
        assert len(engine_launches(folder)) == launches
    assert engine_launches(folder)[1]["arguments"][-2:] == ["-t", "3"]


def test_the_official_openai_client(workspace):
    usage = {"prompt_tokens": 50, "completion_tokens": 4}
    model = workspace.model(
        [
            say("你好，朋友。", usage=usage),
            say("Hello there, friend.\n", usage=usage),
            fault(410, "gone away"),
            fault(410, "gone away"),
        ]
    )
    got = outside_client("chat", serve(workspace).account("tablet", "device", roles=["Writer"]))
    assert got["models"] == ["writer"] and text_of(got["whole"]) == "你好，朋友。"
    assert "".join(got["pieces"]).strip() == "Hello there, friend."
    assert got["whole"]["usage"] == got["streamed"]["usage"] == {**usage, "total_tokens": 54}
    assert got["streamed"]["choices"][0]["finish_reason"] == "stop"
    assert (
        "gone away" in got["failed"][1] and "gone away" in got["failed_stream"][1] and len(model.chats) == 4
    )
    assert [got[key][0] for key in ("unknown", "stranger")] == ["NotFoundError", "AuthenticationError"]


def test_a_role_gets_the_client_s_history_and_its_answer_has_its_worker_s_result(workspace):
    office = Office(
        workspace, lead=[delegate(), say("I have asked."), say("There you are.")], worker=["Two pears."]
    )
    api = serve(workspace)
    completion = answer(
        api,
        messages=[
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "I like pears."},
            {"role": "assistant", "content": "Noted."},
            {"role": "user", "content": [{"type": "text", "text": "Have the fruit listed."}]},
        ],
    )
    sent = office.asked["lead"][0]["messages"]
    assert [message["content"] for message in sent[1:3]] == ["Be brief.\n\nI like pears.", "Noted."]
    assert "Have the fruit listed." in said_to({"messages": sent[3:]})
    assert "Two pears." in text_of(completion) and text_of(completion).endswith("There you are.")
    totals = [office.task(name).view() for name in ("lead-api-001", "run-001")]
    assert completion["usage"]["prompt_tokens"] == sum(view["usage"]["prompt"] for view in totals)
    assert totals[0]["status"] == "done"


def test_an_answer_that_needs_approval_says_so(workspace):
    workspace.model([call("write", path="outbox/a.txt", content="hi")])
    workspace.configure("levels", write="approval")
    api = serve(workspace)
    said = text_of(answer(api, "writer"))
    [question] = workspace.cadre("approvals", "--json").json["approvals"]
    assert f"cadre approve {question['id']}" in said


def test_words_come_as_they_are_written_and_the_model_stops_when_the_client_leaves(workspace):
    hold = Hold()
    office = Office(
        workspace,
        lead=[
            {"events": [delta(content="Once upon a time")], "stall": True},
            {**say("Too late."), "hold": hold},
        ],
    )
    api = serve(workspace)
    body = {"model": "lead", "messages": HELLO}
    connection, stream = api.send("POST", "/v1/chat/completions", {**body, "stream": True})
    with closing(connection):
        assert any(b"Once upon" in line for line in stream)
    until(lambda: office.task("lead-api-001").events("stopped"))
    with closing(api.server.connect("127.0.0.1", api.server.port)) as connection:
        connection.request("POST", "/v1/chat/completions", json.dumps(body), api.headers)
        hold.wait()
    until(lambda: office.task("lead-api-002").events("stopped"))
    hold.release()


def test_what_a_role_cannot_do_is_refused_before_any_work(workspace):
    api = serve(workspace)
    picture = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]
    for change in [
        {"tools": [{}]},
        {"n": 2},
        {"response_format": {"type": "json_object"}},
        {"messages": []},
        {"messages": picture},
        {"messages": [{"role": "user", "content": " "}]},
        {"messages": [*HELLO, {"role": "assistant", "content": "Hi."}]},
    ]:
        api.post("/v1/chat/completions", {"model": "lead", "messages": HELLO, **change}, expect=400)
    assert not list((workspace.path / "tasks").iterdir())
