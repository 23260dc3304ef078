"""A request to each route for growth.py. What a function does to prepare it is not timed."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from scene import PASSWORD, PROJECT, SKILL, THREAD, Scene
from served import Served, flows

UNTIMED = {
    "GET /api/events": "run.py times it",
    "POST /api/setup/download": "it needs the network",
    "PUT /api/setup/model": "it needs a model's file",
    "POST /api/teams/{team}/use": "it would replace the roles that the others use",
    "POST /api/projects/{task}/rulings": "it needs a conflict",
    "POST /callbacks/{address}": "it needs another system",
}


class Call(NamedTuple):
    path: str
    body: Any = None
    starts_work: bool = False  # which is timed too
    headers: dict[str, str] = {}


def account(scene: Scene, served: Served) -> str:
    served.request("POST", "/api/accounts", {"name": (name := scene.fresh("guest")), "kind": "viewer"})
    return name


def token(served: Served) -> Any:
    return served.request("POST", "/api/accounts/ann/tokens", {"label": "bench"})


def as_ann(served: Served) -> dict[str, str]:
    served.request("PATCH", "/api/accounts/ann", {"password": PASSWORD})
    return {"Authorization": f"Bearer {token(served)['token']}"}


def hook(scene: Scene, _: Served) -> Call:
    body = json.dumps({"n": scene.fresh("")}).encode()
    key = (scene.workspace.path / "private" / "webhook.noted.key").read_text()
    return Call("/hooks/noted", body, True, {"X-Cadre-Signature": flows.signature(key, body)})


def put_back(path: str, *keys: str, prepare: Callable[[Scene], str] = lambda _: "") -> "Prepare":
    def call(scene: Scene, served: Served) -> Call:
        got = served.get(target := path.format(prepare(scene)))
        return Call(target, {key: got[key] for key in keys})
    return call


def toggle(_: Scene, served: Served) -> Call:
    message = served.get(f"/api/messages?task={PROJECT}&limit=1")["messages"][0]
    return Call("/api/toggle-read", {"msg_id": message["msg_id"], "reader_id": message["to_id"]})


def document(scene: Scene, _: Served) -> Call:
    scene.file(f"knowledge/{(name := scene.fresh('gone-'))}.md", scene.words())
    return Call(f"/api/knowledge/files/{name}.md")


def fixed(path: str, body: Any = None) -> "Prepare":
    return lambda *_: Call(path, body)


def sought(path: str) -> "Prepare":
    return lambda scene, _: Call(path + quote(scene.prose.sentence(1)))


Prepare = Callable[[Scene, Served], Call]
TEAM_FILE, TEMPLATE = "/api/team/file?path=teams/own/team.md", "workflow: {}\nsteps: [{{step: a, ask: Go}}]\n"

PLAIN = """/health /metrics /api/openapi.json /api/config /api/me /api/accounts /api/tasks /api/approvals
/api/chat/roles /api/threads /api/projects /api/messages /api/messages/members /api/team /api/teams
/api/skills /api/workflows /api/knowledge /api/usage /api/digest /api/workers /api/setup /api/setup/models
/api/setup/examples /v1/models""".split()

ROUTES: dict[str, Prepare] = {f"GET {path}": fixed(path) for path in PLAIN} | {
    "GET /sign-in": fixed("/sign-in?key=wrong"),
    "POST /api/session": lambda _, served: Call(
        "/api/session", {"name": "ann", "password": PASSWORD}, headers=as_ann(served)),
    "DELETE /api/session": lambda _, served: Call("/api/session", headers=as_ann(served)),
    "PUT /api/me/password": lambda _, served: Call(
        "/api/me/password", {"password": PASSWORD, "new_password": PASSWORD}, headers=as_ann(served)),
    "POST /api/accounts": lambda scene,
    _: Call("/api/accounts", {"name": scene.fresh("n"), "kind": "viewer"}),
    "PATCH /api/accounts/{account}": fixed("/api/accounts/ann", {"kind": "viewer"}),
    "DELETE /api/accounts/{account}": lambda *given: Call(f"/api/accounts/{account(*given)}"),
    "DELETE /api/accounts/{account}/sessions": fixed("/api/accounts/ann/sessions"),
    "POST /api/accounts/{account}/tokens": fixed("/api/accounts/ann/tokens", {"label": "bench"}),
    "DELETE /api/accounts/{account}/tokens/{token}": lambda _, served: Call(
        f"/api/accounts/ann/tokens/{token(served)['id']}"),
    "POST /api/config/reload": fixed("/api/config/reload"),
    "POST /api/uploads": fixed("/api/uploads?name=a.txt", b"pear"),

    "GET /api/tasks, a search": sought("/api/tasks?q="),
    "GET /api/tasks, after a new task": lambda scene, _: Call(f"/api/tasks?q={scene.new_task()}"),
    "POST /api/tasks": lambda scene,
    _: Call("/api/tasks", {"request": scene.words(), "role": "writer"}, True),
    "GET /api/tasks/{task}": fixed("/api/tasks/task-001"),
    "GET /api/tasks/{task}, a conversation": fixed(f"/api/tasks/{THREAD}"),
    "GET /api/tasks/{task}/step": lambda scene, _: Call(f"/api/tasks/{scene.done_task()}/step?id=work"),
    "GET /api/tasks/{task}/files/{path}": fixed(f"/api/tasks/{THREAD}/files/inbox/a.csv"),
    "GET /api/tasks/{task}/text/{path}": fixed(f"/api/tasks/{THREAD}/text/inbox/a.csv"),
    "GET /api/tasks/{task}/tables/{path}": fixed(f"/api/tasks/{THREAD}/tables/inbox/a.csv"),
    "GET /api/tasks/{task}/sources": fixed("/api/tasks/task-001/sources?claim=1234"),
    "GET /api/tasks/{task}/plan": lambda scene, _: Call(f"/api/tasks/{scene.planned_task()}/plan"),
    "PUT /api/tasks/{task}/plan": put_back("/api/tasks/{}/plan", "text", prepare=Scene.planned_task),
    "POST /api/tasks/{task}/run": lambda scene, _: Call(f"/api/tasks/{scene.paused_task()}/run", {}, True),
    "POST /api/tasks/{task}/cancel": lambda scene, _: Call(f"/api/tasks/{scene.paused_task()}/cancel"),
    "POST /api/tasks/{task}/retry": lambda scene, _: Call(
        f"/api/tasks/{scene.done_task()}/retry", {"step": "work"}, True),
    "POST /api/tasks/{task}/revise": lambda scene, _: Call(
        f"/api/tasks/{scene.done_task()}/revise", {"text": "Shorter."}, True),
    "POST /api/approvals/{id}": lambda scene, _: Call(
        f"/api/approvals/{scene.question()}", {"verdict": "approved"}, True),
    "POST /api/setup/examples/{example}/run": lambda *_: Call("/api/setup/examples/sales-en/run", None, True),
    "DELETE /api/setup/download": fixed("/api/setup/download"),

    "GET /api/threads, a search": sought("/api/threads?search="),
    "GET /api/threads, after a change": lambda scene, served: served.request(
        "PATCH", f"/api/threads/{THREAD}", {"title": scene.fresh("t")}) or Call("/api/threads"),
    "POST /api/threads": lambda scene, _: Call("/api/threads", {"text": scene.words()}, True),
    "GET /api/threads/{task}": fixed(f"/api/threads/{THREAD}"),
    "PATCH /api/threads/{task}": fixed(f"/api/threads/{THREAD}", {"title": "Long"}),
    "POST /api/threads/{task}/messages": lambda scene, _: Call(
        f"/api/threads/{THREAD}/messages", {"text": scene.words()}, True),
    "POST /api/threads/{task}/stop": fixed(f"/api/threads/{THREAD}/stop"),
    "POST /api/threads/{task}/seen": fixed(f"/api/threads/{THREAD}/seen", {"seq": 1}),
    "GET /v1/models/{model}": fixed("/v1/models/lead"),
    "POST /v1/chat/completions": lambda scene, _: Call(
        "/v1/chat/completions",
        {"model": "writer", "messages": [{"role": "user", "content": scene.words()}]}),

    "GET /api/messages, a search": sought("/api/messages?search="),
    "GET /api/messages, after a change": lambda scene, served: served.request(
        "POST", "/api/send-message", {"task": PROJECT, "content": scene.words(), "kind": "status"},
    ) and Call("/api/messages"),
    "GET /api/messages/export": fixed(f"/api/messages/export?task={PROJECT}&format=csv"),
    "POST /api/send-message": lambda scene, _: Call(
        "/api/send-message", {"task": PROJECT, "content": scene.words(), "kind": "status"}),
    "POST /api/toggle-read": toggle,
    "POST /api/messages/mark": fixed("/api/messages/mark", {"msg_ids": [f"{PROJECT}:5"], "read": True}),
    "POST /api/projects": lambda scene, _: Call(
        "/api/projects", {"goal": scene.words(), "team": "writing"}, True),
    "GET /api/projects/{task}": fixed(f"/api/projects/{PROJECT}"),
    "GET /api/projects/{task}/logs": fixed(f"/api/projects/{PROJECT}/logs"),
    "PUT /api/projects/{task}/paused": fixed(f"/api/projects/{PROJECT}/paused", {"paused": True}),

    "GET /api/team/file": fixed(TEAM_FILE),
    "PUT /api/team/file": put_back(TEAM_FILE, "text"),
    "PATCH /api/team/file": fixed(TEAM_FILE, {"change": {"name": "Own"}}),
    "POST /api/team/check": fixed("/api/team/check", {"path": "team.md", "text": "# Own"}),
    "POST /api/teams": fixed("/api/teams", {"title": "New"}),
    "POST /api/skills": lambda scene, _: Call("/api/skills", {"name": scene.fresh("skill"), "text": SKILL}),
    "PUT /api/skills/{skill}/switch": fixed("/api/skills/minutes/switch", {"enabled": True}),

    "POST /api/workflows": lambda scene, _: Call(
        "/api/workflows", {"name": (name := scene.fresh("flow")), "text": TEMPLATE.format(name)}),
    "GET /api/workflows/{template}": fixed("/api/workflows/note"),
    "PUT /api/workflows/{template}": put_back("/api/workflows/note", "text", "revision"),
    "POST /api/workflows/{template}/check": fixed("/api/workflows/note/check",
                                                  {"text": TEMPLATE.format("a")}),
    "GET /api/workflows/{template}/instances": fixed("/api/workflows/note/instances"),
    "POST /api/workflows/{template}/instances": lambda scene, _: Call(
        "/api/workflows/note/instances", {"input": {"n": scene.fresh("")}}, True),
    "GET /api/workflows/{template}/mapping": fixed("/api/workflows/order_fulfillment/mapping"),
    "PUT /api/workflows/{template}/mapping": put_back(
        "/api/workflows/order_fulfillment/mapping", "columns", "rows", "revision"),
    "POST /hooks/{event}": hook,

    "GET /api/knowledge/search": sought("/api/knowledge/search?query="),
    "GET /api/knowledge/text/{path}": fixed("/api/knowledge/text/note-1.md"),
    "GET /api/knowledge/files/{path}": fixed("/api/knowledge/files/note-1.md"),
    "PUT /api/knowledge/files/{path}": fixed("/api/knowledge/files/new.md?replace=true", b"pear"),
    "DELETE /api/knowledge/files/{path}": document,
}
