"""--web.config.file"""

import json
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import bcrypt
import pytest
import requests
import trustme

from exporter.demo import objects as make
from exporter.model import limits
from exporter.web import Access, WebConfigError
from exporter.web.access import is_local
from tests.support import load, minimal_kubeconfig
from tools.rig.monitoring import Prometheus, job
from tools.rig.process import direct_session, eventually, free_port

TLS = {"cert_file": "server.crt", "key_file": "server.key"}
MUTUAL = TLS | {"client_auth_type": "RequireAndVerifyClientCert", "client_ca_file": "ca.crt"}


def hashed(password):
    """With the prefix that htpasswd writes."""
    return bcrypt.hashpw(password.encode(), bcrypt.gensalt(4)).decode().replace("$2b$", "$2y$")


def issue(folder, prefix=""):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(str(folder / f"{prefix}ca.crt"))
    for name in ("server", "client"):
        issued = authority.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(str(folder / f"{prefix}{name}.crt"))
        issued.private_key_pem.write_to_path(str(folder / f"{prefix}{name}.key"))


@pytest.fixture
def configured(tmp_path):
    issue(tmp_path)

    def write(**sections):
        (tmp_path / "web.yaml").write_text(json.dumps(sections))
        return tmp_path / "web.yaml"

    return write


def status(url, **details):
    with direct_session() as session:
        return session.get(url, timeout=30, **details).status_code


def test_only_the_probes_are_open_without_a_password(listen, configured):
    url = listen(load([]), config=configured(basic_auth_users={"ann": hashed("right")})).url
    for path in ("", "metrics", "api/v1/objects", "page.js", "nowhere", "healthz/x", "?/healthz"):
        assert status(url + path) == 401
    assert [status(url + path) for path in ("healthz", "readyz")] == [200, 200]
    assert status(url, auth=("ann", "right")) == 200
    for wrong in (("ann", "wrong"), ("bob", "right"), ("ann", ""), ("ann", "x" * 500)):
        assert status(url, auth=wrong) == 401
    for header in ("Basic !!!", "Bearer YW5uOnJpZ2h0", "Basic", "Basic é"):
        assert status(url, headers={"Authorization": header}) == 401


def test_a_changed_password_counts_at_once_and_a_broken_file_opens_nothing(listen, configured):
    config = configured(basic_auth_users={"ann": hashed("old")})
    url = listen(load([]), config=config).url
    assert status(url, auth=("ann", "old")) == 200
    configured(basic_auth_users={"ann": hashed("new"), "bob": hashed("b")})
    for content in (None, "", "{broken"):
        if content is not None:
            config.write_text(content)
        assert [status(url, auth=each) for each in (None, ("ann", "old"), ("ann", "new"))] == [
            401,
            401,
            200,
        ]


def test_certificates_are_reloaded_when_they_change(listen, configured, tmp_path):
    url = listen(load([]), config=configured(tls_server_config=TLS)).url
    issue(tmp_path, "new-")
    old, new = str(tmp_path / "ca.crt"), str(tmp_path / "new-ca.crt")
    (tmp_path / "new-server.crt").replace(tmp_path / "server.crt")
    assert status(url, verify=old) == 200  # the new key has not come yet
    (tmp_path / "new-server.key").replace(tmp_path / "server.key")
    assert status(url, verify=new) == 200
    with pytest.raises(requests.exceptions.SSLError):
        status(url, verify=old)


def test_a_client_needs_one_of_the_allowed_names(listen, configured, tmp_path):
    def asks(*names):
        config = configured(tls_server_config=MUTUAL | {"client_allowed_sans": names})
        client = (str(tmp_path / "client.crt"), str(tmp_path / "client.key"))
        return status(
            listen(load([]), config=config).url, verify=str(tmp_path / "ca.crt"), cert=client
        )

    assert asks("prometheus.example", "127.0.0.1") == 200
    with pytest.raises(requests.ConnectionError):
        asks("prometheus.example")


def test_an_intermediate_authority_alone_is_trusted_and_its_sibling_is_not(
    listen, configured, tmp_path
):
    root = trustme.CA()
    trusted, sibling = root.create_child_ca(), root.create_child_ca()
    trusted.cert_pem.write_to_path(str(tmp_path / "middle.crt"))
    config = configured(tls_server_config=MUTUAL | {"client_ca_file": "middle.crt"})
    url = listen(load([]), config=config).url

    def asks(authority):
        with authority.issue_cert("client").private_key_and_cert_chain_pem.tempfile() as client:
            return status(url, verify=str(tmp_path / "ca.crt"), cert=client)

    assert asks(trusted) == 200
    with pytest.raises(requests.ConnectionError):
        asks(sibling)


def test_wrong_passwords_hold_up_no_probe_and_no_scrape(listen, configured, monkeypatch):
    url = listen(load([]), config=configured(basic_auth_users={"ann": hashed("right")})).url
    assert status(url + "metrics", auth=("ann", "right")) == 200
    release = threading.Event()
    monkeypatch.setattr(bcrypt, "checkpw", lambda *_: not release.wait(30))
    with ThreadPoolExecutor(30) as pool:
        guesses = [pool.submit(status, url, auth=("ann", str(n))) for n in range(120)]
        eventually(lambda: sum(not each.done() for each in guesses) == limits.WAITING_REQUESTS)
        assert status(url + "healthz") == status(url + "metrics", auth=("ann", "right")) == 200
        release.set()
    assert {each.result() for each in guesses} == {401, 503}


