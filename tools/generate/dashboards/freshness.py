"""Whether the data is current, and since when it is not."""

from exporter.demo.objects import Json
from tools.generate.alerts.lapses import STALE_SINCE
from tools.generate.dashboards.panels import GREEN, PLAIN, RED, mapping, stat, steps
from tools.generate.dashboards.queries import IN_CLUSTER, by, joined, relabel, series

EXPORTERS = series("exporter_build_info")
NO_EXPORTER = f"group by (cluster) (max_over_time({EXPORTERS}[1d])) unless on (cluster) {EXPORTERS}"
# Grafana reads what follows `time:` as a format, in which brackets hold plain words.
_STALE_SINCE_UNIT = "time:[STALE since] D MMM HH:mm"


def freshness(*matchers: str) -> str:
    """For each cluster: 1 if all is read, 2 if the system is absent, and below 1 if it is stale."""
    reads = f"min by (cluster) ({series('watch_up', *matchers)} or {series('discovery_up')})"
    installed = by("cluster", "system_installed", *matchers)
    return (
        f"-({NO_EXPORTER}) or {reads} == 0 or 2 * group by (cluster) ({installed} == 0) or {reads}"
    )


def _stalest(*matchers: str) -> str:
    """The cluster that is worst, with the label `about`. Its value is a time, if that is known."""
    stale = f"(({freshness(*matchers)}) < 1)"
    worst = f"bottomk(1, {stale})"
    down, lost = (
        relabel(f"{worst} == {value}", "why", why)
        for value, why in ((0, "a watch is down"), (-1, "no exporter"))
    )
    # A count can become a label in no other way.
    more = f'count_values("more", count({stale}) - 1 > 0) or on () vector(1)'
    more = relabel(more, "more", "+$1", "more", "(.+)")
    named = f"({down} or {lost}) * on () group_left (more) {more}"
    named = relabel(
        joined(named, "about", " ", "cluster", "more"), "about", "$1:", "about", "(.+?) ?"
    )
    named = relabel(
        joined(named, "about", " ", "about", "why"), "about", "$1", "about", "[ :]*(.+)"
    )
    since = f"min by (cluster) ({STALE_SINCE}{{{', '.join((IN_CLUSTER, *matchers))}}})"
    return f"0 * {named} + on (cluster) group_left () 1000 * {since} or 0 * {named}"


def data(*matchers: str) -> Json:
    current = relabel(f"min({freshness(*matchers)})", "about", "Every watch is up")
    nobody = relabel("vector(0)", "about", "no exporter")
    words = {2: ("not installed", PLAIN), 1: ("Current", GREEN), 0: ("STALE", RED)}
    return stat(
        "Data",
        "While a cluster's data is stale, the panels show its old values or none.",
        f"({_stalest(*matchers)}) or on () {current} or on () {nobody}",
        "{{about}}",
        mappings=mapping(words),
        unit=_STALE_SINCE_UNIT,
        **steps(RED),
    )
