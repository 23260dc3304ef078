"""Runs a command under a time cap, and watches its processes for their memory and the engine's flags."""
import re
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

SAMPLE_SECONDS = 0.2
GRACE_SECONDS = 10


@dataclass
class Watched:
    status: int = 0
    seconds: float = 0
    capped: bool = False
    peak_mib: float = 0
    engine_flags: list[str] = field(default_factory=list)


def words_of(pid: int, name: str) -> list[str]:
    return Path(f"/proc/{pid}/{name}").read_text(errors="replace").rstrip("\0").split("\0")


def survey(pid: int, watched: Watched) -> float:
    """The summed peak resident MiB of a process and its descendants, without the engine and bubblewrap."""
    with suppress(OSError):  # it may end at any moment
        command = words_of(pid, "cmdline")
        engine = [i for i, word in enumerate(command) if re.search(r"(^|/)llama-(server|bench)$", word)]
        if engine:
            if command[engine[-1]].endswith("server"):
                settings = [word for word in words_of(pid, "environ") if word.startswith("LLAMA_ARG_")]
                watched.engine_flags = settings + command[engine[-1] + 1:]
            return 0
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text(errors="replace"))
        own = int(peak[1]) / 1024 if peak and not command[0].endswith("bwrap") else 0
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
        return own + sum(survey(int(child), watched) for child in " ".join(lists).split())
    return 0


def stop(process: "subprocess.Popen[bytes]") -> None:
    process.send_signal(signal.SIGTERM)
    try:
        process.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def watch(command: list[str], cap: float, output: Path, log: Path) -> Watched:
    watched, ended = Watched(), threading.Event()

    def sample() -> None:
        pause = SAMPLE_SECONDS / 16  # sooner at first, for runs that are over in a moment
        while not ended.wait(pause):
            pause = min(2 * pause, SAMPLE_SECONDS)
            watched.peak_mib = max(watched.peak_mib, survey(process.pid, watched))
            if time.monotonic() - start > cap:
                watched.capped = True
                return stop(process)

    with output.open("wb") as stdout, log.open("wb") as stderr:
        start = time.monotonic()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
    threading.Thread(target=sample, daemon=True).start()
    try:
        watched.status = process.wait()
        watched.seconds = min(time.monotonic() - start, cap)
    finally:
        ended.set()
        stop(process)
    return watched
