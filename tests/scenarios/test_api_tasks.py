"""The API behind the Board, the task page and Approvals."""

import json
import os
import shutil
from pathlib import Path

from api import serve
from flows import ROOT, template, waiting
from harness import FAILED, until, write
from scripted import SMALL, Hold, call, fault, say
from team import held, propose, step, team, writes


def settled(api, name, status):
    until(lambda: api.get(f"/api/tasks/{name}")["status"] == status)
    return api.get(f"/api/tasks/{name}")


def listed(api, **query):
    return [task["task"] for task in api.get("/api/tasks", **query)["tasks"]]


def sources(api, name, claim, **query):
    return api.get(f"/api/tasks/{name}/sources", claim=claim, **query)["sources"]


def test_a_task_is_made_planned_edited_confirmed_and_revised(workspace):
    workspace.model(team({"Do a.": writes("a.md", "First."), "Shorter": writes("a.md", "Second.")}))
    api = serve(workspace)
    body = {"request": "Greet.", "uploads": [api.upload("名单.txt", "Ada")], "plan": True, "confirm": True}
    name = api.post("/api/tasks", body, expect=201)["task"]
    path = f"/api/tasks/{name}"
    [question] = settled(api, name, "waiting")["approvals"]
    before = api.get(f"{path}/plan")["text"]
    for bad, why in [([step("a", role="nobody")], "nobody"), ([step("a", inputs=["inbox/x"])], "inbox/x"),
                     ([step("a", after=["a"])], "a"), ([{"id": "a"}], "plan.yaml:1")]:
        assert why in api.put(f"{path}/plan", {"text": json.dumps(bad)}, expect=400)["error"]
    assert api.get(f"{path}/plan")["text"] == before
    api.put(f"{path}/plan", {"text": json.dumps([step("a", inputs=["inbox/名单.txt"])])})
    with api.events() as events:
        api.post(f"/api/approvals/{question['id']}", {"verdict": "approved"})
        events.until(type="asked", step="deliver")
    api.post(f"/api/approvals/{question['id']}", {"verdict": "rejected"}, expect=400)
    api.post(f"/api/approvals/{name}.999", {"verdict": "approved"}, expect=404)
    api.get(f"{path}/plan", expect=400)
    [delivery] = api.get("/api/approvals")["approvals"]
    assert (delivery["kind"], delivery["title"]) == ("delivery", "Greet.")
    assert api.get(f"{path}/files/draft/a.md") == b"First."
    api.get(f"{path}/files/outbox/a.md", expect=404)
    api.post(f"/api/approvals/{delivery['id']}", {"verdict": "approved"})
    task = settled(api, name, "done")
    assert [file["path"] for file in task["documents"]] == ["outbox/a.md", "inbox/request.md", "inbox/名单.txt"]
    assert next(each for each in task["steps"] if each["id"] == "a")["usage"]["calls"] > 0
    shown = api.get(f"{path}/step", id="a")
    assert "+First." in shown["changes"][0]["diff"]
    assert {"prompt", "reply", "result"} <= {event["type"] for event in shown["events"]}
    with api.events() as events:
        api.post(f"{path}/revise", {"text": "Shorter."})
        events.until(type="asked", step="deliver")
    assert api.get(path)["changes"] == ["Shorter."] and api.get(f"{path}/files/draft/a.md") == b"Second."


def test_a_running_task_shows_who_works_and_can_be_cancelled_and_retried(workspace):
    hold = Hold()
    workspace.model([held(say("Never."), hold), say("Once."), say("Twice.")])
    api = serve(workspace)
    name = api.post("/api/tasks", {"request": "Greet.", "role": "writer"})["task"]
    hold.wait()
    [entry] = api.get("/api/tasks", status="running")["tasks"]
    assert entry["current"] == [{"id": "work", "role": "writer", "state": "running"}]
    with api.events() as events:
        api.post(f"/api/tasks/{name}/cancel")
        events.until(type="settled")
    assert api.get("/api/tasks")["counts"] == {"cancelled": 1}
    hold.release()
    api.post(f"/api/tasks/{name}/retry", {})
    until(lambda: listed(api, status="done"))
    assert api.get(f"/api/tasks/{name}")["result"] == "Once."


def test_tasks_that_wait_their_turn_hold_no_thread(workspace):
    hold = Hold()
    workspace.model(lambda _: held(say("Hello."), hold))
    workspace.configure("team", parallel_tasks=1)
    api = serve(workspace)
    threads = Path(f"/proc/{api.server.pid}/task")
    before = len(list(threads.iterdir()))
    for number in range(30):
        api.post("/api/tasks", {"request": f"Greet {number}.", "role": "writer"})
    until(lambda: api.get("/api/tasks", limit=0)["counts"] == {"running": 30})
    until(lambda: len(list(threads.iterdir())) < before + 15)


