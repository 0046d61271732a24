import contextlib
import socket
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from exporter.demo import objects as make
from exporter.model import limits
from tests.support import load
from tools.rig.process import direct_session, eventually
from tools.rig.scrape import Scrape

GET = b"GET /metrics HTTP/1.1\r\nHost: x\r\n\r\n"


@pytest.fixture(scope="module")
def large():
    """Its scrape is far more than a socket's buffers hold."""
    return load([make.model(f"ml/{'m' * 200}-{number}", 1, 1) for number in range(6000)])


def get(server, path, **details):
    with direct_session() as session:
        return session.get(server.url + path, timeout=30, **details)


def connect(server, sent=b""):
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    link.settimeout(30)
    link.connect(server.server_address)
    link.sendall(sent)
    return link


def handlers():
    return sum(thread.name == "http" for thread in threading.enumerate())


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("gzip", "gzip"), ("br, GZIP;q=0.5", "gzip"), ("gzip;q=0", None), ("identity", None)],
)
def test_metrics_are_text_0_0_4_and_gzip_when_asked(listen, accepted, encoding):
    server = listen(load([make.model("ml/é", 1, 1)]))
    headers = {"Accept-Encoding": accepted, "Accept": "application/openmetrics-text"}
    reply = get(server, "metrics", headers=headers)
    assert reply.headers["Content-Type"] == "text/plain; version=0.0.4; charset=utf-8"
    assert reply.headers.get("Content-Encoding") == encoding
    assert Scrape(reply.text).labels("state", "name") == ["é"]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"GET /nowhere HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        (b"GET /../pyproject.toml HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        (b"GET http://[ HTTP/1.1\r\n\r\n", 400),
        (b"GET /?page=%ff&q=%00 HTTP/1.1\r\nHost: localhost\r\n\r\n", 200),
        (b"HEAD /metrics HTTP/1.1\r\n\r\n", 200),
        (b"POST /metrics HTTP/1.1\r\n\r\n", 501),
        (b"GET / HTTP/1.1\r\n" + b"A: %b\r\n" % (b"x" * 1000) * 33, 431),
    ],
    ids=range(7),
)
def test_odd_requests(listen, sent, code):
    with connect(listen(load([])), sent) as link:
        assert link.makefile("rb").readline().split()[1] == str(code).encode()


def stall(server, links, count):
    """Adds scrapers that read the start of their answer and no more."""
    for link in [links.enter_context(connect(server, GET)) for _ in range(count)]:
        assert link.recv(12) == b"HTTP/1.1 200"


def test_slow_idle_and_vanishing_scrapers_hold_up_nobody(listen, large):
    server = listen(large)
    with contextlib.ExitStack() as links:
        for sent in (b"", GET[:10]):
            for _ in range(50):
                links.enter_context(connect(server, sent))
        for _ in range(50):
            with connect(server, GET) as link:
                link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        stall(server, links, 50)
        with ThreadPoolExecutor(10) as pool:
            texts = list(pool.map(lambda _: get(server, "metrics").text, range(10)))
        assert {text.count("convergence_state{") for text in texts} == {6000}
        assert get(server, "healthz").ok
        # Each of those eleven requests may have taken the place of one that stalls.
        assert 50 - 11 <= handlers() <= limits.CONNECTIONS
    eventually(lambda: handlers() == 0)


def test_at_the_limit_a_scraper_that_stalls_gives_way_and_not_one_that_just_came(
    listen, large, monkeypatch
):
    monkeypatch.setattr(limits, "CONNECTIONS", 3)
    server = listen(large)
    with contextlib.ExitStack() as links:
        stall(server, links, 2)
        time.sleep(0.5)  # for their buffers to fill
        newcomer = links.enter_context(connect(server))
        assert get(server, "healthz").ok
        newcomer.sendall(GET)
        assert newcomer.recv(12) == b"HTTP/1.1 200"


def test_at_the_limit_no_request_that_is_being_worked_on_is_dropped(listen, monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def slow_page(*_, **__):
        entered.set()
        return bytes(release.wait(30))

    monkeypatch.setattr("exporter.web.routes.render", slow_page)
    monkeypatch.setattr("exporter.web.server._ROOM_SECONDS", 0.5)
    monkeypatch.setattr(limits, "CONNECTIONS", 1)
    server = listen(load([]))
    with connect(server, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n") as served:
        assert entered.wait(30)
        with connect(server) as refused:
            assert refused.makefile("rb").read().endswith(b"past the limit of 1 connections\n")
        release.set()
        assert served.recv(12) == b"HTTP/1.1 200"


def test_a_request_sent_a_byte_at_a_time_and_an_unread_answer_end_at_their_deadlines(
    listen, large, monkeypatch
):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.5)
    monkeypatch.setattr(limits, "RESPONSE_SECONDS", 0.5)
    server = listen(large)
    with connect(server, GET), connect(server) as dripping:
        with pytest.raises(ConnectionError):
            for _ in range(100):
                dripping.sendall(b"G")
                time.sleep(0.1)
        eventually(lambda: handlers() == 0)


def test_abandoned_pages_hold_up_no_probe_and_no_scrape(listen, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("exporter.web.routes.render", lambda *_, **__: bytes(release.wait(30)))
    server = listen(load([]))
    for _ in range(150):
        connect(server, b"GET /?q=a HTTP/1.1\r\nHost: localhost\r\n\r\n").close()
    eventually(lambda: handlers() == limits.WAITING_REQUESTS)
    assert [get(server, path).status_code for path in ("healthz", "metrics", "")] == [200, 200, 503]
    release.set()
    eventually(lambda: get(server, "").ok)


def test_a_thread_that_cannot_start_uses_up_no_connection(listen, monkeypatch):
    server = listen(load([]))

    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(limits, "CONNECTIONS", 3)
    with monkeypatch.context() as exhausted:
        exhausted.setattr("exporter.web.server.start_daemon", refuse)
        for _ in range(5):
            with connect(server) as link:
                assert link.recv(1) == b""
    assert get(server, "healthz").ok
