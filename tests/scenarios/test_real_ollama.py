"""Short runs on a real Ollama, the program $CADRE_TEST_OLLAMA, with the GGUF file $CADRE_TEST_MODEL."""

import json
import os
import socket
import subprocess
import urllib.request

import pytest
from harness import FAILED, until, write
from vendors import ask

OLLAMA, MODEL = os.environ.get("CADRE_TEST_OLLAMA"), os.environ.get("CADRE_TEST_MODEL")

pytestmark = pytest.mark.skipif(not (OLLAMA and MODEL), reason="it needs both of its variables")


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    home = tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    environment = {"HOME": str(home), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1",
                   "OLLAMA_CONTEXT_LENGTH": "256"}
    write(home / "Modelfile", f"FROM {MODEL}\nPARAMETER num_thread 1\n")
    with open(home / "log", "w") as log, subprocess.Popen([OLLAMA, "serve"], env=environment, stdout=log,
                                                          stderr=log) as server:
        try:
            until(lambda: "Listening on" in (home / "log").read_text())
            for name in ("mistaken-for-qwen", "tiny"):
                subprocess.run([OLLAMA, "create", name], cwd=home, env=environment, check=True,
                               capture_output=True)
            yield f"http://{address}"
        finally:
            server.terminate()


def test_init_finds_it_and_its_v1_url_gets_more_than_the_default_window(workspace, ollama):
    workspace.environment["CADRE_LOCAL_SERVERS"] = f"{ollama}/v1"
    assert workspace.cadre("init", "--yes", "--json").json["model"] == "ollama"
    with open(workspace.path / "config.toml", "a") as config:
        config.write("max_tokens = 16\n[role.writer]\nmax_steps = 1\n")
    task = ask(workspace, "Say hello. " + "It rains. " * 100, expect=None)
    usage = task.events("reply")[0]["usage"]
    assert usage["prompt"] > 256 and "estimated" not in usage
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{ollama}/api/ps") as loaded:
        assert json.load(loaded)["models"][0]["context_length"] == 8192


def test_a_prompt_that_the_estimate_let_through_is_refused_and_never_cut(workspace, ollama):
    workspace.configure("team", model="ollama")
    workspace.configure("model.ollama", base_url=ollama, model="mistaken-for-qwen", context_length=2048)
    task = ask(workspace, "请盘点：" + "仓库周五盘点库存" * 160, expect=FAILED)
    assert "2048" in task.ran.stderr and not task.events("reply")


def test_it_fills_a_form_under_a_schema(workspace, ollama):
    workspace.configure("team", model="ollama")
    workspace.configure("model.ollama", base_url=ollama)
    said = "The night ferry is always late, so commuters miss the last train."
    task = workspace.task("Summarise these as a memo.", {"a.txt": said, "b.txt": "Tickets cost too much."})
    task.run()
    assert f"“{said}” (a.txt, line 1)" in task.outbox()["memo.md"]
    assert all(json.loads(reply["content"]) for reply in task.events("reply") if "usage" in reply)
