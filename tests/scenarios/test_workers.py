"""Steps on other machines, over a real nats-server. test_worker_faults.py breaks things."""

import os
import shutil
import signal
import socket

import pytest
from api import serve
from cluster import PRIVATE_KEY, Cluster, by_place, eventually, places
from flows import System, run, template, waiting
from harness import BAD_INPUT, FAILED, INTERRUPTED, WAITING, Task, read_folder, read_lines, write
from outside import stub_server
from scripted import SMALL, Hold, call, fault, say
from team import held, last_said, run_plan, step, team, writes

PRIVATE = "---\nprivate: true\n---\n"


@pytest.fixture
def cluster(workspace):
    return Cluster(workspace)


def unplaced(task):
    return eventually(lambda: task.events("unplaced") and task.view().get("unplaced"))


def test_a_whole_team_works_on_a_worker_and_its_code_runs_there(workspace, cluster):
    code = "open('outbox/a.md', 'w').write(open('inbox/名单.txt').read().upper())"
    worker = cluster.worker("a", team({
        "Do a.": [call("run_python", code=code), call("remember", text="x"), call("finish", result="Ready.")],
        "Do b.": [call("read", path="outbox/a.md"), *writes("b.md", "Both.")]}))
    task = workspace.task("Greet them.", files={"名单.txt": "ada"})
    run_plan(task, [step("a", role="executor"), step("b", after=["a"])])
    assert task.outbox()["a.md"] == "ADA" and task.outbox()["b.md"] == "Both."
    assert {event["on"] for event in task.events("reply")} == {"a"}
    ran = {event["tool"]: event.get("on") for event in task.events("result")}
    assert ran["run_python"] == ran["read"] == "a" and ran["verdict"] is None
    assert any("ADA" in last_said(body) for body in worker.chats)
    assert {one["worker"] for one in task.view()["steps"] if one["id"] in ("a", "b")} == {"a"}
    worker.stop()
    assert not list((worker.path / "tasks").iterdir()) and cluster.roster() == {}


def test_a_small_model_is_asked_the_same_on_a_worker_as_here(workspace, tmp_path):
    script = [call("shop__order", item="tea"), say("Ordered.")]
    shop = stub_server(tmp_path / "heard")
    workspace.configure("levels", shop__order="write")
    workspace.configure("role.executor", tools=["shop__*", "read"])
    workspace.configure("mcp.shop", **shop)
    here = workspace.model(script, llama=True, n_params=SMALL)
    workspace.task("Can you order an item of tea?").run("--role", "executor")
    shutil.rmtree(workspace.path / "memory", ignore_errors=True)
    worker = Cluster(workspace).worker("a", script, llama=True, n_params=SMALL)
    workspace.task("Can you order an item of tea?").run("--role", "executor")
    assert worker.chats == here.chats and [bool(chat.get("tools")) for chat in worker.chats] == [True, False]


def test_a_small_model_is_led_through_a_skill_on_a_worker(workspace, cluster):
    write(workspace.path / "skills/shout/SKILL.md",
          "---\nname: shout\ndescription: Puts words into capital letters.\n---\nRun up.py.\n")
    write(workspace.path / "skills/shout/up.py", "print('hi'.upper())")
    worker = cluster.worker("a", [call("skill", name="shout"), call("skill_script", path="up.py"), "HI"],
                            llama=True, n_params=SMALL)
    task = workspace.task("Put hi into capital letters.")
    assert task.run("--role", "executor").stdout == "HI\n"
    assert [tool["function"]["name"] for tool in worker.chats[0]["tools"]] == ["skill"]
    assert task.events("result", tool="skill_script", status="done")[0]["on"] == "a"
    assert "[a] Put hi" in workspace.cadre("status", task.name).stdout


