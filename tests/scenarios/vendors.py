"""Scripted servers that speak as other vendors' do, and refuse what those would refuse.

They take the same scripts as ScriptedServer, and keep their chat requests in `chats` as they were sent.
"""

import json

from scripted import Handler, ScriptedServer, count_tokens, halves, render_prompt


class VendorHandler(Handler):
    def handle_request(self):
        vendor = self.server.scripted
        if self.path != vendor.chat_path:
            return super().handle_request()
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        vendor.record({"path": self.path, "headers": dict(self.headers), "body": body})
        reply = vendor.refusal(body, self.headers) or vendor.next_reply(body)[0]
        if "status" in reply:
            return self.send_json(reply["status"], reply["body"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write("".join(vendor.stream(reply, body)).encode())

    do_GET = do_POST = handle_request


class Vendor(ScriptedServer):
    def __init__(self, script, routes):
        super().__init__(script, routes=routes)
        self.http.RequestHandlerClass = VendorHandler
        self.root = self.url.removesuffix("/v1")


class Ollama(Vendor):
    """`memory` is the largest window that it can load. `models` are the entries of /api/tags."""

    chat_path = "/api/chat"

    def __init__(self, script=(), *, window=32768, memory=1 << 20, abilities=("tools",), models=None):
        self.memory = memory
        tags = models or [{"name": "nomic-embed-text:latest"},
                          {"name": "qwen3:8b", "details": {"parameter_size": "8.2B"}}]
        shown = {"model_info": {"qwen3.context_length": window}, "capabilities": ["completion", *abilities]}
        super().__init__(script, {"/api/tags": (200, {"models": tags}), "/api/show": (200, shown),
                                  "/api/ps": (200, {"models": []})})

    def refusal(self, body, _):
        window = body["options"].get("num_ctx", 4096)
        if window > self.memory:
            return {"status": 500, "body": {"error": "model requires more system memory than is available"}}
        if count_tokens(render_prompt(body)) > window and body.get("truncate") is False:
            return {"status": 400, "body": {"error": "the input length exceeds the context length"}}

    def stream(self, reply, body):
        parts = [{"thinking": part} for part in halves(reply.get("reasoning", ""))]
        parts += [{"content": part} for part in halves(reply.get("content", ""))]
        parts += [{"tool_calls": [{"function": item}]} for item in reply.get("calls", [])]
        lines = [{"message": {"role": "assistant", "content": "", **part}, "done": False} for part in parts]
        end = {"done": True, "done_reason": reply.get("finish", "stop"), "eval_count": len(parts),
               "prompt_eval_count": count_tokens(render_prompt(body))}
        return [json.dumps(line) + "\n" for line in [*lines, reply.get("end", end)]]


class Anthropic(Vendor):
    """`older` plays a model from before adaptive thinking."""

    chat_path = "/v1/messages"

    def __init__(self, script=(), *, window=200000, older=False):
        self.older = older
        listing = {"data": [{"id": "claude", "type": "model", "max_input_tokens": window}]}
        super().__init__(script, {"/v1/models": (200, listing),
                                  "/v1/messages/count_tokens": (200, {"input_tokens": 100})})

    def refusal(self, body, headers):
        known = {"model", "max_tokens", "stream", "system", "messages", "tools", "thinking", "temperature"}
        turns = body["messages"]
        blocks = [block for turn in turns for block in turn["content"]]
        problems = {
            "anthropic-version is required": "anthropic-version" not in headers,
            "extra inputs are not permitted": set(body) - known,
            "roles must alternate": [turn["role"] for turn in turns] != (["user", "assistant"] * len(turns))[
                :len(turns) | 1],
            "text blocks must not be empty": any(block.get("text") == "" for block in blocks),
            "each call needs its result": [block["id"] for block in blocks if "id" in block] != [
                block["tool_use_id"] for block in blocks if "tool_use_id" in block],
            "adaptive thinking is not supported": self.older and "adaptive" in str(body.get("thinking")),
        }
        for message, applies in problems.items():
            if applies:
                return {"status": 400, "body": {"type": "error", "error": {"message": message}}}

    def blocks(self, reply):
        """Each block's opening, with its deltas."""
        if "reasoning" in reply:
            yield {"type": "thinking", "thinking": "", "signature": ""}, [
                *({"type": "thinking_delta", "thinking": part} for part in halves(reply["reasoning"])),
                {"type": "signature_delta", "signature": "signed"}]
        if "content" in reply:
            yield {"type": "text", "text": ""}, [
                {"type": "text_delta", "text": part} for part in halves(reply["content"])]
        for number, item in enumerate(reply.get("calls", [])):
            yield {"type": "tool_use", "id": f"toolu_{len(self.chats)}{number}", "name": item["name"],
                   "input": {}}, [{"type": "input_json_delta", "partial_json": part}
                                  for part in halves(json.dumps(item["arguments"]))]

    def stream(self, reply, _):
        usage = {"input_tokens": 100, "cache_read_input_tokens": 800, "cache_creation_input_tokens": 100}
        events = [{"type": "message_start", "message": {"content": [], "usage": usage}}, {"type": "ping"}]
        for index, (opening, deltas) in enumerate(self.blocks(reply)):
            events += [{"type": "content_block_start", "index": index, "content_block": opening},
                       *({"type": "content_block_delta", "index": index, "delta": one} for one in deltas),
                       {"type": "content_block_stop", "index": index}]
        events += reply.get("end", [
            {"type": "message_delta", "delta": {"stop_reason": reply.get("finish", "end_turn")},
             "usage": {"input_tokens": None, "output_tokens": 50}}, {"type": "message_stop"}])
        return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


def lm_studio_routes(window):
    """For ScriptedServer. It answers 200 to paths that it does not have."""
    loaded = {"type": "llm", "key": "gemma", "params_string": "4B", "max_context_length": 131072,
              "loaded_instances": [{"id": "gemma", "config": {"context_length": window}}]}
    models = [{"type": "embedding", "key": "text-embedding"},
              {**loaded, "key": "other", "loaded_instances": []}, loaded]
    unknown = (200, {"error": "Unexpected endpoint or method."})
    return {"/props": unknown, "/api/tags": unknown, "/api/v1/models": (200, {"models": models})}


def use(workspace, server, name="main", **keys):
    """Gives a server a table in config.toml. The first one is the team's model."""
    workspace.enter_context(server)
    workspace.configure("team", model=workspace.settings.get("team", {}).get("model", name))
    workspace.configure(f"model.{name}", **{"base_url": server.url, **keys})
    return server


def ask(workspace, request="Greet me.", files=None, role="writer", **options):
    """Runs a new task with one role. The task has the command's result as `ran`."""
    task = workspace.task(request, files)
    task.ran = task.run("--role", role, **options)
    return task
