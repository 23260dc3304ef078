"""A disk and a clock that go wrong, through the library in shim/. The product has no hook for either."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    sources = Path(__file__).with_name("shim").glob("*.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library, *sources], check=True)
    return library


def preload(workspace, shim, **variables):
    """The environment of a command that has the library."""
    options = workspace.environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {**workspace.environment, "LD_PRELOAD": str(shim), "ASAN_OPTIONS": options,
            **{name: str(value) for name, value in variables.items()}}


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


class Disk:
    """Write number `at` goes wrong for the commands that are given `environment`; see shim/disk.c.

    A "power cut" is a kill after it, which also loses all that was not synced.
    """

    def __init__(self, workspace, shim, fault, at=0):
        self.folder, self.fault, self.at = workspace.path, fault, at
        self.count, self.syncs, self.switch = map(self.folder.with_name, ["count", "syncs", "switch"])
        self.count.write_text("")
        self.syncs.write_text("")
        self.count_as_synced(*files_in(self.folder))
        self.environment = preload(workspace, shim, FAULT="after" if fault == "power cut" else fault,
                                   FAULT_AT=at, FAULT_FOLDER=self.folder, FAULT_COUNT=self.count,
                                   FAULT_SYNCS=self.syncs, FAULT_SWITCH=self.switch)

    @property
    def writes(self):
        return self.count.stat().st_size

    @property
    def has_failed(self):
        return 0 < self.at <= self.writes

    def count_as_synced(self, *paths):
        with self.syncs.open("a") as syncs:
            syncs.writelines(f"{path.stat().st_ino} {path.stat().st_size}\n" for path in paths)

    def lose_what_was_not_synced(self):
        """As on XFS, a file that was renamed into place keeps its name and loses its content."""
        synced = dict(map(int, line.split()) for line in self.syncs.read_text().splitlines())
        for path in files_in(self.folder):
            size = synced.get(path.stat().st_ino, 0)
            os.truncate(path, size if path.name == "journal.jsonl" or size == path.stat().st_size else 0)


class Clock:
    """The time of day for every command that the workspace starts from now on."""

    def __init__(self, workspace, shim):
        self.link = workspace.path.with_name("clock")
        self.ahead = 0
        workspace.environment = preload(workspace, shim, FAULT_CLOCK=self.link)

    def jump(self, seconds):
        self.ahead += seconds
        self.link.with_suffix(".new").symlink_to(str(self.ahead))
        self.link.with_suffix(".new").replace(self.link)
