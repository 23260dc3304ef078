"""LangGraph's side of speed.py. Prints the wall and CPU seconds of the run alone, without imports."""

import asyncio
import http.client
import json
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph

AT_ONCE = 64


class State(TypedDict):
    id: int
    n: int


def request_of(state: State) -> tuple[str, str]:
    return f"{state['id']}-{state['n']}", json.dumps({"n": state["n"]})


def blocking_node(port: int) -> Callable[[State], Any]:
    def node(state: State) -> dict[str, int]:
        if not port:
            return {"n": state["n"] + 1}
        key, body = request_of(state)
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", "/", body, {"Idempotency-Key": key})
            return {"n": json.load(connection.getresponse())["n"]}

    return node


def async_node(port: int) -> Callable[[State], Any]:
    async def node(state: State) -> dict[str, int]:
        if not port:
            return {"n": state["n"] + 1}
        key, body = request_of(state)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(
            f"POST / HTTP/1.1\r\nIdempotency-Key: {key}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        answer = await reader.read()
        writer.close()
        return {"n": json.loads(answer.split(b"\r\n\r\n")[1])["n"]}

    return node


def chain(node: Callable[[State], Any], steps: int, saver: Any) -> Any:
    graph = StateGraph(State)
    graph.add_sequence([(f"s{number}", node) for number in range(steps)])
    graph.add_edge(START, "s0")
    return graph.compile(checkpointer=saver)


def jobs(instances: int) -> tuple[list[State], list[dict[str, Any]]]:
    return (
        [{"id": number, "n": 0} for number in range(instances)],
        [
            {"configurable": {"thread_id": str(number)}, "max_concurrency": AT_ONCE}
            for number in range(instances)
        ],
    )


def report(results: list[State], steps: int, wall: float, cpu: float) -> None:
    assert all(result["n"] == steps for result in results)
    print(json.dumps({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}))


def with_threads(database: str, instances: int, steps: int, port: int) -> None:
    with SqliteSaver.from_conn_string(database) as saver:
        graph = chain(blocking_node(port), steps, saver)
        wall, cpu = time.perf_counter(), time.process_time()
        report(graph.batch(*jobs(instances), durability="sync"), steps, wall, cpu)


async def with_asyncio(database: str, instances: int, steps: int, port: int) -> None:
    async with AsyncSqliteSaver.from_conn_string(database) as saver:
        graph = chain(async_node(port), steps, saver)
        wall, cpu = time.perf_counter(), time.process_time()
        report(await graph.abatch(*jobs(instances), durability="sync"), steps, wall, cpu)


if __name__ == "__main__":
    mode, path = sys.argv[1:3]
    if mode == "threads":
        with_threads(path, *map(int, sys.argv[3:]))
    else:
        asyncio.run(with_asyncio(path, *map(int, sys.argv[3:])))
