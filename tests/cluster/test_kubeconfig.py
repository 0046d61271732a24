"""The rows in which the official client differs from kubectl, with no cluster."""

import base64
import json
import os
import pty
import ssl
import sys
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
import trustme
import yaml

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.auth.kubeconfig import load_context
from exporter.cluster.auth.proxies import proxy_for
from exporter.cluster.connection import Connection
from tests.cli.test_errors import config

ECHO = """#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >> "$0.runs"
if [ -t 0 ]; then read typed; fi
echo '{"status": {"token": "'${typed:-issued}'"}}'
"""


def jwt(seconds):
    claims = base64.urlsafe_b64encode(json.dumps({"exp": time.time() + seconds}).encode())
    return f"e30.{claims.decode().rstrip('=')}.x"


class Provider(BaseHTTPRequestHandler):
    """A refresh token works once. A client with no secret gives its name in the form."""

    def do_GET(self):
        self.server.requests += 1
        if self.path == "/busy":
            return self.reply(429 if self.server.requests < 4 else 200, {})
        return self.reply(200, {"token_endpoint": f"{self.server.url}/token"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if (form.get("client_id"), form["refresh_token"]) != ("kubectl", self.server.valid):
            return self.reply(400, {"error": "invalid_grant"})
        self.server.valid += "+"
        return self.reply(200, {"id_token": jwt(600), "refresh_token": self.server.valid})

    def reply(self, code, body):
        self.send_response_only(code)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def server():
    """Its certificate is signed by an intermediate, which is all that clients are given."""
    authority, tls = trustme.CA().create_child_ca(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as running:
        running.socket = tls.wrap_socket(running.socket, server_side=True)
        running.url, running.valid = f"https://127.0.0.1:{running.server_port}", "first"
        running.authority = base64.b64encode(authority.cert_pem.bytes()).decode()
        running.requests = 0
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def credentials(tmp_path):
    (tmp_path / "login").write_text(ECHO)
    (tmp_path / "login").chmod(0o755)

    def load(*sections, **details):
        if sections:
            (tmp_path / "config").write_text(config(*sections))
        return Credentials(partial(load_context, str(tmp_path / "config"), None), **details)

    return load


def oidc(server, **settings):
    settings |= {"idp-issuer-url": server.url, "client-id": "kubectl", "refresh-token": "first"}
    settings["idp-certificate-authority-data"] = server.authority
    return {"auth-provider": {"name": "oidc", "config": settings}}


def plugin(**settings):
    stanza = {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login"}
    return {"exec": stanza | settings}


@pytest.mark.parametrize("held", [{}, {"id-token": jwt(-60)}], ids=["no id-token", "expired"])
def test_a_rotated_refresh_token_is_saved_for_kubectl(server, credentials, tmp_path, held):
    header = credentials(oidc(server, **held)).current()[1]
    saved = yaml.safe_load((tmp_path / "config").read_text())["users"][0]["user"]["auth-provider"]
    assert saved["config"]["refresh-token"] == server.valid == "first+"
    assert header == f"Bearer {saved['config']['id-token']}" == credentials().current()[1]
    assert (server.valid, {each.name for each in tmp_path.iterdir()}) == (
        "first+",
        {"config", "login"},
    )


def test_no_refresh_token_is_spent_while_the_file_is_locked(server, credentials, tmp_path):
    (tmp_path / "config.lock").touch()
    with pytest.raises(CredentialsError, match=r"config\.lock"):
        credentials(oidc(server)).current()
    assert server.valid == "first"


def test_an_intermediate_authority_is_accepted_and_a_429_is_tried_again(server, credentials):
    loaded = credentials(
        None, {"server": server.url, "certificate-authority-data": server.authority}
    )
    with Connection(loaded, retry_throttled=True).get("/busy", 5) as reply:
        assert (reply.status, server.requests) == (200, 4)


def test_which_credential_counts(credentials, tmp_path):
    (tmp_path / "token").write_text("from-file\n")
    assert credentials(plugin() | {"token": "given", "as": ""}).current()[1] == "Bearer given"
    assert credentials({"tokenFile": "token", "token": "given"}).current()[1] == "Bearer from-file"


def test_an_empty_file_in_the_list_is_fine(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "config").write_text(config())
    assert load_context(f"{tmp_path}/empty:{tmp_path}/config", None).server == "https://127.0.0.1:1"


def test_a_plugin_gets_the_authority_from_its_file(credentials, tmp_path):
    trustme.CA().cert_pem.write_to_path(str(tmp_path / "ca.crt"))
    cluster = {"server": "https://127.0.0.1:1", "certificate-authority": "ca.crt"}
    credentials(plugin(provideClusterInfo=True), cluster).current()
    given = json.loads((tmp_path / "login.runs").read_text())["spec"]["cluster"]
    assert (
        base64.b64decode(given["certificate-authority-data"]) == (tmp_path / "ca.crt").read_bytes()
    )


@pytest.mark.parametrize(("mode", "token"), [("IfAvailable", "typed"), ("Never", "issued")])
def test_a_plugin_gets_the_terminal_as_its_mode_says(credentials, monkeypatch, mode, token):
    with pytest.raises(CredentialsError, match="there is no terminal"):
        credentials(plugin(interactiveMode="Always"))
    ours, terminal = pty.openpty()
    earlier = os.dup(0)
    os.dup2(terminal, 0)
    try:
        with os.fdopen(terminal) as stream:
            monkeypatch.setattr(sys, "stdin", stream)
            os.write(ours, b"typed\n")
            assert credentials(plugin(interactiveMode=mode)).current()[1] == f"Bearer {token}"
    finally:
        os.dup2(earlier, 0)
        os.close(earlier)
        os.close(ours)


def test_a_standing_401_runs_the_plugin_ever_more_rarely(credentials, tmp_path):
    now = [0]
    loaded = credentials(plugin(), clock=lambda: now[0])
    for now[0] in range(100):
        loaded.current()
        loaded.note_answer(unauthorized=True)
    at_seconds = (0, 1, 3, 7, 15, 31, 61, 91)
    assert len((tmp_path / "login.runs").read_text().splitlines()) == len(at_seconds)


@pytest.mark.parametrize(
    ("server_url", "proxy_url", "variables", "expected"),
    [
        ("https://k.example", None, {"HTTPS_PROXY": "p:3128"}, "http://p:3128"),
        ("https://k.example", None, {"HTTP_PROXY": "http://p", "ALL_PROXY": "http://p"}, None),
        ("https://10.1.2.3", None, {"https_proxy": "http://p", "NO_PROXY": "10.0.0.0/8"}, None),
        ("https://127.0.0.1:6443", None, {"HTTPS_PROXY": "http://p"}, None),
        ("https://localhost", None, {"HTTPS_PROXY": "http://p"}, None),
        ("https://[::1]", None, {"HTTPS_PROXY": "http://p"}, None),
        ("https://k.example", "socks5://p", {"NO_PROXY": "*"}, "socks5h://p"),
    ],
)
def test_which_proxy_is_used(monkeypatch, server_url, proxy_url, variables, expected):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(server_url, proxy_url) == expected