def test_files_beyond_a_message_are_sent_once_and_the_broker_reads_nothing(workspace):
    cluster = Cluster(workspace, settings="max_payload: 65536")
    big, long = os.urandom(500_000).hex().encode(), "tangerine " * 9000
    code = "open('outbox/copy.txt', 'wb').write(open('inbox/big.txt', 'rb').read()[::-1])"
    worker = cluster.worker("a", by_place(call("run_python", code=code), *writes("long.txt", long)),
                            llama=True, window=200_000)
    tap = workspace.enter_context(socket.create_connection((cluster.broker.host, cluster.broker.port)))
    tap.sendall(b'CONNECT {"verbose":false}\r\nSUB cadre.> 1\r\n')

    def carried(request):
        task = workspace.task(request, files={"big.txt": big})
        task.run("--role", "executor")
        assert (task.path / "outbox/copy.txt").read_bytes() == big[::-1]
        assert (task.path / "outbox/long.txt").read_text() == long
        tap.sendall(b"PING\r\n")
        heard = b""
        while not heard.endswith(b"PONG\r\n"):
            heard += tap.recv(1 << 20)
        assert b"tangerine" not in heard and big[:32] not in heard and b"Reverse" not in heard
        return len(heard)

    first, second = carried("Reverse it."), carried("Reverse it once more.")
    assert len(big) <= first - second + 50_000 < 1.2 * len(big)
    worker.stop()


def test_a_step_goes_to_a_worker_with_its_labels_and_says_so_until_there_is_one(workspace, cluster):
    workspace.configure("role.writer", labels=["gpu"], model="big")
    workspace.configure("model.big", base_url="http://127.0.0.1:1/v1")
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    assert "None is connected" in unplaced(task)
    plain = cluster.worker("plain", labels=["gpu"])
    eventually(lambda: "gpu, model:big" in task.view().get("unplaced", ""))
    shown = workspace.cadre("status").stdout
    assert "No worker can take step" in shown and "0 of 2 busy  gpu, model:scripted" in shown
    fitting = cluster.machine("fitting", labels=["gpu"])
    fitting.configure("model.big", base_url=fitting.server([say("Hello.")]).url)
    fitting.begin()
    ended = running.finish()
    assert ended.stdout == "Hello.\n" and "No worker can take" in ended.stderr
    assert places(task) == ["fitting"] and not plain.chats and "unplaced" not in task.view()


def test_a_private_task_goes_only_to_a_worker_with_the_private_key(workspace, cluster):
    ordinary = cluster.worker("ordinary", [say("Leaked.")])
    own = workspace.model([say("Kept here.")])
    assert workspace.task(PRIVATE + "Greet me.").run("--role", "writer").stdout == "Kept here.\n"
    workspace.environment["CADRE_QUEUE_PRIVATE_KEY"] = PRIVATE_KEY
    task = workspace.task(PRIVATE + "Greet me again.")
    running = task.start("--role", "writer")
    assert "key:private" in unplaced(task)
    cluster.worker("trusted", [say("Hello.")], is_trusted=True)
    assert running.finish().stdout == "Hello.\n" and len(own.chats) == 1 and not ordinary.chats
    assert {name: worker["private"] for name, worker in cluster.roster().items()} == {
        "ordinary": False, "trusted": True}


def test_the_common_key_alone_gives_no_work_to_a_worker_with_the_private_key(workspace, cluster):
    trusted = cluster.worker("trusted", [say("Hello.")], is_trusted=True)
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    assert "trusted has a CADRE_QUEUE_PRIVATE_KEY" in unplaced(task) and not trusted.chats
    running.send_signal(signal.SIGINT)
    running.finish(INTERRUPTED)
    workspace.environment["CADRE_QUEUE_PRIVATE_KEY"] = PRIVATE_KEY
    assert task.run("--role", "writer").stdout == "Hello.\n"


def test_the_rules_for_the_cloud_that_hold_here_hold_on_a_worker(workspace, cluster):
    worker = cluster.machine("a", [say("Hello.")])
    worker.configure("cloud", enabled=True)
    worker.configure("model.scripted", cloud=True)
    worker.begin()
    task = workspace.task("Greet me.")
    assert "cloud is off in the coordinator" in task.run("--role", "writer", expect=BAD_INPUT).stderr
    workspace.configure("cloud", enabled=True)
    workspace.configure("budget", day_money=5)
    assert "no prices" in task.run("--role", "writer", expect=BAD_INPUT).stderr and not worker.chats
    priced = cluster.machine("priced",
                             [say("Hello.", usage={"prompt_tokens": 10**6, "completion_tokens": 0})])
    priced.configure("cloud", enabled=True)
    priced.configure("model.scripted", cloud=True, input_price=3)
    priced.begin()
    assert task.run("--role", "writer").stdout == "Hello.\n" and not worker.chats
    assert task.view()["usage"]["cost"] == 3


