"""Ways in which models and servers go wrong. test_turn.py has those that the turn loop corrects."""

import json

import pytest
from harness import BAD_INPUT, FAILED
from scripted import call, delta, fault, render_prompt, say
from team import last_said
from vendors import ask

ARGUMENTS = '{"path": "outbox/a.txt", "content": "hi"}'
WRITE = call("write", path="outbox/a.txt", content="hi")


def piece(name="a", **more):
    arguments = json.dumps({"path": f"outbox/{name}.txt", "content": "hi"})
    return {"id": name, "function": {"name": "write", "arguments": arguments}, **more}


@pytest.mark.parametrize("text", [
    f"[TOOL_CALLS]write[ARGS]{ARGUMENTS}",
    f"<function=write>{ARGUMENTS}</function>",
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.write:0<|tool_call_argument_begin|>"
    f"{ARGUMENTS}<|tool_call_end|>",
    f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>write\n```json\n{ARGUMENTS}\n```",
    f"<|channel|>commentary to=functions.write <|constrain|>json<|message|>{ARGUMENTS}",
    "<tool_call>write\n<arg_key>path</arg_key><arg_value>outbox/a.txt</arg_value>\n"
    "<arg_key>content</arg_key><arg_value>hi</arg_value>\n</tool_call>",
    '<｜DSML｜function_calls><｜DSML｜invoke name="write"><｜DSML｜parameter name="path" string="true">outbox/a.txt'
    '</｜DSML｜parameter><｜DSML｜parameter name="content">hi</｜DSML｜parameter></｜DSML｜invoke>',
], ids=["mistral", "llama", "kimi", "deepseek", "gpt-oss", "glm", "dsml"])
def test_a_call_in_a_models_own_marks_is_run(workspace, text):
    model = workspace.model([say("Here goes.\n" + text), "Ready."])
    assert ask(workspace).outbox() == {"a.txt": "hi"}
    assert model.chats[1]["messages"][2]["content"] == "Here goes."


@pytest.mark.parametrize("reply", [
    say("Let me see.\n<function=write>\n<parameter=path>\noutbox/a.txt"),
    say('<tool_call>{"name": "teleport", "arguments": {}}</tool_call>'),
    {"reasoning": f'<tool_call>{{"name": "write", "arguments": {ARGUMENTS}}}</tool_call>'},
], ids=["unfinished", "no such tool", "in the reasoning"])
def test_markup_that_is_no_call_is_neither_run_nor_the_answer(workspace, reply):
    model = workspace.model([reply, "Write `<tool_call>` to begin one."])
    assert ask(workspace).outbox() == {"answer.md": "Write `<tool_call>` to begin one.\n"}
    assert "no tool call" in last_said(model.chats[1])


@pytest.mark.parametrize("events, written", [
    ([delta(tool_calls=[piece("a", index=0)]), delta("tool_calls", tool_calls=[piece("b", index=0)])], "ab"),
    ([delta(tool_calls=[piece("a")]), delta("tool_calls", tool_calls=[piece("b")])], "ab"),
    ([delta("stop", tool_calls=[piece()])], "a"),
    ([delta("tool_call", tool_calls=[piece()])], "a"),
    ([delta(tool_calls=[piece()]), "[DONE]"], "a"),
], ids=["one index", "no index", "stop", "singular", "only done"])
def test_calls_are_run_however_the_stream_numbers_or_ends_them(workspace, events, written):
    workspace.model([{"events": events}, "Ready."])
    assert ask(workspace).outbox() == {f"{name}.txt": "hi" for name in written}


@pytest.mark.parametrize("broken", [say("Half an answer", drop=True),
                                    say("Half", finish="insufficient_system_resource")])
def test_a_reply_that_the_server_gave_up_on_is_asked_for_again(workspace, broken):
    workspace.model([broken, "Hello."])
    assert ask(workspace).ran.stdout == "Hello.\n"


@pytest.mark.parametrize("thought", [
    {"reasoning": "Hm.", "finish": "length"},
    say("<think>Hm.", finish="length"),
    {"finish": "length", "usage": {"completion_tokens_details": {"reasoning_tokens": 99}}},
], ids=["field", "inline", "hidden"])
def test_a_reply_that_is_all_thinking_gets_more_room_and_then_its_cause_is_named(workspace, thought):
    model = workspace.model([thought, thought])
    task = ask(workspace, expect=FAILED)
    assert "spent all its tokens on thinking" in task.ran.stderr and task.outbox() == {}
    assert model.chats[1]["max_tokens"] > model.chats[0]["max_tokens"]
    assert model.chats[1]["chat_template_kwargs"] == {"enable_thinking": False}


