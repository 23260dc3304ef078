"""Conversations through the API, and what keeps one account's apart from another's."""

import shutil

from api import serve
from harness import until
from office import Office, delegate, said_to
from scripted import Hold, call, delta, fault


def settled(client, thread, entries):
    def look():
        view = client.get(f"/api/threads/{thread}")
        return view if len(view["entries"]) >= entries and not view["replying"] else None
    until(look)
    return look()


def talk(client, text, **more):
    thread = client.post("/api/threads", {"text": text, **more})["thread"]
    settled(client, thread, 2)
    return thread


def titles(client, **query):
    return [thread["title"] for thread in client.get("/api/threads", **query)["threads"]]


def test_a_reply_streams_and_can_be_stopped(workspace):
    Office(workspace, lead=[{"events": [delta(content="你好，so far")], "stall": True},
                            fault(400, "No such model."), "Back."])
    api = serve(workspace)
    with api.events() as events:
        thread = api.post("/api/threads", {"text": "Tell a story."})["thread"]
        assert events.until(type="words", task=thread)["text"].startswith("你好，")
    view = api.get(f"/api/threads/{thread}")
    assert (thread, view["words"], view["replying"]) == ("lead-chat-001", "你好，so far", True)
    api.post(f"/api/threads/{thread}/stop")
    assert settled(api, thread, 2)["entries"][1]["failed"]
    api.post(f"/api/threads/{thread}/messages", {"text": "Again."})
    assert "No such model." in settled(api, thread, 4)["entries"][3]["failed"]
    last = api.post(f"/api/threads/{thread}/messages", {"text": "And again."})["seq"]
    view = settled(api, thread, 6)
    assert (view["entries"][5]["text"], view["words"]) == ("Back.", "")
    assert len(api.get(f"/api/threads/{thread}", before=last)["entries"]) == 4
    api.post(f"/api/threads/{thread}/seen", {"seq": view["entries"][5]["seq"]})
    assert workspace.cadre("chat").stdout == ""


def test_a_workers_question_and_result_arrive_in_the_thread(workspace):
    hold = Hold()
    Office(workspace, lead=[delegate(sources=["inbox/basket.txt"]), "On it.", "Figs, then."],
           worker=[{**call("write", path="outbox/fruit.md", content="fig"), "hold": hold}, "Only fig."])
    workspace.configure("levels", write="approval")
    api = serve(workspace)
    tablet = api.account("tablet", "device", roles=["lead"])
    thread = talk(tablet, "What is in it?", uploads=[tablet.upload("basket.txt", "fig")])
    view = settled(tablet, thread, 2)
    assert view["runs"] == [{"run": "run-001", "worker": "executor", "work": "List the fruit."}]
    assert view["entries"][0]["files"] == ["inbox/basket.txt"]
    assert [one["tool"] for one in view["entries"][1]["calls"]] == ["delegate"]
    hold.release()
    until(lambda: tablet.get(f"/api/threads/{thread}")["approvals"])
    [question] = tablet.get(f"/api/threads/{thread}")["approvals"]
    assert not question["may_decide"]
    api.post(f"/api/approvals/{question['id']}", {"verdict": "approved"})
    report = settled(tablet, thread, 4)["entries"][2]
    assert (report["kind"], report["status"], report["text"]) == ("report", "done", "Only fig.")
    assert tablet.get(f"/api/tasks/run-001/files/{report['files'][0]}") == b"fig"
    assert sorted(path.name for path in (workspace.path / "memory").iterdir()) == [
        "executor@tablet", "lead@tablet"]


def test_an_account_has_only_its_roles_threads_and_memories(workspace):
    office = Office(workspace, lead=lambda body: "The locker code is 4711." if "Keep" in said_to(body)
                    else "No.")
    workspace.configure("role.coach")
    workspace.configure("role.safe")
    api = serve(workspace)
    ann, bob = (api.account(name, "device", roles=["coach", "safe"]) for name in ("ann", "bob"))
    assert [role["name"] for role in ann.get("/api/chat/roles")["roles"]] == ["coach", "safe"]
    own = talk(api, "Keep the owner's locker code.", role="coach")
    hers = talk(ann, "Keep my locker code.")
    talk(bob, "What did you find earlier about the locker code?")
    assert "4711" not in said_to(office.asked["lead"][-1])
    talk(ann, "What did you find earlier about the locker code?")
    assert "4711" in said_to(office.asked["lead"][-1]) and "owner's" not in said_to(office.asked["lead"][-1])
    assert [len(titles(client)) for client in (api, ann, bob)] == [1, 2, 1] and not titles(bob, search="Keep")
    for thread in (own, hers):
        bob.get(f"/api/threads/{thread}", expect=404)
        bob.patch(f"/api/threads/{thread}", {"title": "Mine"}, expect=404)
        for action, body in (("messages", {"text": "Hi"}), ("stop", None), ("seen", {"seq": 1})):
            bob.post(f"/api/threads/{thread}/{action}", body, expect=404)
    ann.post("/api/threads", {"text": "Hi", "role": "lead"}, expect=404)
    refusal = ann.post("/api/threads", {"text": "Hi", "role": "safe", "uploads": [ann.upload("a", "b")]},
                       expect=400)
    assert "takes no files" in refusal["error"]
    api.account("olga", "operator").post("/api/threads", {"text": "Hi"}, expect=403)
    api.account("vic", "viewer").get("/api/threads", expect=403)
    assert office.chat("--role", "coach", "--json").json["task"] == own


def test_threads_are_found_renamed_and_archived(workspace):
    Office(workspace, lead=["Try Lisbon.", "第三季度最好。"])
    api = serve(workspace)
    api.post("/api/threads", {"text": " \n"}, expect=400)
    trip = talk(api, "Where should we go?\nSomewhere warm.")
    sales = talk(api, "销售情况如何？", private=True)
    assert (sales, titles(api)) == ("lead-private-001", ["销售情况如何？", "Where should we go?"])
    assert titles(api, search="lisb") == ["Where should we go?"] and titles(api, search="季度") == ["销售情况如何？"]
    assert api.get("/api/threads", limit=1)["more"] and not titles(api, search='" OR *')
    api.patch(f"/api/threads/{trip}", {"title": "Holiday"})
    api.patch(f"/api/threads/{trip}", {"archived": True})
    assert titles(api, archived="true", search="holiday") == ["Holiday"] and len(titles(api)) == 1
    shutil.rmtree(workspace.path / "tasks" / sales)
    assert not titles(api) and not titles(api, search="季度")