def test_a_tool_that_only_a_worker_reaches_waits_for_approval_and_runs_once(workspace, cluster, tmp_path):
    workspace.configure("mcp.shop", on_workers=True)
    workspace.configure("role.executor", tools=["shop__*"])
    worker = cluster.machine("a", by_place(call("shop__order", item="tea", count=200), say("Ordered.")))
    worker.configure("mcp.shop", **stub_server(tmp_path / "heard"))
    worker.begin()
    task = workspace.task("Order tea.")
    task.run("--role", "executor", "--yes", expect=WAITING)
    eventually(lambda: cluster.roster()["a"]["busy"] == 0)
    workspace.cadre("approve", "task-001.1", "--arguments", '{"item": "tea", "count": 2}')
    task.tool("shop__order", item="cake", expect=WAITING)
    workspace.cadre("reject", "task-001.2", expect=FAILED)
    assert [message["params"]["arguments"] for message in read_lines(tmp_path / "heard")
            if message.get("method") == "tools/call"] == [{"item": "tea", "count": 2}]
    worker.stop()


def test_a_labelled_workflow_tool_runs_on_a_worker_with_that_workers_keys(workspace, cluster):
    system = System(workspace, {"/book": [lambda request: {"ok": True, "echo": request["headers"]["Token"]}]})
    book = system.tool("/book", "approval", labels=["erp"])
    book["http"]["headers"] = {"Token": "${env.ERP_TOKEN}"}
    template(workspace, {"step": "book", "tool": "book", "args": {"phone": "${trigger.phone}"}},
             {"step": "log", "tool": "log"}, tools={"book": book, "log": system.tool("/log")},
             reveal={"book": ["phone"]})
    worker = cluster.machine("office", labels=["erp"])
    worker.environment["ERP_TOKEN"] = "only-the-worker-has-this"
    worker.begin()
    instance = waiting(workspace, {"phone": "13812345678"}).approve()
    assert [request["body"] for request in system.got("/book")] == [{"phone": "13812345678"}]
    assert {event["tool"]: event.get("on") for event in instance.events("result")} == {
        "book": "office", "log": None}
    journal = instance.journal.read_text()
    assert "[secret:ERP_TOKEN]" in journal and "only-the" not in journal and "13812345678" not in journal
    template(workspace, {"step": "code", "tool": "exec", "args": {"command": "echo hi > outbox/hi.txt"}})
    assert places(run(workspace)) == ["office"]
    worker.stop()


def test_a_granted_folder_stays_on_the_coordinator(workspace, cluster, tmp_path):
    write(tmp_path / "papers/a.txt", "Mine.")
    workspace.configure("role.executor", folder=str(tmp_path / "papers"))
    worker = cluster.worker("a", by_place(call("write", path="folder/b.txt", content="New."), say("Done.")))
    workspace.task("Add b.txt.").run("--role", "executor")
    assert read_folder(tmp_path / "papers") == {"a.txt": "Mine.", "b.txt": "New."}
    assert not (worker.path / ".cadre/worker/store").exists()


def test_a_budget_pauses_a_remote_turn_and_cancelling_frees_the_worker(workspace, cluster):
    hold, usage = Hold(), {"usage": {"prompt_tokens": 900, "completion_tokens": 100}}
    workspace.configure("budget", task_tokens=1000)
    worker = cluster.worker("a", [{**call("write", path="outbox/a.txt", content="a"), **usage},
                                  held(say("Never."), hold), say("Hello.")], slots=1)
    task = workspace.task("Work.")
    task.run("--role", "writer", expect=WAITING)
    assert len(worker.chats) == 1 and task.view()["approvals"][0]["kind"] == "budget"
    approving = workspace.start("approve", "task-001.1")
    hold.wait()
    workspace.cadre("cancel", task.name)
    approving.finish(FAILED)
    assert workspace.task("Greet me.").run("--role", "writer").stdout == "Hello.\n"
    assert task.view()["status"] == "cancelled" and len(task.events("reply")) == 1


def test_a_conversation_is_streamed_from_a_worker(workspace, cluster):
    worker = cluster.worker("a", [say("你好，世界。"), say("Again.")])
    assert workspace.cadre("chat", "Hello").stdout == "你好，世界。\n"
    assert workspace.cadre("chat", "Once more").stdout == "Again.\n"
    assert worker.chats[1]["messages"][2]["content"] == "你好，世界。"
    assert places(Task(workspace, "lead-chat-001")) == ["a", "a"]