def test_a_task_whose_files_change_under_it_says_so(workspace):
    hold = Hold()
    workspace.model([held(say("Hello."), hold)])
    api = serve(workspace)
    name = api.post("/api/tasks",
                    {"request": "Greet.", "role": "writer", "uploads": [api.upload("a.txt", "Ada")]})
    hold.wait()
    write(workspace.path / "tasks" / name["task"] / "inbox" / "a.txt", "Grace")
    hold.release()
    assert "changed" in settled(api, name["task"], "paused")["reason"]


def test_a_new_task_may_take_the_name_of_one_that_was_just_removed(workspace):
    workspace.model(["A walrus.", "The Nile."])
    api = serve(workspace)
    for request, result in [("Name an animal.", "A walrus."), ("Name a river.", "The Nile.")]:
        assert workspace.cadre("ask", request, "--role", "writer").stdout == result + "\n"
        assert api.get("/api/tasks/task-001")["result"] == result
        assert [task["title"] for task in api.get("/api/tasks")["tasks"]] == [request]
        shutil.rmtree(workspace.path / "tasks" / "task-001")


def test_the_same_request_resumes_its_task_even_once_the_caches_are_gone(workspace):
    workspace.model(lambda _: fault(410))
    workspace.task("Greet me.\n", name="task-007")
    for request in ("Greet me.", "Greet her.", "Greet me.", "Greet her."):
        workspace.cadre("ask", request, "--role", "writer", expect=FAILED)
    (workspace.path / "tasks" / "task-009").mkdir()
    workspace.cadre("ask", "Greet him.", "--role", "writer", expect=FAILED)
    shutil.rmtree(workspace.path / ".cadre")
    workspace.cadre("ask", "Greet her.", "--role", "writer", expect=FAILED)
    assert sorted(os.listdir(workspace.path / "tasks")) == ["task-007", "task-008", "task-009", "task-010"]
    assert not os.listdir(workspace.path / "tasks" / "task-009")


def test_a_task_goes_on_by_itself_after_the_server_is_restarted(workspace):
    hold = Hold()
    workspace.model([held(say("Never."), hold), say("Hello.")])
    api = serve(workspace)
    name = api.post("/api/tasks", {"request": "Greet.", "role": "writer"})["task"]
    hold.wait()
    api.server.terminate()
    api.server.finish()
    hold.release()
    assert settled(serve(workspace), name, "done")["result"] == "Hello."


def test_bad_requests_make_no_task_and_a_failed_start_says_why(workspace):
    workspace.model()
    api = serve(workspace)
    for body in [{"request": " "}, {"request": "Hi", "role": "nobody"}, {"request": "Hi", "uploads": ["x"]},
                 {"request": "---\nprivte: true\n---\nHi"},
                 {"request": "---\nprivate: true\n---\nHi", "confirm": True}]:
        api.post("/api/tasks", body, expect=400)
    assert listed(api) == []
    task = workspace.task("---\nafter: nothing\n---\nHi")
    api.post(f"/api/tasks/{task.name}/run", {})
    until(lambda: "nothing" in api.get(f"/api/tasks/{task.name}").get("reason", ""))


def test_the_list_follows_the_folders_and_outlives_its_index(workspace):
    workspace.model(lambda _: say("A walrus."))
    workspace.task("Name an animal.").run("--role", "writer")
    workspace.task("请统计各地区的销售额。")
    write(workspace.task("Broken.").journal, "not a journal\n")
    api = serve(workspace)
    everything = api.get("/api/tasks")
    assert everything["counts"] == {"done": 1, "new": 1, "paused": 1}
    for words, found in [("anim", ["task-001"]), ("WALRUS name", ["task-001"]), ("销售", ["task-002"]),
                         ("task-003", ["task-003"]), ("售销", []), ('" OR *', []), ("%", [])]:
        assert listed(api, q=words) == found
    write(workspace.path / "tasks/task-002/inbox/request.md", "Count the stock.")
    shutil.rmtree(workspace.path / "tasks/task-003")
    workspace.task("By hand.", name="mine")
    assert listed(api, q="stock") == ["task-002"] and sorted(listed(api)) == ["mine", "task-001", "task-002"]
    expected = api.get("/api/tasks")
    for damage in (lambda index: index.write_bytes(b"rubbish" * 1000), lambda index: None):
        api.server.terminate()
        api.server.finish()
        damage(workspace.path / ".cadre/tasks.db")
        api = serve(workspace)
        assert api.get("/api/tasks") == expected


