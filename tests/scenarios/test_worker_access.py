"""The broker's own guards: passwords, tokens, signed credentials and TLS."""

import base64
import binascii
import json
import subprocess

import pytest
from cluster import Cluster
from harness import BAD_INPUT, write
from scripted import say


def greet(workspace, expect=0):
    return workspace.task("Greet me.").run("--role", "writer", expect=expect)


def works(cluster, **environment):
    worker = cluster.machine("a", [say("Hello.")])
    for machine in (cluster.workspace, worker):
        machine.environment.update(environment)
    worker.begin()
    assert greet(cluster.workspace).stdout == "Hello.\n"
    worker.stop()


def is_refused(workspace):
    return all("do not accept each other" in result.stderr
               for result in (greet(workspace, BAD_INPUT), workspace.cadre("worker", expect=BAD_INPUT)))


def openssl(*words):
    return subprocess.run(["openssl", *words], check=True, capture_output=True).stdout


@pytest.mark.parametrize("settings, queue", [
    ("authorization { user: ada, password: open-sesame }", {"user": "ada", "password_env": "SECRET"}),
    ("authorization { token: open-sesame }", {"token_env": "SECRET"})], ids=["password", "token"])
def test_a_secret_is_checked(workspace, settings, queue):
    works(Cluster(workspace, settings=settings, **queue), SECRET="open-sesame")
    workspace.environment["SECRET"] = "open-barley"
    assert is_refused(workspace)


def certificate(folder, name, *more):
    openssl("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2",
            "-subj", f"/CN={name}", "-keyout", folder / f"{name}.key", "-out", folder / f"{name}.pem", *more)
    return str(folder / f"{name}.pem"), str(folder / f"{name}.key")


def test_tls_checks_both_ends_and_the_servers_name(workspace, tmp_path):
    authority, its_key = certificate(tmp_path, "authority")
    signed = ("-CA", authority, "-CAkey", its_key)
    server, server_key = certificate(tmp_path, "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    client, client_key = certificate(tmp_path, "client", *signed)
    files = f'cert_file: "{server}", key_file: "{server_key}", ca_file: "{authority}"'
    settings = f"tls {{ {files}, verify: true }}"
    cluster = Cluster(workspace, settings=settings, ca_file=authority, cert_file=client, key_file=client_key)
    works(cluster)
    workspace.configure("queue", url=f"tls://localhost:{cluster.broker.port}")
    assert is_refused(workspace)
    other, other_key = certificate(tmp_path, "other")
    workspace.configure("queue", url=f"tls://127.0.0.1:{cluster.broker.port}", ca_file=other)
    assert is_refused(workspace)
    workspace.configure("queue", ca_file=authority, cert_file=other, key_file=other_key)
    assert is_refused(workspace)
    del workspace.settings["queue"]["ca_file"]
    workspace.configure("queue", cert_file=client, key_file=client_key)
    assert is_refused(workspace)
    workspace.configure("queue", ca_file="missing.pem")
    assert "queue.ca_file" in greet(workspace, BAD_INPUT).stderr


def test_tls_never_falls_back_to_plain_text(workspace):
    cluster = Cluster(workspace)
    workspace.configure("queue", url=cluster.queue["url"].replace("nats:", "tls:"))
    assert is_refused(workspace)


def nkey(prefix, key):
    data = prefix + key
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode().rstrip("=")


class Identity:
    """An Ed25519 key pair as NATS spells it. `letter` is O for an operator, A an account or U a user."""

    def __init__(self, path, letter):
        self.path, kind = path, (ord(letter) - ord("A")) << 3
        openssl("genpkey", "-algorithm", "ed25519", "-outform", "DER", "-out", path)
        self.public = nkey(bytes([kind]), openssl("pkey", "-in", path, "-pubout", "-outform", "DER")[-32:])
        self.seed = nkey(bytes([18 << 3 | kind >> 5, (kind & 31) << 3]), path.read_bytes()[-32:])

    def vouch(self, subject, **claims):
        def part(data):
            return base64.urlsafe_b64encode(data).decode().rstrip("=")
        body = {"iss": self.public, "sub": subject.public, "iat": 1, "nats": {"version": 2, **claims}}
        text = ".".join(part(json.dumps(one).encode())
                        for one in ({"typ": "JWT", "alg": "ed25519-nkey"}, body))
        write(self.path.with_suffix(".txt"), text)
        return text + "." + part(openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.path, "-in",
                                         self.path.with_suffix(".txt")))


def test_a_credentials_file_is_checked(workspace, tmp_path):
    operator, system, account, user = (Identity(tmp_path / name, name[0]) for name in ("O", "A1", "A2", "U"))
    free = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = free | dict.fromkeys(("conn", "mem_storage", "disk_storage", "streams", "consumer"), -1)
    settings = (f"operator: {operator.vouch(operator, type='operator')}\nsystem_account: {system.public}\n"
                f"resolver: MEMORY\nresolver_preload: {{\n"
                f"{system.public}: {operator.vouch(system, type='account')}\n"
                f"{account.public}: {operator.vouch(account, type='account', limits=limits)}\n}}")

    def issue(signer):
        write(tmp_path / "user.creds",
              f"-----BEGIN NATS USER JWT-----\n{signer.vouch(user, type='user', **free)}\n"
              "------END NATS USER JWT------\n\n"
              f"-----BEGIN USER NKEY SEED-----\n{user.seed}\n------END USER NKEY SEED------\n")

    issue(account)
    works(Cluster(workspace, settings=settings, credentials_file=str(tmp_path / "user.creds")))
    issue(Identity(tmp_path / "A3", "A"))
    assert is_refused(workspace)
