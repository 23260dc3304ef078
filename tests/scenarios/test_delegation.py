"""Briefs, their limits, and the rights and approvals of workers."""

import pytest

from harness import FAILED, WAITING, read_folder, read_lines, until, write
from office import Office, delegate, said_to, tools_of
from outside import stub_server
from scripted import Hold, call, fault, say

FRUIT = "apple, pear, fig, plum, kiwi"


def last_result(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"][-1]


def test_a_worker_gets_only_its_brief_and_its_words_reach_the_user(workspace, tmp_path):
    brief = delegate(role=" Executor ", context="For a market.", constraints="No nuts.", output="One line.",
                     sources=["inbox/stock.txt", "https://example.org/a"])
    office = Office(workspace, lead=[brief, "On it.", "The work is complete."], worker=[FRUIT])
    write(tmp_path / "stock.txt", FRUIT)
    write(tmp_path / "diary.txt", "dear diary")
    result = office.chat("Between us, I hate figs.", tmp_path / "stock.txt", tmp_path / "diary.txt")
    assert result.stdout.count(FRUIT) == 1
    told = said_to(office.asked["worker"][0])
    assert all(part in told for part in ("List the fruit.", "For a market.", "No nuts.", "One line.", FRUIT))
    assert "hate" not in told and "diary" not in told
    meta = office.meta("run-001")
    assert {"id": "run-001", "kind": "delegation", "status": "done", "delivered": True}.items() \
        <= meta.items()
    assert meta["created"] <= meta["finished"] and not meta["recovered"]
    assert FRUIT in (office.task("run-001").path / "report.md").read_text()


@pytest.mark.parametrize("arguments, complaint", [
    ({"role": {"description": "a writer", "type": "string"}}, "role"),
    ({"role": "tool_manager"}, "executor"),
    ({"sources": ["inbox/missing.csv"]}, "missing.csv"),
    ({"sources": ["../../config.toml"]}, "config.toml"),
    ({"task": " "}, "empty"),
])
def test_a_bad_brief_goes_back_to_the_lead_and_starts_nothing(workspace, arguments, complaint):
    office = Office(workspace, lead=[delegate(**arguments), "Sorry."])
    office.chat("Go.")
    assert complaint in last_result(office.asked["lead"][1]) and not office.task("run-001").path.exists()


def test_the_write_surface_is_enforced_for_code_too(workspace):
    brief = delegate(write=["notes/", "a.md"], max_failures=5)
    office = Office(workspace, lead=[brief, "On it.", "Good."], worker=[
        call("write", path="outbox/b.md", content="no"),
        call("run_python", code="open('outbox/c.txt', 'w').write('no')"),
        call("write", path="outbox/notes/d.md", content="yes"), "Noted the fruit."])
    office.chat("Go.")
    assert office.task("run-001").outbox() == {"notes/d.md": "yes"}
    assert "outside your brief" in last_result(office.asked["worker"][1])


def test_two_failures_of_one_tool_stop_the_worker_and_are_posted_in_the_thread(workspace):
    office = Office(workspace, lead=[delegate(), "On it.", "It failed."],
                    worker=[call("read", path="inbox/a.txt"), call("read", path="inbox/b.txt"), "Too late."])
    assert "stop rule" in office.chat("Go.", expect=FAILED).stdout
    assert len(office.asked["worker"]) == 2 and office.meta("run-001")["status"] == "failed"
    assert "did not finish run-001" in said_to(office.asked["lead"][2])


def test_a_worker_has_no_more_rights_than_its_parent_and_that_is_said(workspace):
    office = Office(workspace, lead=[delegate(role="worker"), "On it.", "Good."],
                    worker=[call("write", path="outbox/a.md", content="a"), FRUIT])
    workspace.configure("role.lead", tools=["read", "delegate"], delegates=["Worker"])
    workspace.configure("role.worker", tools=["read", "write", "run_python"])
    assert "write, run_python" in office.chat("Go.").stderr
    assert "write, run_python" in last_result(office.asked["lead"][1])
    assert tools_of(office.asked["worker"][0]) == ["read", "finish"]
    assert "a.md" not in office.task("run-001").outbox()


def test_an_empty_list_of_delegates_means_none(workspace):
    office = Office(workspace, lead=[delegate(), "I cannot."])
    workspace.configure("role.lead", tools=["read", "delegate"], delegates=[])
    office.chat("Go.")
    assert tools_of(office.asked["lead"][0]) == ["read"] and not office.task("run-001").path.exists()


def test_a_private_role_works_only_for_a_private_conversation(workspace):
    office = Office(workspace, lead=lambda _: "Hello.")
    workspace.configure("role.lead", tools=[], delegates=["diarist"])
    workspace.configure("role.diarist", private=True)
    office.chat("Hi.")
    office.chat("--private", "Hi.")
    assert [tools_of(body) for body in office.asked["lead"]] == [[], ["delegate"]]
    assert office.chat("--role", "diarist", "Hi.", "--json").json["task"] == "diarist-private-001"


def forward(body):
    """Hands the work on, and reports whatever comes back."""
    if body["messages"][-1]["role"] == "tool":
        return last_result(body).replace("2", "two").replace("run-00", "run ")
    return delegate(role="planner" if "the team's writer2" in said_to(body) else "writer2")


def test_a_chain_of_hand_offs_stops_at_the_depth_and_shows_the_cycle(workspace):
    office = Office(workspace, lead=[delegate(role="planner"), "On it.", "Stopped."], worker=forward)
    for role in ("lead", "planner", "writer2"):
        workspace.configure(f"role.{role}", tools=["delegate"])
    office.chat("Go.")
    assert any("lead → planner → writer2 → planner" in said_to(body) for body in office.asked["worker"])
    assert office.meta("run-002")["parent"] == "run-001" and not office.task("run-003").path.exists()
    assert len(office.thread.events("reported")) == 1


def test_a_lead_that_delegates_every_report_is_stopped(workspace):
    office = Office(workspace, worker=lambda _: FRUIT,
                    lead=lambda body: "On it." if body["messages"][-1]["role"] == "tool" else delegate())
    workspace.configure("delegation", rounds=2)
    assert "delegation.rounds" in office.chat("Go.").stdout
    assert len(office.thread.events("delegated")) == 3


def test_no_more_workers_run_at_once_than_the_limit(workspace):
    hold = Hold()
    three = {"calls": delegate()["calls"] * 3}
    office = Office(workspace, worker=lambda _: say(FRUIT, hold=hold),
                    lead=lambda body: "Fine." if len(body["messages"]) > 2 else three)
    workspace.configure("delegation", concurrency=2)
    chat = workspace.start("chat", "Go.")
    until(lambda: len(office.asked["lead"]) == 2)
    hold.release()
    assert chat.finish().stdout.count(FRUIT) == 2
    assert "delegation.concurrency" in last_result(office.asked["lead"][1])


def test_the_lead_picks_a_model_by_its_alias(workspace):
    office = Office(workspace, lead=[delegate(model="fast"), "On it.", "Good."])
    other = workspace.server([FRUIT])
    workspace.configure("model.other", base_url=other.url)
    workspace.configure("alias", fast="other")
    assert FRUIT in office.chat("Go.").stdout and len(other.chats) == 1


def test_a_private_conversation_stays_local_through_two_delegations(workspace):
    briefs = [delegate(role="planner", model="deep"), delegate(role="planner")]
    office = Office(workspace, lead=[*briefs, "On it.", "Good."],
                    worker=[delegate(role="writer"), FRUIT, FRUIT])
    cloud = workspace.server(["Leaked."])
    workspace.configure("cloud", enabled=True)
    workspace.configure("model.far", base_url=cloud.url, cloud=True)
    workspace.configure("alias", deep="far")
    workspace.configure("role.lead", profile="full")
    workspace.configure("role.planner", model="far", tools=["read", "delegate"])
    workspace.configure("role.writer", model="far")
    assert FRUIT in office.chat("--private", "Go.").stdout
    assert not cloud.requests and "may not use the model" in last_result(office.asked["lead"][1])
    assert office.task("run-002").events("opened")[0]["private"]


def test_a_nested_workers_approval_reaches_the_person_and_runs_once(workspace):
    office = Office(workspace, lead=[delegate(role="planner"), "On it.", "Good."], worker=[
        delegate(role="writer"), call("write", path="outbox/a.md", content="fig"), "Only fig.", "Only fig."])
    workspace.configure("role.lead", profile="full")
    workspace.configure("role.planner", tools=["write", "delegate"])
    workspace.configure("levels", write="approval")
    [question] = office.chat("Go.", "--json", expect=WAITING).json["approvals"]
    assert question["task"] == "run-002" and question["id"] in workspace.cadre("approvals").stdout
    workspace.cadre("approve", question["id"])
    assert "already decided" in workspace.cadre("approve", question["id"], expect=None).stderr
    assert office.chat().stdout.count("Only fig.") == 1
    assert len(office.task("run-002").events("result", tool="write")) == 1


def test_a_task_that_delegates_waits_for_its_worker_and_its_questions(workspace):
    office = Office(workspace, worker=[
        delegate(role="writer"), call("write", path="outbox/a.md", content="fig"), "Only fig.",
        call("read", path="from/run-001/a.md"), "It is fig."])
    workspace.configure("role.planner", tools=["read", "write", "delegate"])
    workspace.configure("levels", write="approval")
    task = workspace.task("Which fruit?")
    assert "cadre approve run-001.1" in task.run("--role", "planner", expect=WAITING).stdout
    assert "It is fig." in workspace.cadre("approve", "run-001.1").stdout
    assert "fig" in last_result(office.asked["worker"][-1])


def test_cancelling_a_run_cancels_its_workers_and_tells_the_thread(workspace):
    hold = Hold()
    office = Office(workspace, lead=[delegate(role="planner"), "On it.", "Fine."],
                    worker=[delegate(role="writer"), say(FRUIT, hold=hold)])
    workspace.configure("role.lead", profile="full")
    workspace.configure("role.planner", tools=["delegate"])
    chat = workspace.start("chat", "Go.")
    hold.wait()
    workspace.cadre("cancel", "run-001")
    assert "run-001 (planner): cancelled" in chat.finish(FAILED).stdout
    assert office.task("run-002").view()["status"] == "cancelled"


def test_the_reviewer_checks_its_share_and_whatever_is_outward_bound(workspace):
    briefs = {"calls": [delegate(outward=number == 0)["calls"][0] for number in range(4)]}
    office = Office(workspace, lead=lambda body: "Fine." if len(body["messages"]) > 2 else briefs,
                    worker=lambda _: FRUIT, reviewer=lambda _: call("verdict", findings=[]))
    workspace.configure("delegation", review_share=0.25)
    office.chat("Go.")
    reviewed = [n for n in range(1, 5) if office.task(f"run-00{n}").events("ended", step="review")]
    assert reviewed == [1, 4]


@pytest.fixture
def calendar(workspace, tmp_path):
    write(tmp_path / "home.ics", "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n")
    workspace.configure("calendar.home", path="~/home.ics")
    workspace.configure("levels", calendar_add="write")
    workspace.configure("role.lead", tools=["calendar_add"], delegates=["worker"])
    workspace.configure("role.worker", tools=["calendar_add"])
    return tmp_path / "home.ics"


def book(title):
    return call("calendar_add", title=title, start="2027-05-14T08:00")


def test_the_reviewer_stops_an_outward_call_and_passes_the_corrected_one(workspace, calendar):
    office = Office(workspace, lead=[delegate("Book the trip.", "worker"), "On it.", "Good."],
                    worker=[book("Party"), book("Trip"), "Booked the trip."],
                    reviewer=[say({"passes": False, "problem": "Wrong title."}),
                              say({"passes": True, "problem": ""})])
    office.chat("Go.")
    assert "Trip" in calendar.read_text() and "Party" not in calendar.read_text()
    assert "Wrong title." in last_result(office.asked["worker"][1])
    assert all(part in said_to(office.asked["reviewer"][0]) for part in ("Book the trip.", "Party"))


def test_the_person_decides_where_the_reviewer_cannot(workspace, calendar):
    office = Office(workspace, lead=[book("Trip"), "Booked."], reviewer=[fault(401, "no key")])
    [question] = office.chat("Book the trip.", "--json", expect=WAITING).json["approvals"]
    assert "no key" in question["text"] and "Trip" not in calendar.read_text()
    workspace.cadre("approve", question["id"])
    assert calendar.read_text().count("SUMMARY:Trip") == 1


def test_the_write_surface_holds_in_a_granted_folder_of_which_the_worker_has_a_part(workspace, tmp_path):
    write(tmp_path / "home" / "bin" / "start.sh", "echo old\n")
    brief = delegate(role="worker", sources=["folder/bin/start.sh"], write=["folder/bin/new.sh"])
    office = Office(workspace, lead=[brief, "On it.", "Good."], worker=[
        call("write", path="folder/other.sh", content="no"),
        call("write", path="folder/new.sh", content="yes"), "Made it."])
    workspace.configure("role.lead", tools=["read", "write"], delegates=["worker"], folder="~/home")
    workspace.configure("role.worker", tools=["read", "write"], folder="~/home/bin")
    office.chat("Go.")
    assert read_folder(tmp_path / "home" / "bin") == {"new.sh": "yes", "start.sh": "echo old\n"}
    assert all(part in said_to(office.asked["worker"][0]) for part in ("only: folder/new.sh", "echo old"))


@pytest.mark.parametrize("change", [
    call("move", **{"from": "folder/a.txt", "to": "folder/new/a.txt"}), call("delete", path="folder/a.txt"),
    call("run_python", code="open('folder/b.txt', 'w').write('no')")])
def test_the_surface_of_a_run_above_holds_in_the_folder(workspace, tmp_path, change):
    write(tmp_path / "home" / "a.txt", "one")
    office = Office(workspace, lead=[delegate(role="planner", write=["folder/new"]), "On it.", "Good."],
                    worker=[delegate(role="writer", write=["folder"]), change, FRUIT, FRUIT])
    for role in ("lead", "planner", "writer"):
        workspace.configure(f"role.{role}", profile="coding", folder="~/home")
    office.chat("Go.")
    assert read_folder(tmp_path / "home") == {"a.txt": "one"}
    assert "outside your brief" in last_result(office.asked["worker"][2])


@pytest.mark.parametrize("change", [call("host_exec", command="touch marker"),
                                    call("shop__order", item="tea", count=2)])
def test_under_a_write_surface_the_person_sees_what_code_cannot_bind(workspace, tmp_path, change):
    def has_run():
        heard = [message.get("method") for message in read_lines(tmp_path / "heard")]
        return (tmp_path / "marker").exists() or "tools/call" in heard
    office = Office(workspace, lead=[delegate(role="worker", write=["a.md"]), "On it.", "Good."],
                    worker=[change, FRUIT], reviewer=[say({"passes": True, "problem": ""})])
    workspace.configure("mcp.shop", **stub_server(tmp_path / "heard"))
    workspace.configure("levels", shop__order="write")
    for role in ("lead", "worker"):
        workspace.configure(f"role.{role}", tools=["host_exec", "shop__*", "delegate"], commands=["touch"])
    [question] = office.chat("Go.", "--json", expect=WAITING).json["approvals"]
    assert "only certain files" in question["text"] and not has_run()
    workspace.cadre("approve", question["id"])
    assert has_run()


def test_a_confined_worker_is_not_given_files_that_it_cannot_see(workspace, tmp_path):
    write(tmp_path / "stock.txt", FRUIT)
    office = Office(workspace, lead=[delegate(role="safe", sources=["inbox/stock.txt"]), "Sorry."])
    workspace.configure("role.lead", profile="full")
    workspace.configure("role.safe")
    office.chat("Go.", tmp_path / "stock.txt")
    assert "only its own folder" in last_result(office.asked["lead"][1])
    assert not office.task("run-001").path.exists()
