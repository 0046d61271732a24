"""The exporter's own metrics: whether the others can be believed."""

from collections import Counter
from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from exporter.model import Family
from exporter.model.health import Health
from exporter.model.version import __version__

_WATCH = ("system", "group", "resource")
INSTALLED = Family(
    "system_installed",
    "Whether the cluster serves the system's kinds. Left out while discovery cannot tell.",
    ("system",),
    per_object=False,
)
DISCOVERY_UP = Family(
    "discovery_up", "Whether every API group that is needed could be discovered.", per_object=False
)
WATCH_UP = Family(
    "watch_up",
    "1 while the resource is listed and watched. At 0, its last known values stay.",
    _WATCH,
    per_object=False,
)
OPTIONAL_READ_UP = Family(
    "optional_read_up",
    "As watch_up, for a resource that only checks read. At 0 with no watch_up, they are skipped.",
    _WATCH,
    per_object=False,
)
WATCH_ERRORS = Family(
    "watch_errors_total",
    "Failed lists and watches. Routine ends, 410 and a first 429 are not counted.",
    (*_WATCH, "cause"),
    per_object=False,
)
WATCH_EVENTS = Family(
    "watch_events_total", "Objects added, changed or deleted.", _WATCH, per_object=False
)
BUILD_INFO = Family(
    "exporter_build_info", "1, with the exporter's version.", ("version",), per_object=False
)
DROPPED_LOG_LINES = Family(
    "log_lines_dropped_total",
    "Log lines that were dropped, as their reader stalled.",
    per_object=False,
)
FAMILIES = (
    INSTALLED,
    DISCOVERY_UP,
    WATCH_UP,
    OPTIONAL_READ_UP,
    WATCH_ERRORS,
    WATCH_EVENTS,
    DROPPED_LOG_LINES,
    BUILD_INFO,
)


def own_registry(
    health: Callable[[], Health], dropped_log_lines: Callable[[], int]
) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_HealthCollector(health, dropped_log_lines))
    ProcessCollector(registry=registry)
    return registry


class _HealthCollector(Collector):
    def __init__(self, health: Callable[[], Health], dropped_log_lines: Callable[[], int]) -> None:
        self._dropped_log_lines = dropped_log_lines
        self._health = health

    def collect(self) -> Iterator[Metric]:
        health = self._health()
        values: dict[Family, Counter[tuple[str, ...]]] = {each: Counter() for each in FAMILIES}
        values[BUILD_INFO][__version__,] = 1
        values[DROPPED_LOG_LINES][()] = self._dropped_log_lines()
        values[DISCOVERY_UP][()] = not health.discovery_fault
        for system, installed in health.installed.items():
            values[INSTALLED][system,] = installed
        # With --namespace a resource has several watches, and is up only if all are.
        for watch in health.watches:
            resource = watch.stream.resource
            labels = (watch.system, resource.group, watch.stream.plural)
            for family, applies in (
                (OPTIONAL_READ_UP, resource.check),
                (WATCH_UP, not watch.skipped),
            ):
                if applies:
                    values[family][labels] = values[family].get(labels, 1) and watch.up
            if watch.skipped:
                continue  # Users' own alerts on the counters must not page for these either.
            values[WATCH_EVENTS][labels] += watch.events
            for cause, count in watch.errors.items():
                values[WATCH_ERRORS][*labels, cause] += count
        for family, series in values.items():
            kind = CounterMetricFamily if family.name.endswith("_total") else GaugeMetricFamily
            metric = kind(family.name, family.help, labels=family.labels)
            for label_values, value in sorted(series.items()):
                metric.add_metric(label_values, value)
            yield metric
