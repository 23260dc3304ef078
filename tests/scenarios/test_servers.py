"""Each kind of model server works from its URL alone."""

import base64

import pytest
from harness import BAD_INPUT, FAILED, write
from scripted import ScriptedServer, call, delta, engine_launches, fault, say
from team import last_said, tools_of
from vendors import Anthropic, Ollama, ask, lm_studio_routes, use

READ = {**call("read", path="inbox/n.txt"), "reasoning": "I should look."}
NUMBER = {"n.txt": "7319"}
LONG = "Is this even? " + "7" * 14000
PNG = b"\x89PNG\r\n\x1a\n" + bytes(32)
ENCODED = base64.b64encode(PNG).decode()


@pytest.mark.parametrize("ending", ["", "/v1", "/v1/", "/v1/chat/completions", "/api/chat"])
def test_ollama_is_asked_through_its_own_api_whatever_the_url(workspace, ending):
    ollama = Ollama([READ, say("7319")])
    use(workspace, ollama, base_url=ollama.root + ending)
    task = ask(workspace, "Which number?", NUMBER)
    assert task.ran.stdout == "7319\n"
    body = ollama.chats[1]
    assert body["model"] == "qwen3:8b" and body["truncate"] is body["shift"] is body["think"] is False
    reply, result = body["messages"][2:]
    assert reply["thinking"] == "I should look."
    assert reply["tool_calls"][0]["function"]["arguments"] == {"path": "inbox/n.txt"}
    assert (result["tool_name"], result["content"]) == ("read", "7319")
    assert "estimated" not in task.view()["usage"]


def test_ollama_loads_as_much_of_the_window_as_the_prompt_needs(workspace):
    ollama = use(workspace, Ollama(lambda body: say("Done.")))
    ask(workspace)
    ask(workspace, LONG)
    workspace.configure("model.main", context_length=20000)
    ask(workspace, "Greet me again.")
    assert [body["options"]["num_ctx"] for body in ollama.chats] == [8192, 32768, 20000]
    assert LONG.strip() in last_said(ollama.chats[1])


def test_ollama_is_asked_for_less_when_memory_is_short(workspace):
    ollama = use(workspace, Ollama([say("Hello.")], memory=4096))
    ask(workspace)
    assert ollama.chats[0]["options"]["num_ctx"] == 4096


def test_an_ollama_model_with_no_tools_gets_a_format_and_an_error_in_its_stream_is_retried(workspace):
    finish = say({"name": "finish", "arguments": {"result": "Hello."}})
    ollama = use(workspace, Ollama([say("Hal", end={"error": "the runner died"}), finish], abilities=()))
    assert ask(workspace).ran.stdout == "Hello.\n"
    assert "tools" not in ollama.chats[1] and "anyOf" in ollama.chats[1]["format"]


@pytest.mark.parametrize("older, thinking", [(False, "adaptive"), (True, "enabled")])
def test_anthropic_gets_its_blocks_back_signed_even_after_a_restart(workspace, older, thinking):
    both = {**READ, "calls": READ["calls"] * 2}
    claude = Anthropic([both, fault(410), say("7319")], older=older)
    use(workspace, claude, base_url=claude.url + "/messages", api_key_env="KEY", thinking=True,
        input_price=1000, cached_price=100, output_price=2000)
    workspace.environment["KEY"] = "key-0123456789"
    task = ask(workspace, "Which number?", NUMBER, expect=FAILED)
    assert task.run("--role", "writer").stdout == "7319\n"
    body = claude.chats[-1]
    assert body["thinking"]["type"] == thinking and "temperature" not in body
    assert body["messages"][1]["content"][0] == {"type": "thinking", "thinking": "I should look.",
                                                 "signature": "signed"}
    assert [block["content"] for block in body["messages"][2]["content"]] == ["7319", "7319"]
    assert "cache_control" in body["system"][0] and "input_schema" in body["tools"][0]
    assert {(request["headers"]["x-api-key"], "Authorization" in request["headers"])
            for request in claude.requests} == {("key-0123456789", False)}
    assert task.events("reply")[0]["usage"] == {"prompt": 1000, "cached": 800, "generated": 50,
                                                "cost": pytest.approx(0.225 + 0.08 + 0.1)}


