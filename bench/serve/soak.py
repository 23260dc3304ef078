"""Sends many tasks through one `cadre serve`, and fails if its memory, descriptors or threads grow.

CADRE=build/cadre python3 bench/serve/soak.py [TASKS]

The model is scripted, and each task calls it once. An event stream is open throughout, and after each batch
the lists are fetched, as an open panel would.
"""

import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import corpus
from served import Served, flows, scratch_workspace

BATCH = 20
SAMPLES = 10
MOST_GROWTH_MIB = 2


class Sample(NamedTuple):
    mib: float
    descriptors: int
    threads: int


def answer(body: dict[str, Any]) -> str:
    """A workflow's step asks for JSON."""
    return '{"text": "Written.", "uncertainty": "low"}' if "response_format" in body else "Written."


def start_task(served: Served, number: int, words: str) -> str | None:
    """Of ten, seven are tasks for one role, two are workflow instances and one is a question to a role."""
    if number % 10 < 7:
        return str(served.request("POST", "/api/tasks", {"request": words, "role": "writer"})["task"])
    if number % 10 < 9:
        return str(served.request("POST", "/api/workflows/flow/instances",
                                  {"input": {"words": words}})["task"])
    messages = [{"role": "user", "content": words}]
    served.request("POST", "/v1/chat/completions", {"model": "lead", "messages": messages})
    return None


def run_batch(served: Served, notices: Iterator[dict[str, Any]], prose: corpus.Prose) -> None:
    running = {start_task(served, number, prose.sentence(12)) for number in range(BATCH)} - {None}
    while running:
        if (notice := next(notices))["type"] == "settled":
            running.discard(notice["task"])
    for path in ("/api/tasks", "/api/approvals", "/api/usage"):
        served.get(path)


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with scratch_workspace() as workspace:
        model, prose, samples = workspace.model(answer), corpus.Prose(), []
        flows.template(workspace, {"step": "write", "agent": "writer", "brief": "${trigger.words}"})
        with closing(Served(workspace)) as served:
            notices = served.notices()
            print("tasks   MiB  descriptors  threads  ms of processor a task")
            for done in range(count // SAMPLES, count + 1, count // SAMPLES):
                before = served.processor_ms()
                for _ in range(count // SAMPLES // BATCH):
                    run_batch(served, notices, prose)
                    assert len(model.chats) == BATCH, len(model.chats)
                    del model.chats[:], model.requests[:]
                served.come_to_rest()
                samples.append(now := Sample(served.resident_mib(), served.descriptors(),
                                             served.status("Threads")))
                each = (served.processor_ms() - before) * SAMPLES / count
                print(f"{done:5} {now.mib:5.1f} {now.descriptors:12} {now.threads:8} {each:5.1f}", flush=True)
            ended = served.get("/api/tasks")["counts"], served.get("/api/tasks?way=conversation")["counts"]
    assert ended == ({"done": count * 9 // 10}, {"done": count // 10}), ended
    warm, last = samples[SAMPLES // 2 - 1], samples[-1]
    assert last.mib - warm.mib < MOST_GROWTH_MIB, "memory grew in the second half"
    assert last.descriptors <= max(sample.descriptors for sample in samples[:SAMPLES // 2])
    assert last.threads <= max(sample.threads for sample in samples[:SAMPLES // 2])


if __name__ == "__main__":
    main()
