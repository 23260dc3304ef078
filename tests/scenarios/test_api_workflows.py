"""/api/workflows: editing templates, their instances by stage, and the field mapping."""

import json

import flows
from api import serve
from harness import BAD_INPUT, Task, until, write

ASKING = "# Kept.\nworkflow: flow\nsteps:\n  - step: first\n    ask: Go on?\n"


def stages_of(client, template="flow"):
    return {stage["name"]: stage for stage in client.get(f"/api/workflows/{template}/instances")["stages"]}


def test_a_save_is_checked_as_the_command_checks_and_never_undoes_another(workspace):
    api = serve(workspace)
    path = workspace.path / "workflows/flow.yaml"
    made = api.post("/api/workflows", {"name": "flow", "text": "\ufeff" + ASKING.replace("\n", "\r\n")})
    assert path.read_bytes().decode() == made["text"] == ASKING
    for name in ("flow", "registry", "../flow", ""):
        api.post("/api/workflows", {"name": name, "text": ASKING}, expect=400)

    unsound = ASKING + "    requires: [frist]\n  - step: second\n    tool: raed\n"
    review = api.post("/api/workflows/flow/check", {"text": unsound})
    api.put("/api/workflows/flow", {"text": unsound, "revision": made["revision"]}, expect=400)
    assert path.read_text() == ASKING and "executor" in review["agents"]
    path.write_text(unsound)
    said = workspace.cadre("workflow", "check", "--json", expect=BAD_INPUT).json["error"]
    assert [mistake["line"] for mistake in review["mistakes"]] == [6, 8]
    assert said.splitlines() == [f"{path}:{each['line']}: {each['text']}" for each in review["mistakes"]]
    assert [each["is_sound"] for each in api.get("/api/workflows")["workflows"]] == [False]

    api.put("/api/workflows/flow", {"text": ASKING, "revision": made["revision"]}, expect=409)
    assert path.read_text() == unsound
    revision = api.get("/api/workflows/flow")["revision"]
    with api.events() as events:
        api.put("/api/workflows/flow", {"text": ASKING, "revision": revision})
        events.until(type="workflows")
    assert path.read_text() == ASKING


def test_any_text_gets_a_review(workspace):
    write(workspace.path / "workflows/shop/flow.yaml", ASKING)
    write(workspace.path / "workflows/junk.yml", b"\xff\xfe")
    api = serve(workspace)
    assert [each["id"] for each in api.get("/api/workflows")["workflows"]] == ["junk.yml", "shop:flow"]
    for text in ("", "[", "- 1", "steps: 3\ntools: [1]\nmask: 1", "tools: {a: 1}", "#" * 200_000):
        assert api.post("/api/workflows/shop:flow/check", {"text": text})["mistakes"]
    write(workspace.path / "workflows/registry.yaml", "tols: {}\n")
    [mistake] = api.post("/api/workflows/shop:flow/check", {"text": ASKING})["mistakes"]
    assert "line" not in mistake and mistake["text"].startswith("workflows/registry.yaml:1: ")


def test_instances_stand_under_the_step_that_they_have_reached(workspace):
    flows.template(workspace, {"step": "vet", "check": "positive", "on_fail": "compensate"},
                   {"step": "sign", "when": "trigger.n > 1", "ask": "Sign?"},
                   rules={"positive": {"sql": "trigger.n > 0"}})
    api = serve(workspace)
    names = [api.post("/api/workflows/flow/instances", {"input": {"phone": "13800138000", "n": n}})["task"]
             for n in range(4)]
    until(lambda: {name: stage["count"] for name, stage in stages_of(api).items()} ==
          {"sign": 2, "done": 1, "failed": 1})
    stages = stages_of(api)
    assert {each["task"] for each in stages["sign"]["instances"]} == set(names[2:])
    assert stages["sign"]["is_open"] and not stages["done"]["is_open"]
    assert [(each["label"], each["step"]) for each in stages["failed"]["instances"]] == [("0", "vet")]

    again = {"input": '{"phone": "13800138000", "n": 1}'}
    assert api.post("/api/workflows/flow/instances", again) == {"task": names[1], "is_new": False}
    assert api.post("/api/workflows/flow/instances", {**again, "fresh": True})["is_new"]
    for unfit in ("[1]", "{"):
        api.post("/api/workflows/flow/instances", {"input": unfit}, expect=400)