def test_min_version(listen, configured, tmp_path):
    server = listen(load([]), config=configured(tls_server_config=TLS | {"min_version": "TLS13"}))
    context = ssl.create_default_context(cafile=tmp_path / "ca.crt")
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    link = context.wrap_socket(socket.socket(), server_hostname="127.0.0.1")
    with link, pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        link.connect(server.server_address)


@pytest.mark.programs
def test_a_real_prometheus_needs_both_its_certificate_and_its_password(configured, start, tmp_path):
    config = configured(tls_server_config=MUTUAL, basic_auth_users={"prometheus": hashed("right")})
    issue(tmp_path, "foreign-")
    minimal_kubeconfig(tmp_path / "k", f"http://127.0.0.1:{free_port()}")
    exporter = start("serve", "--kubeconfig", tmp_path / "k", "--web.config.file", config)

    def scraping(name, password, client):
        tls = {"ca_file": str(tmp_path / "ca.crt")}
        if client:
            tls |= {
                f"{a}_file": f"{tmp_path / client}.{b}"
                for a, b in (("cert", "crt"), ("key", "key"))
            }
        secret = {"username": "prometheus", "password": password}
        return job(exporter.address, name=name, scheme="https", tls_config=tls, basic_auth=secret)

    jobs = [
        scraping("both", "right", "client"),
        scraping("wrong password", "wrong", "client"),
        scraping("no certificate", "right", None),
        scraping("foreign certificate", "right", "foreign-client"),
    ]
    with Prometheus(tmp_path, jobs) as prometheus:
        eventually(lambda: len(prometheus.query("up")) == len(jobs))
        assert [each["metric"]["job"] for each in prometheus.query("up == 1")] == ["both"]
    assert "Traceback" not in exporter.log


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"tls_server_config": TLS | {"client_allowed_sans": ["a"]}}, "needs client_ca_file"),
        ({"rate_limit": {}}, "unsupported key `rate_limit`"),
        ({"tls_server_config": TLS | {"cipher_suites": []}}, "unsupported key `cipher_suites`"),
        ({"tls_server_config": TLS | {"client_auth_type": "RequireAnyClientCert"}}, "RequireAny"),
        ({"tls_server_config": TLS | {"client_ca_file": "ca.crt"}}, "need each other"),
        ({"tls_server_config": TLS | {"key_file": "client.key"}}, "KEY_VALUES_MISMATCH"),
        ({"tls_server_config": TLS | {"key_file": "absent.key"}}, "absent.key"),
        ({"tls_server_config": {"cert_file": "server.crt"}}, "key_file"),
        ({"http_server_config": {"http2": True}}, "http2 is not supported"),
        ({"basic_auth_users": {"ann": "in the clear"}}, "'ann' is not a bcrypt hash"),
    ],
)
def test_what_is_not_supported_is_refused(configured, sections, cause):
    with pytest.raises(WebConfigError, match=cause):
        Access(configured(**sections))


PAGES = ("", "api/v1/objects", "objects/seldon/Model/a", "runbooks")


@pytest.mark.parametrize(
    ("host", "code"),
    [
        *((host, 200) for host in ("localhost", "LOCALHOST.:10074", "127.0.0.1:1", "[::1]:10074")),
        *((host, 403) for host in ("rebound.example", "localhost.example", "127.0.0.1.example")),
        *((host, 403) for host in ("10.0.0.1", "", "[")),
    ],
)
def test_with_no_login_the_pages_need_a_loopback_host(listen, host, code):
    url, headers = listen(load([make.model("ml/a", 1, 1)])).url, {"Host": host}
    assert {status(url + path, headers=headers) for path in PAGES} == {code}
    assert {status(url + path, headers=headers) for path in ("metrics", "healthz", "readyz")} == {
        200
    }


@pytest.mark.parametrize(
    ("peer", "own", "expected"),
    [
        ("127.0.0.1", "127.0.0.1", True),
        ("::ffff:127.0.0.1", "::ffff:127.0.0.1", True),
        ("192.0.2.7", "192.0.2.1", False),
        ("127.0.0.6", "192.0.2.1", False),  # as a sidecar passes on another pod's request
    ],
)
def test_they_need_a_loopback_peer_too(peer, own, expected):
    """Servers in tests bind loopback alone, so the addresses are made up."""
    link = SimpleNamespace(getpeername=lambda: (peer, 1), getsockname=lambda: (own, 2))
    assert is_local(link, "localhost") is expected


def test_a_password_or_a_client_certificate_opens_them_under_any_name(listen, configured, tmp_path):
    anywhere = {"headers": {"Host": "status.example"}}
    server = listen(load([]), config=configured(basic_auth_users={"ann": hashed("pw")}))
    assert status(server.url, auth=("ann", "pw"), **anywhere) == 200
    issue(tmp_path)
    optional = MUTUAL | {"client_auth_type": "VerifyClientCertIfGiven"}
    server = listen(load([]), config=configured(tls_server_config=optional))
    anywhere["verify"] = str(tmp_path / "ca.crt")
    assert status(server.url, **anywhere) == 403
    own = (str(tmp_path / "client.crt"), str(tmp_path / "client.key"))
    assert status(server.url, cert=own, **anywhere) == 200
