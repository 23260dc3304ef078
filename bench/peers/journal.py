"""Derives Cadre's counts from a task's journal and the engine's log."""
import json
import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from loopback import Json

Span = tuple[float, float]


def read_events(path: Path) -> list[Json]:
    """Without a last line that was cut short."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def turns_of(events: list[Json]) -> list[list[Json]]:
    """Each conversation in which the model spoke. A `prompt` event opens one."""
    steps: dict[tuple[str, int], list[list[Json]]] = defaultdict(lambda: [[]])
    for event in events:
        turns = steps[event.get("step", ""), event.get("attempt", 0)]
        if event["type"] == "prompt":
            turns.append([])
        turns[-1].append(event)
    return [turn for turns in steps.values() for turn in turns if any("usage" in event for event in turn)]


def computed_twice(turn: list[Json]) -> int:
    """The part of each prompt that the call before had read, but that did not come from the cache."""
    usages = [event["usage"] for event in turn if "usage" in event]
    return sum(max(0, min(last["prompt"], usage["prompt"]) - usage["cached"])
               for last, usage in zip(usages, usages[1:]))


def first_tries(turn: list[Json]) -> list[bool]:
    """Whether each call was valid, leaving out corrections. A reply that lacks its call is not valid."""
    valid = [event["type"] == "result" and event["status"] != "malformed" for event in turn
             if event["type"] == "result" or event["type"] == "notice" and not event.get("last_words")]
    return [this for last, this in zip([True, *valid], valid) if last]


def span_of(event: Json) -> Span:
    end = datetime.fromisoformat(event["time"]).timestamp()
    return end - event["ms"] / 1000, end


def loading(log: Path) -> list[Span]:
    """When the engine was loading the model. Its log gives each line's time since it started."""
    text = log.read_text(errors="replace") if log.exists() else ""
    lines = [(60 * int(minutes) + float(seconds), words)
             for minutes, seconds, words in re.findall(r"(?m)^(\d+)\.(\d\d\.\d{3})\.\d{3} (.*)", text)]
    start = log.stat().st_mtime - lines[-1][0] if lines else 0
    return [(start, start + seconds) for seconds, words in lines if "model loaded" in words][-1:]


def covered(spans: list[Span], since: float) -> float:
    total = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, since))
        since = max(since, end)
    return total


def counts(journal: Path, engine_log: Path, started: float) -> dict[str, float]:
    events = read_events(journal)
    calls = [event for event in events if "usage" in event and "ms" in event]
    turns = turns_of(events)
    tries = [valid for turn in turns for valid in first_tries(turn)]
    total = {name: sum(call["usage"][name] for call in calls) for name in ("prompt", "cached", "generated")}
    return {"calls": len(calls), "computed": total["prompt"] - total["cached"], "cached": total["cached"],
            "generated": total["generated"], "first_tries": len(tries), "valid_first_tries": sum(tries),
            "computed_twice": sum(map(computed_twice, turns)),
            "engine_seconds": covered([*map(span_of, calls), *loading(engine_log)], started),
            "loading_seconds": covered(loading(engine_log), started),
            "tool_seconds": sum(event.get("ms", 0) for event in events if event["type"] == "result") / 1000}