def test_accounts_reach_only_their_workflows_and_no_declarations(workspace):
    secret = {"level": "read", "schema": {}, "http": {"url": "http://127.0.0.1:9/?token=hunter2"}}
    flows.template(workspace, {"step": "sign", "ask": "Sign?"}, tools={"look": secret})
    flows.template(workspace, {"step": "sign", "ask": "Sign?"}, name="other")
    write(workspace.path / "workflows/broken.yaml", "workflow: flow\nsteps: []\nnotify: [{url: hunter2}]\n")
    api = serve(workspace)
    ann = api.account("ann", "operator", workflows=["flow"])
    viewer, device = api.account("vic", "viewer"), api.account("tab", "device")

    assert [each["id"] for each in ann.get("/api/workflows")["workflows"]] == ["broken", "flow"]
    assert "hunter2" in api.get("/api/workflows/flow")["text"]
    for client in (ann, viewer):
        text = client.get("/api/workflows/flow")["text"]
        assert "Sign?" in text and "hunter2" not in text
        client.put("/api/workflows/flow", {"text": ASKING, "revision": ""}, expect=403)
        client.post("/api/workflows", {"name": "new", "text": ASKING}, expect=403)
        client.post("/api/workflows/flow/check", {"text": ASKING}, expect=403)
        client.put("/api/workflows/flow/mapping", {}, expect=403)
    for rest in ("", "/instances", "/mapping"):
        ann.get(f"/api/workflows/other{rest}", expect=404)
        viewer.get(f"/api/workflows/other{rest}")
        device.get(f"/api/workflows/flow{rest}", expect=403)
    ann.post("/api/workflows/other/instances", {}, expect=404)
    viewer.post("/api/workflows/flow/instances", {}, expect=403)
    assert "hunter2" not in ann.post("/api/workflows/broken/instances", {}, expect=400)["error"]

    started = ann.post("/api/workflows/flow/instances", {"uploads": [ann.upload("a.csv", "x\n1\n")]})
    task = Task(workspace, started["task"])
    assert task.events("opened")[0]["by"] == "ann" and (task.path / "inbox/a.csv").read_text() == "x\n1\n"


def test_the_mapping_is_edited_as_a_sheet(workspace):
    flows.install_examples(workspace)
    folder = workspace.path / "workflows"
    original = (folder / "fields.csv").read_text()
    api = serve(workspace)
    route = "/api/workflows/order_fulfillment/mapping"
    sheet = api.get(route)
    assert sheet["rows"] == [line.split(",") for line in original.splitlines()[1:]] and sheet["standard"] == 1

    def cells(*more):
        return {"columns": sheet["columns"], "rows": [*sheet["rows"], *more], "revision": sheet["revision"]}

    clash = api.put(route, cells(["order", "code", "code", "bill_no"]), expect=400)["error"]
    assert clash.startswith("fields.csv: ") and (folder / "fields.csv").read_text() == original
    fewer = {**cells(), "rows": [row for row in sheet["rows"] if row[0] != "material"]}
    assert "material" in api.put(route, fewer, expect=400)["error"]
    assert (folder / "fields.csv").read_text() == original
    added = ["order", "备注", '=a,"b"', ""]
    assert api.put(route, cells(added))["rows"] == [*sheet["rows"], added]
    api.put(route, cells(), expect=409)
    assert (folder / "fields.csv.old").read_text() == original
    workspace.cadre("workflow", "check")

    write(folder / "shop/flow.yaml", ASKING)
    assert api.get("/api/workflows/shop:flow/mapping")["file"] == "../fields.csv"
    write(folder / "shop/flow.yaml", ASKING + f"mapping: {json.dumps({'file': 'own.xlsx'})}\n")
    new = {"columns": ["object", "field", "Acme"], "rows": [["order", "id", "no"]], "revision": ""}
    assert api.put("/api/workflows/shop:flow/mapping", new)["rows"] == new["rows"]
