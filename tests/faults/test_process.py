"""Stalled logs, slow replies, few descriptors and signals, on a real API server."""

import base64
import fcntl
import itertools
import json
import re
import resource
import signal
import subprocess
import time
from types import SimpleNamespace

import pytest

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import load_context
from exporter.cluster.connection import Connection
from exporter.cluster.errors import ClusterError
from exporter.demo import objects as make
from exporter.model import limits
from tests.faults.healing import MODELS, SELDON, assert_heals, models_down, watching_models
from tools.rig.exporter import COMMAND
from tools.rig.process import clean_environment, direct_session, eventually
from tools.rig.relay import Forged
from tools.rig.scrape import Scrape


@pytest.fixture(autouse=True)
def model(cluster):
    cluster.create(make.model("ml/a", 1, 1))


@pytest.fixture
def spawn():
    children = []

    def spawning(*arguments, env=None, **details):
        command, environment = [*COMMAND, *map(str, arguments)], clean_environment() | (env or {})
        children.append(
            subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **details)
        )
        return children[-1]

    yield spawning
    for child in children:
        child.kill()
        child.communicate()


def listening(child):
    while not (found := re.search(rb"http://([\d.]+):(\d+)", child.stderr.readline())):
        assert child.poll() is None
    session = direct_session()

    def get(path):
        return session.get(found[0].decode() + path, timeout=10)

    address = (found[1].decode(), int(found[2]))
    return SimpleNamespace(address=address, get=get, scrape=lambda: Scrape(get("/metrics").text))


def test_a_stalled_log_stops_neither_the_watches_nor_the_exit(cluster, relay, relayed, spawn):
    flags = ("--web.listen-address=127.0.0.1:0", "--log.level=debug", SELDON)
    child = spawn("serve", "--kubeconfig", relayed, *flags)
    exporter = listening(child)
    fcntl.fcntl(child.stderr, fcntl.F_SETPIPE_SZ, 4096)
    for _ in range(limits.QUEUED_LOG_LINES + 100):
        exporter.get("/healthz")
    relay.cut()  # Each watch now has something to log.
    cluster.set_status(make.model("ml/a", 0, 1, "ModelFailed"))
    eventually(lambda: exporter.scrape().value("state", state="failed"))
    assert exporter.scrape().value("log_lines_dropped_total") > 0
    child.terminate()
    assert child.wait(3) == 0


def dripping(start=b'{"type":"MODIFIED","object":{'):
    for chunk in itertools.chain([start], itertools.repeat(b" ")):
        yield chunk
        time.sleep(0.2)


def test_a_slow_relist_and_a_trickling_event_are_down_and_then_heal(
    relay, relayed, kubeconfig, serve
):
    exporter = serve(relayed, SELDON).ready()
    eventually(lambda: len({each.path for each in relay.requests if each.is_watch}) == 7)
    expired = json.dumps({"type": "ERROR", "object": {"code": 410}}).encode()

    def slow(request):
        if request.path == MODELS:
            return Forged(200, [expired] if request.is_watch else dripping(b"{"))
        return Forged(200, dripping()) if request.is_watch and "servers" in request.path else None

    relay.intercept = slow
    relay.cut()
    eventually(lambda: exporter.scrape().value("watch_up", resource="servers") == 0)
    eventually(
        lambda: exporter.scrape().value("watch_errors_total", resource="servers", cause="timeout")
    )
    assert models_down(exporter)
    relay.mend()
    relay.cut()
    assert_heals(exporter, kubeconfig, SELDON)
    assert watching_models(relay)


def test_a_request_ends_at_its_deadline_however_its_bytes_come(relay, relayed):
    relay.intercept = lambda _: Forged(200, dripping())
    connection = Connection(Credentials(lambda: load_context(str(relayed), None)))
    with pytest.raises(ClusterError, match="too slowly"), connection.get(MODELS, 1) as reply:
        reply.read(limits.MIB)


def test_with_too_few_descriptors_it_names_the_cause(kubeconfig, spawn):
    def limited():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    # Five kinds in each namespace take as many watches as 100 kinds would, with no CRD to install.
    namespaces = [f"--namespace=team-{number}" for number in range(20)]
    flags = ("--kubeconfig", kubeconfig, "--web.listen-address=127.0.0.1:0", SELDON, *namespaces)
    child = spawn("serve", *flags, preexec_fn=limited)
    assert any(b"Too many open files" in line for line in child.stderr)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_during_a_wait_leaves_no_key(cluster, tmp_path, spawn, number):
    issued = cluster.server.authority.issue_cert("reader.test", common_name="reader")
    inline = {"certificate": issued.cert_chain_pems[0], "key": issued.private_key_pem}
    user = {f"client-{k}-data": base64.b64encode(v.bytes()).decode() for k, v in inline.items()}
    config, scratch = cluster.server.kubeconfig(tmp_path / "k", user), tmp_path / "scratch"
    scratch.mkdir()
    arguments = ("check", "--kubeconfig", config, "--wait=1m", "Model/absent")
    child = spawn(
        *arguments,
        env={"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    eventually(lambda: len(list(scratch.iterdir())) == 2)
    child.send_signal(number)
    assert (child.wait(5), list(scratch.iterdir())) == (128 + number, [])


@pytest.mark.parametrize("command", ["check", "dump"])
def test_ctrl_c_ends_lists_that_hang(relay, relayed, spawn, command):
    relay.intercept = lambda request: Forged(200, dripping()) if request.path == MODELS else None
    child = spawn(
        command,
        "--kubeconfig",
        relayed,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    eventually(lambda: any(each.path == MODELS for each in relay.requests))
    child.send_signal(signal.SIGINT)
    assert (child.wait(3), child.stderr.read().strip()) == (130, b"")
