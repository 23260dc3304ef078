"""The `workspace` fixture: a fresh workspace, the real binary ($CADRE) and a scripted model.

    def test_an_answer(workspace):
        model = workspace.model([call("write", path="outbox/a.txt", content="hi"), say("Written.")])
        task = workspace.task("Greet me.", files={"names.txt": "Ada"})
        assert task.run("--role", "writer").stdout == "Written.\n"
        assert task.outbox() == {"a.txt": "hi"} and len(model.chats) == 2

Every command is checked for the exit status that the test expects, which is 0 unless it says otherwise.
"""

import pytest

pytest.register_assert_rewrite("harness")

from browser import chromium, panel  # noqa: E402, F401
from faults import shim  # noqa: E402, F401
from harness import Workspace  # noqa: E402


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "workspace") as made:
        yield made
