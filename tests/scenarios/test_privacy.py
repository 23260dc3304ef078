"""Nothing goes to a cloud model unasked. The checks that watch the network itself are in isolated.py."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BAD_INPUT, CADRE, FAILED, WAITING, write
from office import Office, delegate
from scripted import ScriptedServer, call, fault, say
from team import team, writes
from vendors import Ollama, ask, use

PRIVATE = "---\nprivate: true\n---\n"
CHOICES = [(False, "", False), (True, PRIVATE, False), (True, "", True)]
MEGABYTE = 1 << 20


def cloud(workspace, **keys):
    return use(workspace, ScriptedServer(lambda body: say("From afar.")), "afar", cloud=True, **keys)


@pytest.mark.parametrize("enabled, head, used", CHOICES)
def test_a_stalled_model_falls_back_to_the_cloud_only_if_the_user_chose_that(workspace, enabled, head, used):
    use(workspace, ScriptedServer([{"events": [], "stall": True}]), fallbacks=["afar"], first_token_timeout=1)
    afar = cloud(workspace)
    workspace.configure("cloud", enabled=enabled)
    ask(workspace, head + "Greet me.", expect=0 if used else FAILED)
    assert bool(afar.requests) == used


def test_what_comes_after_a_private_task_is_private_whichever_model_it_names(workspace):
    workspace.model(team({"": writes("a.md", "a")}))
    afar = cloud(workspace)
    workspace.configure("cloud", enabled=True)
    workspace.configure("alias", deep="afar")
    ask(workspace, PRIVATE + "Write.")
    later = ask(workspace, "---\nafter: task-001\nmodel: deep\n---\nGo on.", expect=BAD_INPUT)
    assert "private" in later.ran.stderr and not afar.requests


@pytest.mark.parametrize("head", [PRIVATE, "---\nprivate: ture\n---\n"], ids=["marked", "mistyped"])
def test_marking_a_task_private_stops_a_worker_that_it_has_already_started(workspace, head):
    workspace.model([delegate(role="writer")])
    afar = use(workspace, ScriptedServer([call("write", path="outbox/a.md", content="fig"), "Fig."]), "afar",
               cloud=True)
    workspace.configure("cloud", enabled=True)
    workspace.configure("role.planner", tools=["read", "write", "delegate"])
    workspace.configure("role.writer", model="afar")
    workspace.configure("levels", write="approval")
    task = ask(workspace, "Which fruit?", role="planner", expect=WAITING)
    write(task.path / "inbox/request.md", head + "Which fruit?")
    workspace.cadre("approve", "run-001.1", expect=None)
    workspace.cadre("run", "run-001", expect=None)
    assert len(afar.chats) == 1


def test_a_worker_keeps_to_the_model_that_its_task_names(workspace):
    Office(workspace, worker=[delegate(role="writer"), "Fig.", "It is fig."])
    afar = cloud(workspace)
    workspace.configure("cloud", enabled=True)
    workspace.configure("role.planner", tools=["read", "write", "delegate"])
    workspace.configure("role.writer", model="afar")
    task = ask(workspace, "---\nmodel: scripted\n---\nWhich fruit?", role="planner")
    assert "It is fig." in task.ran.stdout and not afar.requests


def test_a_private_role_uses_no_cloud_model_in_any_task(workspace):
    afar = cloud(workspace)
    workspace.configure("cloud", enabled=True)
    workspace.configure("role.project_owner", private=True)
    assert "private" in workspace.task("Greet me.").run(expect=BAD_INPUT).stderr and not afar.requests


@pytest.mark.parametrize("name", ["big", "gpt-oss:120b-cloud"])
def test_a_model_that_a_local_ollama_passes_on_is_a_cloud_model(workspace, name):
    ollama = Ollama([say("From afar.")], models=[{"name": name, "remote_host": "https://cloud.example"}])
    use(workspace, ollama, model=name)
    task = ask(workspace, expect=BAD_INPUT)
    assert "in the cloud" in task.ran.stderr and not any(request["body"] for request in ollama.requests)
    workspace.configure("cloud", enabled=True)
    assert task.run("--role", "writer").stdout == "From afar.\n"


def test_neither_a_redirect_nor_a_proxy_variable_takes_a_request_elsewhere(workspace):
    elsewhere = workspace.server()
    model = workspace.model([fault(307, headers={"Location": elsewhere.url + "/chat/completions"})])
    workspace.environment.update(dict.fromkeys(["http_proxy", "all_proxy", "ALL_PROXY"], elsewhere.url))
    ask(workspace, expect=BAD_INPUT)
    assert len(model.chats) == 1 and not elsewhere.requests


@pytest.mark.parametrize("enabled, head, used", CHOICES)
def test_embeddings_pass_the_same_check(workspace, enabled, head, used):
    afar = cloud(workspace, model="embedder")
    workspace.configure("team", embedding_model="afar")
    workspace.configure("cloud", enabled=enabled)
    write(workspace.path / "knowledge/stock.md", "The stock is counted on Friday.")
    assert "Friday" in workspace.task(head + "Anything.").tool("search", query="stock").stdout
    assert bool(afar.requests) == used


def test_in_a_network_of_loopback_alone_only_the_configured_server_is_contacted(tmp_path):
    checks = Path(__file__).with_name("isolated.py")
    result = subprocess.run(["unshare", "--map-root-user", "--net", "--mount", sys.executable,
                             "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inside",
                             checks], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_whole_task_fits_in_256_megabytes(workspace):
    def confine():
        if b"__asan_init" not in CADRE.read_bytes():  # ASan reserves terabytes that it never touches
            resource.setrlimit(resource.RLIMIT_DATA, (256 * MEGABYTE,) * 2)
    workspace.model(team({"": writes("a.md", "Hello.")}))
    workspace.environment["ASAN_OPTIONS"] = "quarantine_size_mb=8"
    command = workspace.start("run", workspace.task("Write a.md.").name, preexec_fn=confine)
    _, status, used = os.wait4(command.pid, 0)
    assert status == 0 and used.ru_maxrss * 1024 < 256 * MEGABYTE
