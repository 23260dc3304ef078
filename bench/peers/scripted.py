"""A model that answers at once: it reads each of some files in turn, in the caller's own way, then ends."""
import json
import time
from collections.abc import Callable

from loopback import Json, Server

USAGE = {"prompt_tokens": 2000, "completion_tokens": 20, "total_tokens": 2020}
ANSWER = "All the notes were read."


def tool_call(number: int, name: str, **arguments: str) -> Json:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}


def next_message(body: Json, number: int, file: str | None) -> Json:
    tools = [tool["function"]["name"] for tool in body.get("tools", [])]
    if not tools:
        code = f"print(read_file({file!r}))" if file else f"final_answer({ANSWER!r})"
        return {"content": f"Thought: Go on.\n```python\n{code}\n```"}
    if file:
        return tool_call(number, "read" if "read" in tools else "read_file", path=file)
    return tool_call(number, "finish", result=ANSWER) if "finish" in tools else {"content": ANSWER}


class Scripted(Server):
    def __init__(self, files: list[str], before_last_reply: Callable[[], None]) -> None:
        super().__init__()
        self.files, self.before_last_reply = files, before_last_reply
        self.arrivals: list[float] = []
        self.last_request = ""

    def answer(self, path: str, body: Json) -> tuple[int, str, bytes]:
        if not path.endswith("/chat/completions"):
            return 404, "application/json", b"{}"
        number = len(self.arrivals)
        self.arrivals.append(time.monotonic())
        file = self.files[number] if number < len(self.files) else None
        if not file:
            self.last_request = json.dumps(body)
            self.before_last_reply()
        message = {"role": "assistant", "content": None} | next_message(body, number, file)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
                  "delta" if body.get("stream") else "message": message}
        reply = json.dumps({"id": f"reply_{number}", "object": "chat.completion", "created": 0,
                            "model": "scripted", "choices": [choice], "usage": USAGE})
        if body.get("stream"):
            return 200, "text/event-stream", f"data: {reply}\n\ndata: [DONE]\n\n".encode()
        return 200, "application/json", reply.encode()
