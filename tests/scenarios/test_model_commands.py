"""cadre model, cadre doctor and the engine's life, against a hub and an engine played on loopback."""

import json
import os
import select
import struct
import subprocess
from pathlib import Path

import pytest
from harness import CADRE
from hub import QWEN_4B, Hub
from scripted import Hold, ScriptedServer, engine_launches, say

WEIGHTS = b"GGUF" + bytes(range(256)) * 400


@pytest.fixture
def hub(workspace, monkeypatch):
    server = Hub(workspace, WEIGHTS)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    return server


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "config.toml").write_text('[engine]\nserver_path = "bin/llama-server"\n')
    (tmp_path / "models").mkdir()
    return tmp_path


def run(folder, *arguments):
    done = subprocess.run([CADRE, "-C", folder, "--json", *arguments], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=120)
    return done.returncode, json.loads(done.stdout), done.stderr


def test_a_broken_download_resumes(hub, folder):
    hub.bytes_per_answer = 40000
    status, document, _ = run(folder, "model", "pull", "qwen3-4b")
    assert (status, document["in_use"]) == (0, True)
    assert (folder / "models" / QWEN_4B).read_bytes() == WEIGHTS
    assert hub.ranges == [None, "bytes=40000-", "bytes=80000-"]


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_an_earlier_commands_part_is_continued(hub, folder, takes_ranges):
    hub.takes_ranges = takes_ranges
    part = folder / "models/.partial/qwen3-4b" / QWEN_4B
    part.parent.mkdir(parents=True)
    part.write_bytes(WEIGHTS[:1000])
    assert run(folder, "model", "pull", "qwen3-4b")[0] == 0
    assert (folder / "models" / QWEN_4B).read_bytes() == WEIGHTS
    assert hub.ranges == ["bytes=1000-"]


def test_a_wrong_checksum_leaves_no_model(hub, folder):
    hub.tamper = lambda data: data[::-1]
    status, document, _ = run(folder, "model", "pull", "qwen3-4b", "--yes")
    assert status == 1 and "checksum" in document["error"]
    assert not list(folder.rglob("*.gguf"))


def test_a_refusal_offers_the_next(hub, folder):
    hub.repositories = {"Qwen3-1.7B-GGUF": {"Qwen3-1.7B-Q8_0.gguf": WEIGHTS}}
    status, document, said = run(folder, "model", "pull", "qwen3-4b")
    assert status == 1 and "403" in said and "pull qwen3-1.7b" in document["error"]
    status, document, said = run(folder, "model", "pull", "qwen3-4b", "--yes")
    assert (status, document["model"]) == (0, "qwen3-1.7b") and "403" in said


def test_a_second_model_is_not_chosen_silently(hub, folder):
    (folder / "models/other.gguf").write_bytes(WEIGHTS)
    assert run(folder, "model", "pull", "qwen3-4b")[1]["in_use"] is False
    listing = run(folder, "model", "list")[1]
    assert [file["in_use"] for file in listing["installed"]] == [False, False]
    assert sum(entry["recommended"] for entry in listing["catalogue"]) == 1


def test_an_unknown_name_gets_the_nearest(hub, folder):
    status, document, _ = run(folder, "model", "pull", "qwen3-4")
    assert status == 2 and "qwen3-4b" in document["error"]


def tiny_llama(rows):
    tensor = {"dtype": "BF16", "shape": [rows, 1], "data_offsets": [0, 8]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": tensor}).encode()
    return {"config.json": b'{"model_type": "llama", "num_attention_heads": 1}',
            "tokenizer.json": b'{"model": {"vocab": {"b": 1, "a": 0}, "merges": ["a b"]}}',
            "tokenizer_config.json": b'{"chat_template": "T"}',
            "model.safetensors": struct.pack("<Q", len(header)) + header + b"aabbccdd"}


def test_safetensors_are_converted(hub, folder):
    quantizer = folder / "bin/llama-quantize"
    quantizer.parent.mkdir()
    quantizer.write_text('#!/bin/sh\ncp "$1" "$2"\n')
    quantizer.chmod(0o755)
    hub.repositories = {"SmolLM2-135M-Instruct": tiny_llama(rows=4)}
    model = Path(run(folder, "model", "pull", "smollm2-135m")[1]["path"]).read_bytes()
    assert model.startswith(b"GGUF") and b"blk.0.attn_q.weight" in model
    assert model[-32:] == b"aaccbbdd".ljust(32, b"\0")
    assert checks_of(folder)["model"]["ok"]
    next(folder.glob("models/*.gguf")).write_bytes(model[:100])
    assert "incomplete" in checks_of(folder)["model"]["detail"]
    hub.repositories = {"SmolLM2-1.7B-Instruct": tiny_llama(rows=4000)}
    assert "convert" in run(folder, "model", "pull", "smollm2-1.7b")[1]["error"]


def checks_of(folder):
    return {check["name"]: check for check in run(folder, "doctor")[1]["checks"]}


def test_doctor_names_each_fix(folder):
    assert run(folder, "doctor")[0] == 1
    checks = checks_of(folder)
    assert "server_path" in checks["engine"]["detail"] and "cadre model pull" in checks["model"]["detail"]
    (folder / "models/a.gguf").write_bytes(WEIGHTS)
    with ScriptedServer() as server:
        server.install_engine(folder / "bin")
    checks = checks_of(folder)
    assert all(checks[name]["ok"] for name in ("config", "engine", "model", "memory"))
    (folder / "config.toml").write_text("[engine]\ngpu_layer = 1\n")
    assert "gpu_layers" in checks_of(folder)["config"]["detail"]


def test_the_engine_dies_with_cadre_and_keeps_to_the_trained_window(folder):
    key = b"llama.context_length"
    header = b"GGUF" + struct.pack("<IQQQ", 3, 0, 1, len(key)) + key + struct.pack("<II", 4, 4000)
    (folder / "models/a.gguf").write_bytes(header)
    (folder / "tasks/a/inbox").mkdir(parents=True)
    (folder / "tasks/a/inbox/request.md").write_text("Say hello.")
    command = [CADRE, "-C", folder, "run", "tasks/a", "--role", "executor"]
    hold = Hold()
    with ScriptedServer([say("late", hold=hold)], llama=True) as server:
        server.install_engine(folder / "bin")
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as cadre:
            hold.wait()
            [launch] = engine_launches(folder / "bin")
            engine = os.pidfd_open(launch["pid"])
            cadre.kill()
        has_ended = select.select([engine], [], [], 30)[0]
        os.close(engine)
        hold.release()
    assert has_ended
    assert launch["arguments"][launch["arguments"].index("-c") + 1] == "4000"
    assert (folder / ".cadre/run").stat().st_mode & 0o777 == 0o700
