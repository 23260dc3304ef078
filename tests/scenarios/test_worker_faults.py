"""Runs the checks of networked.py in a network of their own, in which they make one for each worker."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ISOLATE = ["unshare", "--map-root-user", "--net"]
TRIAL = "ip link add name hub type bridge && ip link add name a0 type veth peer name b0"


def run(*words):
    return subprocess.run(["env", f"PATH={os.environ['PATH']}:/usr/sbin", *ISOLATE, *words],
                          capture_output=True, text=True)


@pytest.mark.parametrize("fault", ["killed_worker", "restarted_broker", "restarted_coordinator", "cut_link"])
def test_no_step_is_lost_and_no_effect_is_doubled(fault, tmp_path):
    trial = run("sh", "-c", TRIAL)
    if trial.returncode:
        pytest.skip(f"network namespaces cannot be made and linked here: {trial.stderr.strip()}")
    result = run(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", fault,
                 f"--basetemp={tmp_path}/inside", Path(__file__).with_name("networked.py"))
    assert result.returncode == 0, result.stdout + result.stderr
