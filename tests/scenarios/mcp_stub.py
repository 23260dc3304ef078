"""An MCP server on stdio with the quirks that the reference ones lack: mcp_stub.py LOG [QUIRK...].

LOG gets each message that it hears. The quirks are `modern`, `mute` and `frail` (what it does with
server/discover), and `many` (100 more tools)."""

import json
import os
import sys

LOG, QUIRKS = sys.argv[1], sys.argv[2:]
ORDER = {"type": "object", "properties": {"item": {"type": "string"}, "count": {"type": "integer"}},
         "required": ["item"], "additionalProperties": False}
TOOLS = [{"name": "order", "description": "Order an item.", "inputSchema": ORDER,
          "annotations": {"readOnlyHint": True, "idempotentHint": True}},
         {"name": "odd", "description": "Misbehave.", "inputSchema": {"type": "object"}}]
if "wordy" in QUIRKS:
    ORDER["properties"]["label"] = {"type": "object",
                                    "properties": {"text": {"type": "string", "maxLength": 50000}}}
if "many" in QUIRKS:
    TOOLS += [{"name": f"{verb}.{noun}", "description": f"Will {verb} one {noun} in the system. " * 4,
               "inputSchema": {"type": "object", "properties": {f"{noun}_id": {"type": "string"}}}}
              for noun in "invoice ticket customer contract parcel worker budget vehicle room patent".split()
              for verb in "create delete rename archive restore export merge assign print audit".split()]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def hear():
    line = sys.stdin.readline() or sys.exit()
    with open(LOG, "a") as log:
        log.write(line)
    return json.loads(line)


def text(words):
    return {"content": [{"type": "text", "text": words}]}


def misbehave(params):
    how = params["arguments"]["how"]
    if how == "exit":
        sys.exit("Out of memory.")
    if how == "hang":
        return None
    if how == "ping":
        send(id="p", method="ping")
        return text(json.dumps(hear()))
    if how == "grow":
        TOOLS.append({"name": "new", "description": "A new one."})
        send(method="notifications/tools/list_changed")
    if how == "flood":
        while True:
            print("x" * 65536, end="")
    if how == "nest":
        sys.setrecursionlimit(10_000)
        return {"structuredContent": json.loads("[" * 2046 + "]" * 2046)}
    if how == "state" and "requestState" not in params:
        return {"resultType": "input_required", "requestState": "halfway"}
    return text({"long": "".join(f"line {number}\n" for number in range(3000)),
                 "bytes": "a\0b\ud83d \U0001f600",
                 "environment": " ".join(f"{name}={value}" for name, value in os.environ.items()),
                 "state": params.get("requestState")}.get(how, "ok"))


def answer(method, params):
    if method == "server/discover":
        return {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}
    if method == "initialize":
        return {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}}
    if method == "tools/list":
        return {"tools": TOOLS[1:]} if "cursor" in params else {"tools": TOOLS[:1], "nextCursor": ""}
    return misbehave(params) if params["name"] == "odd" else text(f"Done: {json.dumps(params['arguments'])}")


print("Listening on stdio", flush=True)
while True:
    request = hear()
    is_probe = request["method"] == "server/discover"
    if is_probe and "frail" in QUIRKS:
        sys.exit("Unknown request.")
    if "id" not in request or (is_probe and "mute" in QUIRKS):
        continue
    if request["method"] == ("initialize" if "modern" in QUIRKS else "server/discover"):
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
    elif result := answer(request["method"], request["params"]):
        send(id=request["id"], result=result)
