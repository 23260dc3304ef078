"""The results file, one JSON line for each attempt, and the rule for when a result still stands."""
import argparse
import hashlib
import json
import subprocess
import time
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

SPEED_TOLERANCE = 1.25


@dataclass
class Result:
    system: str
    version: str
    conditions: dict[str, str]
    speed: float
    task: str
    fingerprint: str
    verdict: str  # right; WRONG, if it was marked done; failed, if the system gave up; or capped
    reason: str
    seconds: float
    peak_mib: float
    counts: dict[str, float]
    engine_flags: list[str]
    message: str | None
    folder: str

    def holds_under(self, conditions: dict[str, str], speed: float) -> bool:
        return self.conditions == conditions and max(self.speed / speed, speed / self.speed) < SPEED_TOLERANCE


def load(state: Path) -> list[Result]:
    path = state / "results.jsonl"
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [Result(**json.loads(line)) for line in lines]


def save(state: Path, result: Result) -> None:
    with (state / "results.jsonl").open("a") as file:
        file.write(json.dumps(asdict(result)) + "\n")


def machine_speed() -> float:
    """MB compressed in a second, at best, so that a moment's load does not discard hours of results."""
    sample = " ".join(str(i * i) for i in range(10_000)).encode()
    times = []
    for _ in range(100):
        start = time.perf_counter()
        zlib.compress(sample)
        times.append(time.perf_counter() - start)
    return round(len(sample) / min(times) / 1e6, 2)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def conditions_of(options: argparse.Namespace) -> dict[str, str]:
    if options.url:
        return {"model": f"{options.model_name} at {options.url}", "cap": f"{options.cap:g}"}
    run = subprocess.run([options.server, "--version"], capture_output=True, text=True, check=True)
    versions = [line for line in (run.stdout + run.stderr).splitlines() if line.startswith("version")]
    return {"model": digest(options.model), "engine": "".join(versions), "cap": f"{options.cap:g}",
            "threads": str(options.threads or "default"),
            "template": digest(options.chat_template) if options.chat_template else "the model's"}
