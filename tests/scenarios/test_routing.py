"""Which model answers: aliases, sampling, fallbacks, pools and time limits."""

import json
import os
import select
import socket
import time
from contextlib import ExitStack

import pytest
from harness import BAD_INPUT, FAILED
from scripted import Handler, Hold, ScriptedServer, call, delta, fault, say
from team import held, run_plan, step, team, writes
from vendors import ask, use

LOOK = call("read", path="inbox/request.md")


def answering(text):
    return ScriptedServer(lambda body: say(text))


def test_a_task_overrules_its_roles_model_and_an_alias_brings_its_settings(workspace):
    usual = use(workspace, answering("usual"))
    strong = use(workspace, answering("strong"), "strong", top_p=0.9)
    workspace.configure("alias", fast="main")
    workspace.configure("alias.think", model="strong", thinking=True, temperature=0.6)
    workspace.configure("role.writer", model="fast", temperature=0.1, max_tokens=3000, thinking=False)
    assert ask(workspace).ran.stdout == "usual\n"
    assert ask(workspace, "---\nmodel: think\n---\nGreet me.").ran.stdout == "strong\n"
    settings = [(body["temperature"], body.get("top_p"), body["max_tokens"],
                 body["chat_template_kwargs"]["enable_thinking"]) for body in usual.chats + strong.chats]
    assert settings == [(0.1, None, 3000, False), (0.6, 0.9, 3000, True)]
    assert '"think"' in ask(workspace, "---\nmodel: thnik\n---\nGreet me.", expect=BAD_INPUT).ran.stderr


@pytest.mark.parametrize("aliases", [{"main": "engine"}, {"fast": "deep", "deep": "main"}, {"fast": "mian"}])
def test_an_alias_must_stand_for_a_model(workspace, aliases):
    use(workspace, answering("Hello."))
    workspace.configure("alias", **aliases)
    assert "config.toml:" in ask(workspace, expect=BAD_INPUT).ran.stderr


def test_a_step_of_a_plan_can_name_its_model(workspace):
    script = team({"Do a.": writes("a.md", "a"), "Do b.": writes("b.md", "b")})
    workspace.model(script)
    use(workspace, ScriptedServer(script), "deep")
    task = workspace.task("Write a and b.")
    run_plan(task, [step("a"), step("b", model="deep")])
    assert [{reply["model"] for reply in task.events("reply", step=name)} for name in "ab"] == [
        {"scripted"}, {"deep"}]


