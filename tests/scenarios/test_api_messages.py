"""Projects and their messages through the API."""

import csv
import io
import shutil

from api import serve, stop
from harness import until, write
from projects import Project, finish, leads, play, put, send, together
from scripted import Hold, call

WRITES = play(Ann=leads(send("Bob", "Write the 季度报告 note.")),
              Bob=[together(put("note.md", "Hello."), finish("The note is ready.")), finish()])


def start(api, goal="Write a greeting to note.md."):
    task = api.post("/api/projects", {"goal": goal})["task"]
    until(lambda: api.get(f"/api/projects/{task}")["status"] == "done")
    return task


def ids(client, **query):
    return [message["msg_id"] for message in client.get("/api/messages", **query)["messages"]]


def test_the_flow_is_filtered_searched_and_exported(workspace):
    project = Project(workspace)
    workspace.model(WRITES)
    api = serve(workspace)
    first, second = start(api), start(api, "Write another to note.md.")
    everything = api.get("/api/messages")["messages"]
    assert [(one["task"], one["id"]) for one in everything] == [
        (task, number) for task in (second, first) for number in range(7, 0, -1)]
    for word, value in (("from", "bob"), ("to", "Ann"), ("member", "Bob"), ("kind", "request")):
        assert ids(api, task=first, **{word: value}) == [
            f"{first}:{one['id']}" for one in reversed(project.messages(f"--{word}", value))]
    assert ids(api, task=first, unread="true") == [f"{first}:{one['id']}"
                                                   for one in project.messages("--unread")][::-1]
    assert ids(api, search="报告", kind="request") == [f"{second}:2", f"{first}:2"]
    assert ids(api, search="write GREET", to="Ann") == [f"{first}:1"] and not ids(api, search='"(*')
    assert api.get("/api/messages", limit=13)["more"] and not api.get("/api/messages", limit=14)["more"]
    assert ids(api, before=everything[6]["place"], limit=1) == [f"{first}:7"]
    assert ids(api, since=everything[6]["place"]) == ids(api, task=second)
    assert ids(api, from_time=everything[6]["time"]) == ids(api, task=second)
    api.get("/api/messages", from_time="yesterday", expect=400)
    rows = list(csv.DictReader(io.StringIO(api.get("/api/messages/export", task=first).decode("utf-8-sig"))))
    assert [row["content"] for row in rows] == [one["content"] for one in project.messages()]
    assert [one["id"] for one in api.get("/api/messages/members")["members"]] == ["Ann", "Bob", "Cy", "user"]
    assert [one["task"] for one in api.get("/api/projects", search="another")["projects"]] == [second]
    logs = api.get(f"/api/projects/{first}/logs")["logs"]
    assert [log["member"] for log in logs] == ["Ann", "Ann", "Bob", "Ann"] and "note.md" in logs[2]["text"]
    assert api.get(f"/api/projects/{first}/logs", member="Ann", before=logs[1]["place"])["logs"] == logs[3:]

    stop(api.server)
    shutil.rmtree(workspace.path / ".cadre")
    api = serve(workspace)
    assert api.get("/api/messages")["messages"] == everything
    shutil.rmtree(project.path)
    assert ids(api, search="报告", kind="request") == [f"{second}:2"]


def test_a_person_pauses_speaks_as_a_member_and_marks_mail(workspace):
    project = Project(workspace)
    model = workspace.model(WRITES)
    api = serve(workspace)
    api.post("/api/send-message", {"content": "Hello?"}, expect=404)
    task = start(api)
    api.put(f"/api/projects/{task}/paused", {"paused": True})
    calls, letter = len(model.chats), {"sender": "cy", "recipient": "Bob", "content": "Check it."}
    sent = api.post("/api/send-message", letter)
    assert (sent["message_id"], sent["msg_id"], sent["paused"]) == (8, f"{task}:8", True)
    assert {"from_name": "Cy", "recipient_id": "Bob", "is_unread": True}.items() <= sent["message"].items()
    again = api.post("/api/send-message", letter)["msg_id"]
    assert "Did you mean" in api.post("/api/send-message", {**letter, "sender": "Cyy"}, expect=400)["error"]
    assert api.get("/api/messages", limit=1)["messages"][0]["spoken_for"]

    mark = {"msg_id": sent["msg_id"], "reader_id": "Bob", "reader_name": "Bob"}
    assert [api.post("/api/toggle-read", {**mark, **more})["is_unread"] for more in (
        {}, {}, {"action": "mark_unread"}, {"action": "mark_read"}, {"action": "mark_read"})] == [
        False, True, True, False, False]
    assert ids(api, search="check", unread="true", member="cy") == [again]
    api.post("/api/toggle-read", {"msg_id": again, "reader_id": "Ann"}, expect=400)
    api.post("/api/messages/mark", {"msg_ids": [again, f"{task}:99"], "read": True}, expect=404)
    assert ids(api, to="Bob", unread="true", kind="request") == [again] and len(model.chats) == calls
    api.put(f"/api/projects/{task}/paused", {"paused": False})
    until(lambda: not ids(api, to="Bob", unread="true", kind="request"))
    assert len(model.chats) > calls and project.events("held")


