"""/api/setup: from a workspace with no model to a finished example, with a hub and an engine on loopback."""

import tomllib

import flows
import pytest
from api import serve, stop
from harness import Task, write
from hub import MODEL, QWEN_4B, Hub
from sales import check
from scripted import SMALL, Hold
from vendors import Ollama


def settings(workspace):
    return tomllib.loads((workspace.path / "config.toml").read_text())


def comments_of(workspace):
    return [line for line in (workspace.path / "config.toml").read_text().splitlines() if "#" in line]


def ended(events):
    return next(notice["download"] for notice in events if notice["type"] == "download"
                and notice["download"]["state"] not in ("fetching", "converting"))


def test_a_download_stops_resumes_and_runs_the_example(workspace):
    hub = Hub(workspace)
    workspace.server(llama=True, n_params=SMALL).install_engine(workspace.path / "bin")
    workspace.environment["PATH"] = f"{workspace.path}/bin:{workspace.environment['PATH']}"
    workspace.cadre("init")
    comments = comments_of(workspace)
    api = serve(workspace)
    assert api.get("/api/setup") == {"download": {"state": "idle"}}
    assert api.get("/api/setup/models")["has_engine"]

    with api.events() as events:
        api.post("/api/setup/download", {"model": "qwen3-8b"})
        assert {"state": "failed", "model": "qwen3-8b"}.items() <= ended(events).items()
        assert api.get("/api/setup")["download"]["next"]

        hub.hold = Hold()
        api.post("/api/setup/download", {"model": "qwen3-4b"})
        progress = next(notice["download"] for notice in events if "done" in notice.get("download", {}))
        assert 0 < progress["done"] < progress["size"] == len(MODEL)
        api.post("/api/setup/download", {"model": "qwen3-4b"}, expect=409)
        api.delete("/api/setup/download")
        assert ended(events)["state"] == "cancelled" and "model" not in api.get("/api/setup")

        hub.hold.release()
        api.post("/api/setup/download", {"model": "qwen3-4b"})
        assert ended(events)["state"] == "done" and hub.ranges[-1]
    assert api.get("/api/setup")["model"] == QWEN_4B
    assert (workspace.path / "models" / QWEN_4B).read_bytes() == MODEL
    assert comments == comments_of(workspace)

    assert {each["language"] for each in api.get("/api/setup/examples")["examples"]} == {"en", "zh"}
    task = api.post("/api/setup/examples/sales-en/run")["task"]
    assert flows.closed(workspace, task) == "done"
    check(flows.ROOT / "examples/sales-en", Task(workspace, task).outbox())
    assert [run["task"] for run in api.get("/api/digest")["runs"]] == [task]
    api.post("/api/setup/examples/none/run", expect=400)


def test_serving_ends_promptly_during_a_download(workspace):
    hub = Hub(workspace)
    hub.hold = Hold()
    api = serve(workspace)
    api.post("/api/setup/download", {"model": "qwen3-4b"})
    hub.hold.wait()
    stop(api.server)
    assert not hub.hold.released.is_set() and not list(workspace.path.glob("models/*.gguf"))


def test_a_model_on_this_machine_is_chosen(workspace):
    ollama = workspace.enter_context(Ollama())
    workspace.environment["CADRE_LOCAL_SERVERS"] = ollama.root
    write(workspace.path / "config.toml", "[team] # ours\nmodel = 'ollama'  # for now\n"
                                          "[model.ollama]\nbase_url = 'http://127.0.0.1:9'")
    write(workspace.path / "models/a.gguf", MODEL)
    write(workspace.path / "models/junk.gguf", "junk")
    api = serve(workspace)
    found = api.get("/api/setup/models")
    assert [file["name"] for file in found["installed"]] == ["a.gguf", "junk.gguf"]

    assert api.put("/api/setup/model", {"server": found["servers"][0]["base_url"]})["model"] == "qwen3:8b"
    assert settings(workspace)["model"]["ollama"] == {"base_url": "http://127.0.0.1:9"}
    for unfit in ({"server": "http://127.0.0.1:9"}, {"file": "models/junk.gguf"}, {"file": "none.gguf"}, {}):
        api.put("/api/setup/model", unfit, expect=400)
    assert api.put("/api/setup/model", {"file": "models/a.gguf"})["model"] == "a.gguf"
    assert '[team] # ours\nmodel = "engine"  # for now\n' in (workspace.path / "config.toml").read_text()

    for kind in ("operator", "viewer", "device"):
        client = api.account(kind, kind)
        for method, path, _ in api.description.operations:
            if path.startswith("/api/setup"):
                client.request(method, path.replace("{example}", "sales-en"), expect=403)


@pytest.mark.parametrize("config", ["team = {review_rounds = 1}\n",
                                    '[role.writer]\nsystem_prompt = """\n[team]\n"""\n'])
def test_settings_that_cannot_be_changed_safely_are_left_alone(workspace, config):
    write(workspace.path / "config.toml", config)
    write(workspace.path / "a.gguf", MODEL)
    assert "by hand" in serve(workspace).put("/api/setup/model", {"file": "a.gguf"}, expect=400)["error"]
    assert (workspace.path / "config.toml").read_text() == config