def test_anthropic_is_known_by_its_listing_and_a_cut_or_broken_reply_is_no_answer(workspace):
    overloaded = [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
    use(workspace, Anthropic([say("Hal", end=overloaded), say("Half", finish="max_tokens"), say("Hello.")]))
    assert ask(workspace).ran.stdout == "Hello.\n"


@pytest.mark.parametrize("routes", [
    lm_studio_routes(2048),
    {"/v1/models": (200, {"data": [{"id": "gemma", "max_model_len": 2048}]})},
    {"/v1/models": (200, {"data": [{"id": "gemma", "context_length": 2048}]})},
], ids=["lm studio", "vllm", "kimi"])
def test_the_window_and_the_model_are_learnt_from_a_bare_address(workspace, routes):
    server = ScriptedServer([say("Hello.")], routes=routes)
    use(workspace, server, base_url=server.url.removesuffix("/v1"))
    ask(workspace)
    assert (server.requests[-1]["path"], server.chats[0]["model"]) == ("/v1/chat/completions", "gemma")
    assert "2048" in ask(workspace, LONG, expect=FAILED).ran.stderr


@pytest.mark.parametrize("make", [
    lambda: Anthropic([say("Done.")], window=8192),
    lambda: ScriptedServer([say("Done.")], routes={
        "/v1/models": (200, {"data": [{"id": "a", "max_model_len": 8192}]}),
        "/tokenize": (200, {"count": 100})}),
], ids=["anthropic", "vllm"])
def test_a_server_that_can_count_overrules_the_estimate(workspace, make):
    use(workspace, make())
    assert ask(workspace, LONG).ran.stdout == "Done.\n"


def test_chinese_is_estimated_by_the_models_vocabulary_and_an_estimate_is_marked(workspace):
    use(workspace, ScriptedServer([say("好。", usage={})]), model="old-llama")
    request = "请盘点：" + "仓库周五盘点库存" * 500
    ask(workspace, request, expect=FAILED)
    workspace.configure("model.main", model="Qwen3-8B")
    task = ask(workspace, request)
    assert task.events("reply")[0]["usage"]["estimated"] is True
    assert "estimated for 1 of the calls" in workspace.cadre("usage").stdout


def test_a_refusal_that_states_the_window_teaches_it(workspace):
    def reply(body):
        return "Hello." if body["max_tokens"] < 2048 else fault(400, "maximum context length is 2048")
    server = use(workspace, ScriptedServer(reply))
    assert ask(workspace).ran.stdout == "Hello.\n" and len(server.chats) == 2


@pytest.mark.parametrize("provider, present, absent", [
    ("openai", {"reasoning_effort": "none", "max_completion_tokens": 500}, ["temperature", "max_tokens"]),
    ("deepseek", {"thinking": {"type": "disabled"}, "max_tokens": 500}, ["chat_template_kwargs"]),
    ("kimi", {"thinking": {"type": "disabled"}}, ["temperature"]),
    ("minimax", {"max_completion_tokens": 500}, ["temperature", "thinking"]),
])
def test_a_vendor_gets_only_the_fields_that_it_takes(workspace, provider, present, absent):
    server = use(workspace, ScriptedServer(["Hello."]), provider=provider, thinking=False, max_tokens=500)
    ask(workspace)
    assert present.items() <= server.chats[0].items() and not set(absent) & set(server.chats[0])


@pytest.mark.parametrize("opening, replayed", [
    (delta(reasoning_content="Hm."), {"reasoning_content": "Hm.", "content": ""}),
    (delta(reasoning="Hm."), {"reasoning": "Hm.", "content": ""}),
    (delta(content="<think>\nHm.\n</think>\n\n"), {"content": "<think>\nHm.\n</think>\n\n"}),
], ids=["deepseek", "vllm", "minimax"])
def test_reasoning_goes_back_as_it_came_even_after_a_restart(workspace, opening, replayed):
    read = {"id": "a", "function": {"name": "read", "arguments": '{"path": "inbox/n.txt"}'}}
    first = {"events": [opening, delta("tool_calls", tool_calls=[read])]}
    model = workspace.model([first, fault(410), "7319"])
    assert ask(workspace, "Which number?", NUMBER, expect=FAILED).run("--role", "writer").stdout == "7319\n"
    message = model.chats[2]["messages"][2]
    assert {key: message[key] for key in message.keys() - {"role", "tool_calls"}} == replayed


@pytest.mark.parametrize("make, sent", [
    (lambda script: ScriptedServer(script, routes={
        "/v1/models": (200, {"data": [{"id": "a", "supports_image_in": True}]})}),
     lambda last: last["content"][1]["image_url"]["url"].removeprefix("data:image/png;base64,")),
    (lambda script: Ollama(script, abilities=("tools", "vision")), lambda last: last["images"][0]),
    (Anthropic, lambda last: last["content"][-1]["source"]["data"]),
], ids=["openai", "ollama", "anthropic"])
def test_a_model_with_vision_sees_the_picture_that_it_reads(workspace, make, sent):
    reads = [call("read", path=f"inbox/{name}.png") for name in ("fake", "a")]
    server = use(workspace, make([*reads, "A cat."]))
    task = ask(workspace, "What is it?", {"a.png": PNG, "fake.png": "text"})
    assert "no PNG" in task.events("result")[0]["text"]
    assert sent(server.chats[2]["messages"][-1]) == ENCODED
    assert ENCODED not in task.journal.read_text()


def test_a_picture_that_the_server_refuses_is_owned_up_to(workspace):
    script = [call("read", path="inbox/a.png"), fault(400, "the image is too big"), "I could not see it."]
    server = use(workspace, ScriptedServer(script), vision=True)
    ask(workspace, "What is it?", {"a.png": PNG})
    assert "could not be shown" in last_said(server.chats[2])


def test_the_engine_is_given_its_projector(workspace, tmp_path):
    server = workspace.server([say("Hello.")], llama=True)
    for name in ("chat.gguf", "mmproj-f16.gguf"):
        write(workspace.path / "models" / name, "GGUF")
    workspace.configure("engine", server_path=str(server.install_engine(tmp_path / "engine")),
                        vision_path="models/mmproj-f16.gguf")
    ask(workspace)
    arguments = engine_launches(tmp_path / "engine")[0]["arguments"]
    assert arguments[arguments.index("--mmproj") + 1] == str(workspace.path / "models/mmproj-f16.gguf")


class Painter(ScriptedServer):
    def probe(self, path, body):
        if path != "/v1/images/generations":
            return super().probe(path, body)
        if "response_format" in body:
            return 400, {"error": {"message": "Unknown parameter: 'response_format'."}}
        return 200, {"data": [{"b64_json": ENCODED}]}


def test_draw_is_offered_only_with_an_image_model_that_the_task_may_use(workspace):
    model = workspace.model(["Hi.", call("draw", prompt="a cat", output="outbox/cat.jpg"), "Drawn.", "No."])
    ask(workspace)
    painter = use(workspace, Painter(), "painter", cloud=True, image_price=0.04)
    workspace.configure("team", image_model="painter")
    workspace.configure("cloud", enabled=True)
    task = ask(workspace, "Draw a cat.")
    assert (task.path / "outbox/cat.png").read_bytes() == PNG
    assert painter.requests[-1]["body"] == {"prompt": "a cat"} and task.view()["usage"]["cost"] == 0.04
    ask(workspace, "---\nprivate: true\n---\nDraw a dog.")
    assert ["draw" in tools_of(body) for body in model.chats] == [False, True, True, False]


def test_init_offers_a_server_that_it_finds(workspace, tmp_path):
    ollama = workspace.enter_context(Ollama([say("Hello.")]))
    studio = workspace.server(routes=lm_studio_routes(4096))
    remote = [{"name": "big", "remote_host": "https://cloud.example"}]
    only_remote = workspace.enter_context(Ollama(models=remote))
    workspace.environment["CADRE_LOCAL_SERVERS"] = f"{only_remote.root} {ollama.root} {studio.url}"
    made = tmp_path / "new"
    shown = workspace.cadre("init", made, "--json")
    assert [(server["provider"], server["model"]) for server in shown.json["found"]] == [
        ("ollama", "qwen3:8b"), ("lmstudio", "gemma")]
    assert "--yes" in shown.stderr and "qwen3:8b" not in (made / "config.toml").read_text()
    assert workspace.cadre("init", made, "--yes", "--json").json["model"] == "ollama"
    assert workspace.cadre("init", made, "--yes", "--json").json["found"] == []
    assert workspace.cadre("-C", made, "ask", "Greet me.", "--role", "writer").stdout == "Hello.\n"


def test_an_unknown_provider_is_an_error_that_lists_the_kinds(workspace):
    use(workspace, ScriptedServer(), provider="olama")
    assert "ollama" in ask(workspace, expect=BAD_INPUT).ran.stderr
