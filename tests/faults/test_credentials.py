"""Credentials of every kind, on a real API server, and what happens when they go bad."""

import base64
import json
import select
import socket
import socketserver
import ssl
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import load_context
from exporter.cluster.connection import Connection
from exporter.cluster.errors import ClusterError
from exporter.demo import objects as make
from exporter.model import limits
from tests.faults.healing import MODELS, SELDON, assert_heals, models_down, status
from tests.tables import controllers
from tools.rig.exporter import run
from tools.rig.process import eventually
from tools.rig.relay import Forged

REVOKED = "revoked-s3cr3t"
PLUGIN = """#!/bin/sh
echo run >> "$0.runs"
cat "$0.answer" >&2
case $(cat "$0.answer") in
  fail*) cat "$0.answer"; exit 3;;
  hang) sleep 600 & echo $! > "$0.child"; wait;;
  *) cat "$0.answer";;
esac
"""


@pytest.fixture(autouse=True)
def model(cluster):
    cluster.replay([make.model("ml/a", 1, 1), controllers.operator(2)])


class Plugin:
    def __init__(self, folder):
        self.folder = folder
        (folder / "login").write_text(PLUGIN)
        (folder / "login").chmod(0o755)
        self.user = {
            "exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login"}
        }

    def answers(self, text="", **issued):
        answer = text or json.dumps({"kind": "ExecCredential", "status": issued})
        (self.folder / "login.answer").write_text(answer)

    @property
    def runs(self):
        return len((self.folder / "login.runs").read_text().split())

    def child(self):
        file = self.folder / "login.child"
        return int(eventually(lambda: file.exists() and file.read_text()))


@pytest.fixture
def plugin(tmp_path):
    return Plugin(tmp_path)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def get_models(credentials):
    with Connection(credentials).get(MODELS, 10) as reply:
        return reply.status


def assert_keeps_secret(exporter, *secrets):
    shown = exporter.log + "".join(
        exporter.get(p).text for p in ("/", "/api/v1/objects", "/metrics")
    )
    assert [secret for secret in secrets if secret in shown] == []


def test_a_token_file_expires_and_rotates(cluster, kubeconfig, relay, serve, tmp_path):
    token, good = tmp_path / "token", cluster.server.tokens["reader"]
    token.write_text(f"{REVOKED}\n")
    config = cluster.server.kubeconfig(tmp_path / "k", {"tokenFile": "token"}, server=relay.url)
    exporter = serve(config, SELDON, "--watch.timeout=2s", "--log.level=debug")
    eventually(lambda: "answered 401" in exporter.log)
    token.write_text(f"{good}\n")
    assert_heals(exporter, kubeconfig, SELDON)

    token.write_text("")
    eventually(lambda: models_down(exporter))
    assert_keeps_secret(exporter, REVOKED, good)
    token.write_text(good)
    assert_heals(exporter, kubeconfig, SELDON)
    assert all("Authorization" in request.headers for request in relay.requests)


def test_a_plugin_runs_again_after_a_401_and_its_failure_is_never_anonymous(
    cluster, kubeconfig, relay, serve, plugin, tmp_path
):
    plugin.answers(f"fail {REVOKED}")
    config = cluster.server.kubeconfig(tmp_path / "k", plugin.user, server=relay.url)
    exporter = serve(config, SELDON, "--log.level=debug")
    eventually(lambda: "exec plugin login exited with 3" in exporter.log)
    assert (exporter.scrape().value("discovery_up"), relay.requests) == (0, [])
    assert_keeps_secret(exporter, REVOKED)

    plugin.answers(token=REVOKED)
    eventually(lambda: "answered 401" in exporter.log)
    plugin.answers(token=cluster.server.tokens["reader"])
    assert_heals(exporter, kubeconfig, SELDON)
    runs = plugin.runs
    time.sleep(2.5)
    assert plugin.runs == runs
    assert_keeps_secret(exporter, REVOKED, cluster.server.tokens["reader"])


def test_a_plugin_runs_again_before_its_token_expires(cluster, plugin, tmp_path):
    expiry = make.timestamp(time.time() + 5)
    plugin.answers(token=cluster.server.tokens["reader"], expirationTimestamp=expiry)
    config, now = cluster.server.kubeconfig(tmp_path / "k", plugin.user), [0]
    credentials = Credentials(partial(load_context, str(config), None), clock=lambda: now[0])
    assert (get_models(credentials), get_models(credentials), plugin.runs) == (200, 200, 1)
    now[0] = 2
    assert (get_models(credentials), plugin.runs) == (200, 2)