def test_a_figure_that_a_form_computed_leads_to_its_step(workspace):
    workspace.model(llama=True, n_params=SMALL)
    for name in ("sales", "again"):
        shutil.copytree(ROOT / "examples/sales-en", workspace.path / "tasks" / name)
        workspace.cadre("run", name)
    api = serve(workspace)
    assert {source["kind"] for source in sources(api, "again", "146,241.94")} == {"reused"}
    assert "146,241.94" in api.get("/api/tasks/sales/text/outbox/summary.md")["claims"]
    for claim, row in [("146,241.94", "Total"), ("20", "2025-01"), ("20", "2025-11")]:
        best = sources(api, "sales", claim, context=f"{row} {claim}")[0]
        assert (best["kind"], best["step"]) == ("computed", "report")
        assert best["inputs"] == ["outbox/sales_cleaned.json"]
        assert best["text"].split("\n")[best["line"] - best["first_line"]].startswith(f"| {row} |")
    [table] = api.get("/api/tasks/sales/tables/outbox/sales_cleaned.json")["tables"]
    assert table["total"] == len(table["rows"]) == 280 and "amount" in table["columns"]


def test_what_a_model_typed_is_traced_to_the_material_and_never_to_its_own_call(workspace):
    said = "“the reading room closes far too early”"
    text = f"{said} We had 4,210 visits, {{{{sql SELECT sum(n) FROM loans}}}} loans and 777 guests."
    workspace.model(lambda body: say("Written.") if len(body["messages"]) > 2
                    else call("write", path="outbox/a.md", content=text))
    task = workspace.task("Report.", files={"loans.csv": "n\n100\n23\n", "notes.txt": (
        "Notes\n\n\n\nAnn said that the reading room\ncloses far too early.\n\nThere were 4210 visits.\n")})
    task.run("--role", "executor")
    api = serve(workspace)
    claims = api.get(f"/api/tasks/{task.name}/text/outbox/a.md")["claims"]
    assert claims == [said, "4,210", "123", "777"]
    quotation, copied, computed, invented = (sources(api, task.name, claim) for claim in claims)
    assert [(each["path"], each["line"], each["last_line"]) for each in quotation + copied] == [
        ("inbox/notes.txt", 5, 6), ("inbox/notes.txt", 8, 8)]
    assert "SELECT sum(n)" in computed[0]["arguments"] and invented == []


def test_only_a_tasks_own_documents_are_served(workspace):
    task = workspace.task("Hi.", files={"long.txt": "".join(f"第 {n} 行\n" for n in range(1, 40001))})
    write(task.path / "logs/secret.txt", "secret")
    (task.path / "inbox/link.txt").symlink_to(task.path / "logs/secret.txt")
    api = serve(workspace)
    for route in ("files", "text", "tables"):
        for path in ("logs/secret.txt", "inbox/../logs/secret.txt", "inbox/link.txt", "inbox", "draft/../x"):
            api.get(f"/api/tasks/{task.name}/{route}/{path}", expect=404)
    part = api.get(f"/api/tasks/{task.name}/text/inbox/long.txt", line=30000)
    assert part["is_cut"] and part["text"].split("\n")[30000 - part["first_line"]] == "第 30000 行"


def test_each_account_sees_and_decides_only_its_own(workspace):
    workspace.model(team())
    for name in ("orders", "hiring"):
        template(workspace, {"step": "sign", "ask": "Call ${trigger.note}?"}, name=name,
                 approvers={"ann": ["phone"]})
    order = waiting(workspace, {"note": "13912345678"}, name="orders")
    hire = waiting(workspace, {"note": "nobody"}, name="hiring")
    write(order.path / "inbox/list.txt", "13912345678")
    plan = propose(workspace.task("Plan.", name="plain"), [step("a")])
    api = serve(workspace)
    ann, val = api.account("ann", "operator", workflows=["orders"]), api.account("val", "viewer")
    assert listed(ann) == [order.name] and ann.get("/api/tasks")["counts"] == {"waiting": 1}
    assert listed(ann, q="hiring") == [] and len(listed(val)) == 3
    [question] = ann.get("/api/approvals")["approvals"]
    assert question["may_decide"] and "13912345678" in question["text"]
    seen = val.get("/api/approvals")
    assert seen["total"] == 3 and "13912345678" not in json.dumps(seen)
    assert not any(each["may_decide"] for each in seen["approvals"])
    val.get(f"/api/tasks/{order.name}/files/inbox/list.txt", expect=403)
    val.get(f"/api/tasks/{order.name}/files/outbox/../inbox/list.txt", expect=404)
    for other in (plan, hire.question["id"]):
        ann.post(f"/api/approvals/{other}", {"verdict": "approved"}, expect=404)
    val.post(f"/api/approvals/{question['id']}", {"verdict": "approved"}, expect=403)
    ann.post(f"/api/approvals/{question['id']}", {"verdict": "approved"})
    settled(ann, order.name, "done")
    assert order.events("decided")[0]["by"] == "ann"