def test_what_a_project_delivers_to_a_folder_of_the_user_s_can_be_read(workspace, tmp_path):
    write(tmp_path / "mine" / ".env", "KEY=1")
    project = Project(workspace)
    workspace.model(play(Ann=leads(put("note.md", "Hello."))))
    project.send("Write a greeting to note.md.", "--folder", tmp_path / "mine")
    api, path = serve(workspace), f"/api/tasks/{project.name}"
    assert {"path": "outbox/note.md", "size": 6} in api.get(path)["documents"]
    assert api.get(f"{path}/files/outbox/note.md") == b"Hello."
    api.get(f"{path}/files/outbox/.env", expect=404)


def test_a_person_rules_on_an_open_conflict(workspace):
    hold = Hold()
    asks = leads(together(send("Bob", "Choose a size."), send("Cy", "Choose the grid.")))
    project = Project(workspace)
    workspace.model(play(Ann=lambda round: [{**finish(), "hold": hold}] if round.of("conflict")
                         else asks(round),
                         Bob=[call("fact", name="Size", value=30), finish()],
                         Cy=[call("fact", name="size", value=20), finish()]))
    api = serve(workspace)
    path = "/api/projects/" + api.post("/api/projects", {"goal": "Design it."})["task"]
    hold.wait()
    view = api.get(path)
    [conflict] = view["conflicts"]
    assert {claim["member"]: claim["value"] for claim in conflict["claims"]} == {"Bob": 30, "Cy": 20}
    assert "Ann" in [member["id"] for member in view["members"] if member["working"]]
    assert api.get("/api/projects")["projects"][0]["conflicts"] == 1
    api.put(f"{path}/paused", {"paused": True})
    api.post(f"{path}/rulings", {"name": "SIZE", "value": 25, "reason": "Halfway."})
    api.post(f"{path}/rulings", {"name": "SIZE", "value": 1}, expect=400)
    hold.release()
    [fact] = api.get(path)["facts"]
    assert (fact["value"], fact["ruled_by"], fact["reason"]) == (25, "user", "Halfway.")
    assert sorted(project.talk("--kind", "ruling")) == [("user", "Bob", "ruling"), ("user", "Cy", "ruling")]


def test_each_account_is_held_to_its_projects(workspace):
    project = Project(workspace)
    workspace.model(WRITES)
    api = serve(workspace)
    hers, other = start(api), start(api, "Write a secret to note.md.")
    olga, vic = api.account("olga", "operator", projects=[hers]), api.account("vic", "viewer")
    tablet = api.account("tablet", "device", roles=["lead"])
    assert ids(olga) == ids(api, task=hers) and ids(vic) == ids(api) and not ids(olga, search="secret")
    assert b"secret" not in olga.get("/api/messages/export") and b"secret" in vic.get("/api/messages/export")
    assert [one["task"] for one in olga.get("/api/projects")["projects"]] == [hers]
    assert not olga.get("/api/messages/members", task=other)["members"]
    for path in (f"/api/projects/{other}", f"/api/projects/{other}/logs", f"/api/messages?task={other}"):
        vic.get(path), olga.get(path, expect=404), tablet.get(path, expect=403)
    changes = [("POST", "/api/send-message", {"task": other, "content": "Hi"}),
               ("POST", "/api/toggle-read", {"msg_id": f"{other}:1", "reader_id": "Ann"}),
               ("POST", "/api/messages/mark", {"msg_ids": [f"{other}:1"], "read": False}),
               ("PUT", f"/api/projects/{other}/paused", {"paused": True}),
               ("POST", f"/api/projects/{other}/rulings", {"name": "a", "value": 1})]
    for change in changes:
        for client, status in ((olga, 404), (vic, 403), (tablet, 403)):
            client.request(*change, expect=status)
    olga.post("/api/projects", {"goal": "More."}, expect=403)
    assert olga.post("/api/send-message", {"content": "Seen.", "kind": "ack"})["task"] == hers
    assert project.events("posted")[-1]["account"] == "olga"