@pytest.mark.parametrize("trouble, keys", [
    (fault(429, "slow down", headers={"Retry-After": "120"}), {}),
    (fault(402, "Insufficient Balance"), {}),
    (fault(400, "Your credit balance is too low"), {}),
    ({"status": 200, "body": {"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}}, {}),
    ({"events": [], "stall": True}, {"first_token_timeout": 1}),
], ids=["rate limit", "402", "400", "200", "timeout"])
def test_a_fallback_takes_over_at_once_and_the_first_model_is_left_alone(workspace, trouble, keys):
    first = use(workspace, ScriptedServer([trouble]), fallbacks=["spare"], **keys)
    use(workspace, ScriptedServer([LOOK, "Hello."]), "spare")
    task = ask(workspace)
    replies = task.events("reply")
    assert "spare answered instead. The model main" in task.ran.stderr
    assert [(reply["model"], len(reply.get("outages", []))) for reply in replies] == [
        ("spare", 1), ("spare", 0)]
    assert len(first.chats) == 1


def test_fallbacks_are_tried_in_order_and_every_failure_is_named(workspace):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use(workspace, ScriptedServer(), base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1",
            fallbacks=["second", "third"])
        use(workspace, ScriptedServer([fault(402, "no money"), "second"]), "second")
        use(workspace, ScriptedServer([fault(410, "gone")]), "third")
        task = ask(workspace, expect=FAILED)
        assert all(words in task.ran.stderr for words in ("main cannot be reached", "no money", "gone"))
        assert task.run("--role", "writer").stdout == "second\n"


def test_a_short_retry_after_is_waited_out(workspace):
    times = []

    def reply(body):
        times.append(time.monotonic())
        return say("Hello.") if len(times) > 1 else fault(429, headers={"Retry-After": "1"})
    use(workspace, ScriptedServer(reply))
    ask(workspace)
    assert times[1] - times[0] >= 1


def test_a_pool_spreads_turns_and_keeps_each_on_its_server(workspace):
    holds = {"a": Hold(), "b": Hold()}
    script = team({f"Do {name}.": [held(LOOK, hold), LOOK, *writes(f"{name}.md", name)]
                   for name, hold in holds.items()})
    pool = [workspace.server(script), workspace.server(script)]
    use(workspace, ScriptedServer(), base_url=[server.url for server in pool])
    task = workspace.task("Write a and b.")
    for hold in holds.values():
        hold.released = next(other for other in holds.values() if other is not hold).reached
    run_plan(task, [step("a"), step("b")])
    used = [{reply["server"] for reply in task.events("reply", step=name)} for name in holds]
    assert used in ([{1}, {2}], [{2}, {1}])


def test_a_pool_carries_on_without_a_server_that_fails(workspace):
    pool = [workspace.server([LOOK, fault(503)]), workspace.server([LOOK, "Hello."])]
    use(workspace, ScriptedServer(), base_url=[server.url for server in pool])
    assert [reply["server"] for reply in ask(workspace).events("reply")] == [1, 2, 2]


class Dawdler(Handler):
    """Sends each of the reply's events after its pause, and notes whether the client hung up first."""

    def send_reply(self, body, reply, number):
        self.send_response(200)
        self.end_headers()
        for pause, event in reply["paced"]:
            if not self.send_after(pause, event):
                return self.server.scripted.abandoned.reached.set()

    def send_after(self, pause, event):
        """False if the client has left. One that leaves with bytes unread resets the connection."""
        if select.select([self.connection], [], [], pause)[0]:
            return False
        try:
            self.wfile.write((event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n").encode())
        except ConnectionError:
            return False
        return True


def dawdling(workspace, paced, **keys):
    server = use(workspace, ScriptedServer([{"paced": paced}]), **keys)
    server.http.RequestHandlerClass, server.abandoned = Dawdler, Hold()
    return server


ANSWER = delta("stop", content="Hello.")


@pytest.mark.parametrize("paced, limit", [
    ([(0.2, ": keep-alive\n\n")] * 200, "first_token_timeout"),
    ([(0.01, delta(content="Hel")), (40, ANSWER)], "silence_timeout"),
])
def test_a_limit_is_named_and_the_request_is_closed(workspace, paced, limit):
    server = dawdling(workspace, paced, **{limit: 1})
    assert f"{limit} sets that limit" in ask(workspace, expect=FAILED).ran.stderr
    server.abandoned.wait()


def test_the_wait_for_a_first_token_is_not_silence(workspace):
    dawdling(workspace, [(1, ANSWER)], silence_timeout=0.2)
    assert ask(workspace).ran.stdout == "Hello.\n"


def test_progress_and_reasoning_count_as_life(workspace):
    reading = [(0.1, {"choices": [], "prompt_progress": {"processed": n}}) for n in range(1, 17)]
    dawdling(workspace, [*reading, *[(0.1, delta(reasoning_content="hm"))] * 16, (0.1, ANSWER)],
             first_token_timeout=1.2, silence_timeout=1.2)
    assert ask(workspace).ran.stdout == "Hello.\n"


def test_the_limit_on_connecting_is_named(workspace):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as deaf, ExitStack() as queued:
        for _ in range(3):
            caller = queued.enter_context(socket.socket())
            caller.setblocking(False)
            caller.connect_ex(deaf.getsockname())
        use(workspace, ScriptedServer(), base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1",
            connect_timeout=1)
        assert "connect_timeout sets that limit" in ask(workspace, expect=FAILED).ran.stderr


@pytest.mark.skipif(not os.environ.get("CADRE_SLOW_TESTS"), reason="it takes 320 s; set CADRE_SLOW_TESTS=1")
def test_the_defaults_outlast_five_minutes_of_reading(workspace):
    dawdling(workspace, [(320, ANSWER)])
    command = workspace.task("Greet me.").start("--role", "writer")
    command.wait(400)
    assert command.finish().stdout == "Hello.\n"