def test_a_plugin_that_hangs_is_ended_at_its_limit(cluster, plugin, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXEC_PLUGIN_SECONDS", 1)
    plugin.answers("hang")
    config = cluster.server.kubeconfig(tmp_path / "k", plugin.user)
    credentials = Credentials(partial(load_context, str(config), None))
    with pytest.raises(ClusterError, match="limit of 1 s"):
        get_models(credentials)
    eventually(lambda: has_ended(plugin.child()))
    plugin.answers(token=cluster.server.tokens["reader"])
    time.sleep(1)
    assert get_models(credentials) == 200


def test_a_plugin_that_hangs_holds_up_neither_scrapes_nor_the_exit(
    cluster, serve, plugin, tmp_path
):
    plugin.answers("hang")
    exporter = serve(cluster.server.kubeconfig(tmp_path / "k", plugin.user))
    child = plugin.child()
    assert exporter.scrape().value("discovery_up") == 0
    exporter.popen.terminate()
    assert exporter.popen.wait(2) == 0
    eventually(lambda: has_ended(child))


def test_client_certificates_inline_and_from_a_plugin(cluster, plugin, tmp_path):
    issued = cluster.server.authority.issue_cert("reader.test", common_name="reader")
    cert, key = issued.cert_chain_pems[0].bytes(), issued.private_key_pem.bytes()
    inline = {"client-certificate-data": cert, "client-key-data": key}
    plugin.answers(clientCertificateData=cert.decode(), clientKeyData=key.decode())
    for user in ({k: base64.b64encode(v).decode() for k, v in inline.items()}, plugin.user):
        config = cluster.server.kubeconfig(tmp_path / "k", user)
        with tempfile.TemporaryDirectory() as scratch:
            result = run("check", "--kubeconfig", config, env={"TMPDIR": scratch})
            assert result.returncode == 0, result.stderr
            assert list(Path(scratch).iterdir()) == []  # no key is left behind


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"tls-server-name": "kubernetes.test"}, 0),
        ({"tls-server-name": "another.test"}, 2),
        ({"certificate-authority": None}, 2),
        ({"certificate-authority": None, "insecure-skip-tls-verify": True}, 0),
    ],
    ids=str,
)
def test_the_server_is_verified_as_the_kubeconfig_says(cluster, tmp_path, settings, code):
    config = cluster.server.kubeconfig(tmp_path / "k", **settings)
    result = run(
        "check", "--kubeconfig", config, env={"REQUESTS_CA_BUNDLE": str(cluster.server.ca_file)}
    )
    assert (result.returncode, "certificate verify failed" in result.stderr) == (code, bool(code))
    errors = [line for line in result.stderr.splitlines() if not line.startswith("warning")]
    assert len(errors) == bool(code)


def test_the_first_files_context_is_current_and_the_flag_overrides_it(
    cluster, kubeconfig, tmp_path
):
    second = tmp_path / "second"
    second.write_text(
        kubeconfig.read_text().replace("rig", "dead").replace(str(cluster.server.port), "1")
    )
    files = {"KUBECONFIG": f"{kubeconfig}:{tmp_path / 'absent'}:{second}"}
    assert run("check", env=files).returncode == 0
    assert "refused" in run("check", "--context=dead", env=files).stderr


def test_in_a_pod_its_service_account_is_used_and_rotates(cluster, tmp_path, monkeypatch):
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.server.port))
    (tmp_path / "ca.crt").write_bytes(cluster.server.ca_file.read_bytes())
    (tmp_path / "token").write_text(REVOKED)
    credentials = Credentials(partial(load_context, None, None, service_account=tmp_path))
    with pytest.raises(ClusterError, match="401"):
        get_models(credentials)
    (tmp_path / "token").write_text(cluster.server.tokens["reader"])
    assert get_models(credentials) == 200


def test_a_proxy_that_echoes_the_token_does_not_get_it_logged(cluster, relay, relayed, serve):
    relay.intercept = lambda request: Forged(
        403,
        [
            json.dumps(
                status(403, f"\x1b[2Jno entry for {request.headers['Authorization']}")
            ).encode()
        ],
    )
    exporter = serve(relayed)
    eventually(lambda: "no entry for" in exporter.log)
    assert_keeps_secret(exporter, cluster.server.tokens["reader"], "\x1b")


class Tunnel(socketserver.BaseRequestHandler):
    """A proxy that leads to the API server, whatever it is asked for."""

    def handle(self):
        near = self.request
        if self.server.scheme == "https":
            near = self.server.tls.wrap_socket(near, server_side=True)
        asked = near.recv(4096)
        if self.server.scheme == "socks5":
            near.sendall(b"\x05\x00")
            asked = near.recv(4096)
            near.sendall(b"\x05\x00\x00\x01" + bytes(6))
        else:
            near.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        self.server.asked.append(asked)
        with near, socket.create_connection(("127.0.0.1", self.server.upstream)) as far:
            other = {far: near, near: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_the_kubeconfigs_proxy_is_used_whatever_no_proxy_says(cluster, tmp_path, scheme):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.asked, proxy.upstream, proxy.daemon_threads = [], cluster.server.port, True
        proxy.scheme, proxy.tls = scheme, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        cluster.server.authority.issue_cert("127.0.0.1").configure_cert(proxy.tls)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"{scheme}://127.0.0.1:{proxy.server_address[1]}"
        settings = {"proxy-url": url, "tls-server-name": "kubernetes.test"}
        config = cluster.server.kubeconfig(tmp_path / "k", server="https://localhost:1", **settings)
        result = run("check", "--kubeconfig", config, SELDON, env={"NO_PROXY": "*"})
        proxy.shutdown()
    assert result.returncode == 0, result.stderr
    assert {b"localhost" in each for each in proxy.asked} == {True}
