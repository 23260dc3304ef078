"""Checks that test_privacy.py runs in network and mount namespaces of their own, with only loopback."""

import fcntl
import re
import select
import socket
import struct
import subprocess

import pytest
from harness import BAD_INPUT, CADRE, write
from scripted import ScriptedServer, call, say
from team import team, writes
from vendors import ask, use

SET_FLAGS, SET_ADDRESS, UP = 0x8914, 0x8916, 1
PUBLIC = "192.0.2.1"  # given to loopback here, so that a listener of our own can play a public host


@pytest.fixture(scope="module", autouse=True)
def loopback(tmp_path_factory):
    tunnels = "sit|tunl|ip|gre|erspan"  # which some kernels put, unconnected, in every namespace
    assert [name for _, name in socket.if_nameindex() if not re.match(tunnels, name)] == ["lo"]
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
        fcntl.ioctl(handle, SET_ADDRESS, struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET,
                                                     socket.inet_aton(PUBLIC)))
    hosts = tmp_path_factory.mktemp("etc") / "hosts"
    write(hosts, f"127.0.0.1 localhost gpu-box\n{PUBLIC} impostor.local cloud.example\n")
    subprocess.run(["mount", "--bind", hosts, "/etc/hosts"], check=True)


@pytest.fixture
def public():
    """The port of a public host, which must hear from nobody."""
    with socket.create_server((PUBLIC, 0)) as listener:
        yield listener.getsockname()[1]
        assert not select.select([listener], [], [], 0)[0]


def test_a_whole_task_contacts_nothing_but_its_model(workspace, public, tmp_path):
    model = workspace.model(team({"": [call("search", query="stock"), *writes("a.md", "Friday.")]}))
    afar = f"http://cloud.example:{public}"
    workspace.configure("model.scripted", fallbacks=["afar"])
    workspace.configure("model.afar", base_url=afar)
    workspace.configure("team", embedding_model="afar", image_model="afar")
    write(workspace.path / "knowledge/stock.md", "The stock is counted on Friday.")
    task, log = workspace.task("Write a.md."), tmp_path / "attempts"
    environment = {**workspace.environment, "http_proxy": afar, "ASAN_OPTIONS": "detect_leaks=0"}
    subprocess.run(["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", log,
                    CADRE, "run", task.name], cwd=workspace.path, env=environment, check=True)
    attempts = set(re.findall(r"sa_family=AF_INET[^}]*", log.read_text()))
    assert attempts == {f'sa_family=AF_INET, sin_port=htons({model.http.server_port}), '
                        'sin_addr=inet_addr("127.0.0.1")'}
    assert task.outbox()["a.md"] == "Friday."


@pytest.mark.parametrize("host", [PUBLIC, "cloud.example", "impostor.local"])
def test_a_public_address_gets_nothing_under_any_name(workspace, public, host):
    use(workspace, ScriptedServer(), base_url=f"http://{host}:{public}/v1")
    assert "cloud = false" in ask(workspace, expect=BAD_INPUT).ran.stderr


def test_a_name_on_the_local_network_works_with_the_cloud_off(workspace):
    server = ScriptedServer([say("Hello.")])
    use(workspace, server, base_url=server.url.replace("127.0.0.1", "gpu-box"))
    assert ask(workspace).ran.stdout == "Hello.\n"
