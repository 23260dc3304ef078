"""/api/usage, /api/knowledge and /api/digest."""

from datetime import date, timedelta

import flows
from api import serve, stop
from harness import write
from scripted import say
from spent import spent, write_journal


def by_name(rows):
    return {row["name"]: (row["calls"], row["prompt"], row["generated"], row["ms"]) for row in rows}


def test_usage_agrees_with_the_command_as_the_journal_grows(workspace):
    workspace.model([say("Hello.")])
    write_journal(workspace, spent(40, "a", "writer", "lan", 1000, 10, 5),
                  spent(3, "a", "writer", "lan", 90, 9, 700),
                  spent(3, "b", "executor", "cloud", 200, 20, 300, cost=0.25),
                  spent(0, None, None, "lan", 7, 0, 1))
    api = serve(workspace)
    report = api.get("/api/usage")
    assert report["total"] == dict(calls=3, prompt=297, cached=148, generated=29, ms=1001, cost=0.25)
    assert [row["name"] for row in report["tasks"]] == ["b", "a", ""]
    assert [row["name"] for row in api.get("/api/usage", measure="time")["tasks"]] == ["a", "b", ""]
    assert [row["name"] for row in api.get("/api/usage", split="model")["days"]] == ["cloud", "lan", "lan"]

    workspace.cadre("ask", "Greet me.", "--role", "writer")
    report, told = api.get("/api/usage", days=90), workspace.cadre("usage", "--json").json
    assert report["total"]["calls"] == 5 and {row["day"] for row in report["days"]} == set(told["day"])
    for key in ("role", "model", "task"):
        assert by_name(report[key + "s"]) == by_name({"name": name, **row} for name, row in told[key].items())
    assert [row["title"] for row in report["tasks"] if row["name"] == "task-001"] == ["Greet me."]

    write(workspace.path / ".cadre/usage.db", "damaged" * 1000)
    assert api.get("/api/usage", days=90) == report
    stop(api.server)
    write_journal(workspace, *[spent(1, "c", "writer", "lan", 1, 1, 1)] * 9)
    assert by_name(serve(workspace).get("/api/usage")["tasks"]) == {"c": (9, 9, 9, 9)}


def test_documents_are_added_found_and_deleted(workspace):
    api = serve(workspace)
    route = "/api/knowledge/files/制度/travel.md"
    text = "# Travel\n\n" + "Filler.\n" * 40 + "\nHotels cost 140 euros.\n"
    assert api.get("/api/knowledge") == {"files": [], "count": 0}
    with api.events() as events:
        api.put(route, text.encode())
        events.until(type="knowledge")
    api.put(route, b"Other.", expect=409)
    assert api.get(route).decode() == text
    [file] = api.get("/api/knowledge")["files"]
    assert (file["name"], file["size"]) == ("制度/travel.md", len(text))

    found = api.get("/api/knowledge/search", query="hotel", limit=5)
    assert found == workspace.cadre("search", "hotel", "--json").json and found["hits"][0]["line"] == 44
    excerpt = api.get("/api/knowledge/text/制度/travel.md", line=44)
    assert excerpt["text"].split("\n")[44 - excerpt["first_line"]] == "Hotels cost 140 euros."
    assert api.get("/api/knowledge/text/制度/travel.md", line=10**12)["text"] == "Hotels cost 140 euros."
    api.get("/api/knowledge/search", query=" ", expect=400)

    api.put(route, b"Trains only.", replace="true")
    assert not api.get("/api/knowledge/search", query="hotel")["hits"]
    api.delete(route)
    api.delete(route, expect=404)


def test_a_document_must_be_readable_and_stay_in_the_folder(workspace):
    folder = workspace.path / "knowledge"
    write(folder / "real/a.md", "Kept.")
    (folder / "link").symlink_to(workspace.path)
    workspace.configure("team", review_rounds=1)
    api = serve(workspace)
    assert "a.docx" in api.put("/api/knowledge/files/a.docx", b"\0\1\2 not a package", expect=400)["error"]
    for name in ("real/%2e%2e/%2e%2e/config.toml", "link/config.toml", ".hidden", "real", "a%0Ab"):
        api.put(f"/api/knowledge/files/{name}", b"x", replace="true", expect=400)
        api.get(f"/api/knowledge/files/{name}", expect=404)
        api.get(f"/api/knowledge/text/{name}", expect=404)
        api.delete(f"/api/knowledge/files/{name}", expect=404)
    assert [file["name"] for file in api.get("/api/knowledge")["files"]] == ["real/a.md"]


def test_the_digest_and_the_other_records_keep_to_each_account(workspace):
    workspace.environment["TZ"] = "Pacific/Kiritimati"
    for name in ("flow", "other"):
        flows.template(workspace, {"step": "tell", "notify": "Shipped."}, name=name)
    write(workspace.path / "knowledge/a.md", "Text.")
    api = serve(workspace)
    tasks = [api.post(f"/api/workflows/{name}/instances", {})["task"] for name in ("flow", "other")]
    assert [flows.closed(workspace, task) for task in tasks] == ["done", "done"]
    ann = api.account("ann", "operator", workflows=["flow"])
    viewer, device = api.account("vic", "viewer"), api.account("tab", "device")

    digest = viewer.get("/api/digest")
    assert {run["task"] for run in digest["runs"]} == set(tasks) and digest["count"] == 2
    assert digest["date"] == workspace.cadre("digest", "--json").json["date"]
    assert [run["task"] for run in ann.get("/api/digest")["runs"]] == tasks[:1]
    for days, nearest in ((1, "earlier"), (-1, "later")):
        other = api.get("/api/digest", date=date.fromisoformat(digest["date"]) + timedelta(days))
        assert (other["count"], other[nearest]) == (0, digest["date"])
    api.get("/api/digest", date="yesterday", expect=400)
    device.get("/api/digest", expect=403)

    for route in ("usage", "knowledge", "knowledge/search?query=a", "knowledge/files/a.md",
                  "knowledge/text/a.md"):
        viewer.get(f"/api/{route}")
        ann.get(f"/api/{route}", expect=403)
        device.get(f"/api/{route}", expect=403)
    viewer.put("/api/knowledge/files/b.md", b"x", expect=403)
    viewer.delete("/api/knowledge/files/a.md", expect=403)
