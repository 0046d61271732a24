import contextlib
import gc
import json
import os
import subprocess
import threading

import pytest
import yaml
from hypothesis import settings

from exporter.model.health import Health
from exporter.web import Access, Routes, Server
from tests.support import CHART
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS
from tools.rig.exporter import Exporter
from tools.rig.process import clean_environment
from tools.rig.relay import Relay
from tools.setup.programs import program

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"started_cluster", "browser"} & set(item.fixturenames):
            item.add_marker("programs")


def pytest_collection_finish():
    # The tables and the modules stay to the end, and searching them takes a tenth of `make quick`.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def programs_only_where_marked(request, monkeypatch):
    """`make quick` runs the unmarked tests on a machine that may have none of the programs."""
    if not request.node.get_closest_marker("programs"):
        monkeypatch.setattr("tools.setup.programs.search_path", lambda: "")
        # Nor do they need the machine's authorities, which are slow to load.
        monkeypatch.setenv("SSL_CERT_FILE", os.devnull)


@pytest.fixture(scope="session")
def started_cluster(tmp_path_factory):
    with ApiServer(tmp_path_factory.mktemp("apiserver")) as server:
        yield Cluster(server)


@pytest.fixture
def cluster(started_cluster):
    """All five systems installed and empty, and a user `reader` who may only read."""
    started_cluster.install(ALL_CRDS)
    started_cluster.grant("reader", [("*", "*")])
    yield started_cluster
    started_cluster.clear()


@pytest.fixture
def kubeconfig(cluster, tmp_path):
    return cluster.server.kubeconfig(tmp_path / "kubeconfig")


@pytest.fixture
def relay(cluster):
    with Relay(cluster.server) as running:
        yield running


@pytest.fixture
def relayed(cluster, relay, tmp_path):
    """A kubeconfig that leads through the relay."""
    return cluster.server.kubeconfig(tmp_path / "relayed", server=relay.url)


@pytest.fixture
def start(tmp_path):
    """Starts the command with these arguments, and ends it after the test."""
    with contextlib.ExitStack() as running:
        yield lambda *words, **more: running.enter_context(Exporter(tmp_path, *words, **more))


@pytest.fixture
def serve(start):
    def serving(kubeconfig, *flags, **more):
        return start("serve", "--kubeconfig", kubeconfig, "--discovery.interval=1", *flags, **more)

    return serving


@pytest.fixture
def helm(tmp_path):
    def run(*arguments, values=None):
        if values is not None:
            (tmp_path / "values.json").write_text(json.dumps(values))
            arguments += ("--values", tmp_path / "values.json")
        environment = clean_environment() | {"HOME": str(tmp_path)}
        result = subprocess.run(
            [program("helm"), *arguments], capture_output=True, text=True, env=environment
        )
        if result.returncode:
            raise ValueError(result.stderr + result.stdout)
        return result.stdout

    return run


@pytest.fixture
def render(helm):
    def rendering(values, chart=CHART):
        by_kind = {}
        for item in filter(None, yaml.safe_load_all(helm("template", "r", chart, values=values))):
            by_kind.setdefault(item["kind"], []).append(item)
        return by_kind

    return rendering


@pytest.fixture
def listen():
    """Serves a store from this process, and gives the server."""
    with contextlib.ExitStack() as running:

        def listening(store, health=Health, config=None):
            server = running.enter_context(
                Server("127.0.0.1", 0, Routes(store, health), Access(config))
            )
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            running.callback(server.shutdown)
            return server

        yield listening
