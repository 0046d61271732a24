"""A real Prometheus, with the rules, that scrapes the fleet in a broken and a healthy cluster."""

import contextlib
import threading
import time
from dataclasses import replace

from exporter.web import Access, Routes, Server
from tests.alerts.promtool import ALL_GROUPS, HEALTHY, hurried_rules
from tests.support import load, watch_of
from tools.rig.fleet import fleet
from tools.rig.monitoring import Prometheus, job
from tools.rig.process import eventually

EAST, WEST = "prod-eu-west-1", "prod-us-east-2"
POD_HASHES = {EAST: "7d9f8c6b54", WEST: "5c4b7d9f86"}
_FORBIDDEN = watch_of("kudo", "instances", up=False, errors={"forbidden": 3})
ONE_WATCH_DOWN = replace(HEALTHY, watches=[*HEALTHY.watches, _FORBIDDEN])


@contextlib.contextmanager
def exporting(items, health=HEALTHY):
    routes = Routes(load(items, {}, ("team",)), lambda: health)
    with Server("127.0.0.1", 0, routes, Access(None)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@contextlib.contextmanager
def two_clusters(folder, groups=ALL_GROUPS, **scraping):
    """EAST is broken and has two exporter replicas. WEST is well, but one watch of it is down."""
    now = time.time()
    with (
        exporting(fleet(now, POD_HASHES[EAST], broken=True)) as east,
        exporting(fleet(now, POD_HASHES[WEST], broken=False), ONE_WATCH_DOWN) as west,
    ):
        targets = [(east, EAST, "10.0.3.7"), (east, EAST, "10.0.4.9"), (west, WEST, "10.8.1.2")]
        static = [
            {"targets": [address], "labels": {"cluster": cluster, "instance": f"{ip}:10074"}}
            for address, cluster, ip in targets
        ]
        for each in static:
            each["labels"] |= scraping.get("labels", {})
        jobs = [job(**scraping) | {"static_configs": static}]
        with Prometheus(folder, jobs, rule_files=hurried_rules(folder, groups)) as prometheus:
            eventually(lambda: len(prometheus.query("convergence_discovery_up")) == 3)
            yield prometheus