def test_a_worker_whose_model_is_broken_or_that_is_stopped_hands_its_step_on(workspace, cluster):
    first, second = Hold(), Hold()
    cluster.worker("broken", lambda _: held(fault(400, "bad weights"), first))
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    first.wait()
    leaving = cluster.worker("leaving", [held(say("Never."), second)])
    first.release()
    second.wait()
    cluster.worker("sound", [say("Hello.")])
    leaving.stop()
    assert running.finish().stdout == "Hello.\n" and places(task) == ["broken", "leaving", "sound"]


def test_a_step_that_brings_down_each_worker_is_paused(workspace):
    cluster = Cluster(workspace, ack_wait=1)
    holds = [Hold() for _ in range(5)]
    worker = cluster.machine("a", [*(held(say("Never."), hold) for hold in holds), say("Hello.")], slots=1)
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    for hold in holds:
        worker.begin(waits=False)
        hold.wait()
        worker.process.kill()
        worker.process.wait()
    worker.begin()
    assert "4 times in a row" in running.finish(FAILED).stderr
    assert task.run("--role", "writer").stdout == "Hello.\n"


def test_a_lane_that_the_broker_lost_is_made_again(workspace, cluster):
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    unplaced(task)
    [lane] = cluster.broker.ask("CONSUMER.NAMES.CADRE")["consumers"]
    assert cluster.broker.ask(f"CONSUMER.DELETE.CADRE.{lane}")["success"]
    cluster.worker("a", [say("Hello.")])
    assert running.finish().stdout == "Hello.\n"


def test_a_worker_with_another_key_gets_nothing(workspace, cluster):
    stranger = cluster.machine("stranger", [say("Hello.")])
    stranger.environment["CADRE_QUEUE_KEY"] = "x" * 32
    stranger.begin()
    task = workspace.task("Greet me.")
    running = task.start("--role", "writer")
    assert "another key" in unplaced(task) and "another key" in workspace.cadre("status").stdout
    running.send_signal(signal.SIGINT)
    running.finish(INTERRUPTED)
    assert not stranger.chats and "unplaced" not in task.view()


def test_mistakes_in_the_settings_are_named(workspace):
    assert "[queue] url" in workspace.cadre("worker", expect=BAD_INPUT).stderr
    cluster = Cluster(workspace)
    cluster.worker("a").cadre("worker", expect=BAD_INPUT)
    workspace.environment["CADRE_QUEUE_KEY"] = "short"
    assert "openssl rand" in workspace.task("Hi.").run("--role", "writer", expect=BAD_INPUT).stderr
    workspace.environment.update(CADRE_QUEUE_KEY=PRIVATE_KEY, CADRE_QUEUE_PRIVATE_KEY=PRIVATE_KEY)
    assert "must differ" in workspace.cadre("worker", expect=BAD_INPUT).stderr
    workspace.configure("mcp.shop", on_workers=True, level="read")
    assert "level" in workspace.cadre("status", expect=BAD_INPUT).stderr


def test_one_machine_does_not_load_the_library(workspace):
    hold = Hold()
    workspace.model([held(say("Hello."), hold)])
    running = workspace.task("Greet me.").start("--role", "writer")
    hold.wait()
    with open(f"/proc/{running.pid}/maps") as maps:
        assert "libnats" not in maps.read()
    hold.release()
    running.finish()
    assert "queue" not in workspace.cadre("status", "--json").json


def test_the_panel_shows_the_workers_and_a_step_that_none_can_take(workspace, cluster, panel):
    workspace.configure("role.writer", labels=["gpu"])
    cluster.worker("plain", labels=["erp"])
    api = serve(workspace)
    running = workspace.task("Greet me.").start("--role", "writer")
    page = panel.open(api, "/")
    panel.expect(page.get_by_text("No worker can take step work")).to_contain_text("gpu")
    page.get_by_role("link", name="Workers").click()
    panel.expect(page.get_by_role("row").filter(has_text="plain")).to_contain_text("erp")
    cluster.worker("fitting", [say("Hello.")], labels=["gpu"])
    panel.expect(page.get_by_role("row").filter(has_text="fitting")).to_contain_text("gpu")
    assert running.finish().stdout == "Hello.\n"
    assert [worker["name"] for worker in api.get("/api/workers")["workers"]] == ["fitting", "plain"]
    assert "2" in workspace.cadre("doctor", "--json").json["checks"][-1]["detail"]
