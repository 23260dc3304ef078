"""Runs the checks of networked.py in a network of their own, in which they make one for each worker."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ISOLATE = ["unshare", "--map-root-user", "--net"]
ENVIRONMENT = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin"}


@pytest.mark.parametrize("fault", ["killed_worker", "restarted_broker", "restarted_coordinator", "cut_link"])
def test_no_step_is_lost_and_no_effect_is_doubled(fault, tmp_path):
    trial = subprocess.run([*ISOLATE, "ip", "link", "add", "name", "a0", "type", "veth", "peer", "name", "b0"],
                           env=ENVIRONMENT, capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"network namespaces cannot be made here: {trial.stderr.strip()}")
    result = subprocess.run([*ISOLATE, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", fault,
                             f"--basetemp={tmp_path}/inside", Path(__file__).with_name("networked.py")],
                            env=ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