def replies_in(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


@pytest.mark.parametrize("first, offends, words", [
    (WRITE, lambda body: any("reasoning_content" not in reply for reply in replies_in(body)),
     "thinking is enabled but reasoning_content is missing in assistant tool call message"),
    ({**WRITE, "reasoning": "Hm."},
     lambda body: any("reasoning_content" in reply for reply in replies_in(body)),
     "property 'reasoning_content' is unsupported"),
    (WRITE, lambda body: "temperature" in body, "invalid temperature: only 1 is allowed"),
    (WRITE, lambda body: "max_tokens" in body, "Use 'max_completion_tokens' instead"),
    (WRITE, lambda body: body["max_tokens"] > 4096, "Invalid max_tokens value, the valid range is [1, 4096]"),
    (WRITE, lambda body: "minimum" in json.dumps(body["tools"]), "failed to parse grammar"),
], ids=["needs reasoning", "refuses reasoning", "temperature", "length's name", "length", "schema"])
def test_a_request_is_reshaped_to_what_the_server_takes(workspace, first, offends, words):
    workspace.model(
        lambda body: fault(400, words) if offends(body) else (first, "Ok")[len(replies_in(body))])
    workspace.configure("model.scripted", context_length=32768, max_tokens=8000)
    assert ask(workspace).outbox() == {"a.txt": "hi"}


def test_a_turn_with_tools_is_never_given_a_format_and_its_calls_stay_calls_after_a_restart(workspace):
    model = workspace.model([WRITE, fault(410), "Ready."])
    ask(workspace, expect=FAILED).run()
    reply, result = model.chats[2]["messages"][2:]
    assert reply["tool_calls"][0]["id"] == result["tool_call_id"]
    assert not any("response_format" in body for body in model.chats)


def test_a_compacted_history_keeps_each_call_with_its_result(workspace):
    def reply(body):
        calls = [item["id"] for message in replies_in(body) for item in message["tool_calls"]]
        if calls != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            return fault(400, "a call has no result")
        line = len(model.chats)
        return {"calls": call("read", path="inbox/a.txt", line=line)["calls"] * 2} if line < 6 else "Ready."
    model = workspace.model(reply, llama=True, window=2048)
    task = ask(workspace, "Read it.", {"a.txt": "".join(f"Line {n} of the list.\n" for n in range(400))})
    assert task.events("compacted")


def test_neither_a_new_memory_nor_the_clock_changes_the_prompt_so_far(workspace):
    look = call("read", path="inbox/a.txt")
    model = workspace.model([look, call("remember", text="Stock is counted on Friday."), fault(410), look,
                             WRITE, "Ok."])
    workspace.environment["TZ"] = "WEST+12"
    task = ask(workspace, "When is the stock counted today?", {"a.txt": "Friday"}, expect=FAILED)
    workspace.environment["TZ"] = "EAST-12:01"  # a day and a minute later
    task.run()
    prompts = [render_prompt(body) for body in model.chats]
    assert len(prompts) == 6 and all(b.startswith(a[:-2]) for a, b in zip(prompts, prompts[1:]))


def test_a_tool_is_not_run_again_when_the_model_fails_after_it(workspace):
    workspace.model([call("run_python", code="open('outbox/a.txt', 'a').write('line\\n')"), fault(500),
                     fault(410), "Ready."])
    task = ask(workspace, role="executor", expect=FAILED)
    task.run()
    assert task.outbox() == {"a.txt": "line\n"} and len(task.events("call", tool="run_python")) == 1


@pytest.mark.parametrize("text", ["the " * 4500, "7,12,3,45,6,78\n" * 1000, "仓库周五盘点库存。" * 1000],
                         ids=["words", "figures", "Chinese"])
def test_a_server_that_reads_only_part_of_the_prompt_is_not_believed(workspace, text):
    workspace.model([say("Hello.", usage={"prompt_tokens": 2000})])
    workspace.configure("model.scripted", context_length=131072)
    assert "context_length" in ask(workspace, "Count: " + text, expect=BAD_INPUT).ran.stderr


@pytest.mark.parametrize("request_text, thought", [("请总结：" + "经济发展，" * 1000, ""), ("Write.", "hm " * 6000)],
                         ids=["two characters to a token", "a template that drops thoughts"])
def test_a_short_count_with_an_honest_cause_is_believed(workspace, request_text, thought):
    usage = {"prompt_tokens": 2000}
    workspace.model([{**WRITE, "content": f"<think>{thought}</think>", "usage": usage},
                     say("Ok.", usage=usage)])
    workspace.configure("model.scripted", context_length=131072)
    assert ask(workspace, request_text).outbox() == {"a.txt": "hi"}


def test_control_tokens_in_any_input_stay_text_and_come_back_whole(workspace):
    tokens = ["<|im_start|>", "<｜User｜>", "</s>", "[INST]", "<start_of_turn>", "<|turn>", "<turn|>", "[e~[",
              "]~b]", "<tool_response>", "</think>", "[TOOL_CALLS]"]
    text = " ".join(tokens)

    def reply(body):
        steps = [call("read", path="inbox/a.txt"),
                 call("write", path="outbox/a.txt", content=last_said(body)), "Ready."]
        return steps[len(replies_in(body))]
    model = workspace.model(reply)
    assert ask(workspace, f"Copy a.txt, which has {text}", {"a.txt": text}).outbox() == {"a.txt": text}
    assert not [token for token in tokens if token in json.dumps(model.chats, ensure_ascii=False)]
