"""For how long each object was not in effect, in the dashboard's range."""

from collections.abc import Callable

from exporter.demo.objects import Json
from tools.generate.alerts.lapses import LAPSE, SECONDS, SEEN
from tools.generate.dashboards.links import object_link
from tools.generate.dashboards.panels import PLAIN, PURPLE, mapping, stat, steps
from tools.generate.dashboards.queries import IN_CLUSTER, OBJECT, chosen_objects, dashed
from tools.generate.dashboards.tables import (
    CLUSTER,
    KIND,
    NAME,
    NAMESPACE,
    REASON,
    Column,
    duration,
    table,
)

_OBJECT = f"system, {OBJECT}"
_ROW = f"{_OBJECT}, reason"
_UNSEEN: Json = steps(PLAIN, (1, PURPLE)) | {"mappings": mapping({0: ("none", PLAIN)})}
# Given the labels to keep, and a selector for each set of matchers, it gives the objects in view.
Choice = Callable[[str, Callable[[str], str]], str]


def _seen(*matchers: str) -> str:
    selector = f"{SEEN}{{{', '.join((IN_CLUSTER, *matchers))}}}"
    return f"max by (cluster, system) (sum_over_time({selector}[$__range]))"


def _unseen(*matchers: str) -> str:
    # A range may hold one sample less than its length suggests.
    return f"($__range_s - {SECONDS} * {_seen(*matchers)} > {SECONDS} or 0 * {_seen(*matchers)})"


def unseen(*matchers: str) -> Json:
    """An empty table of lapses could not show this."""
    return stat(
        "Unseen",
        "For how much of this range no exporter was current, or the rules did not run, in the "
        "chosen cluster and system where that is longest. A lapse may hide there.",
        f"max{_unseen(*matchers)} or vector($__range_s)",
        unit="s",
        decimals=1,
        **_UNSEEN,
    )


def lapses(*matchers: str, chosen: Choice = chosen_objects) -> Json:
    scope = ", ".join((IN_CLUSTER, *matchers))

    def samples(function: str, labels: str) -> str:
        each = chosen(f"{_ROW}, state", lambda m: f"{function}({LAPSE}{{{scope}, {m}}}[$__range])")
        return f"sum by ({labels}) ({each})"

    total = samples("count_over_time", _ROW)
    seen = _seen(*matchers)
    lost = f"{samples('sum_over_time', _OBJECT)} / on (cluster, system) group_left () ({seen} > 0)"
    # Rounded down, so that a minute in a month does not read as 100%.
    share = f"floor(10000 * clamp_min(1 - {lost}, 0)) / 10000"

    def of_each_row(labels: str, expr: str) -> str:
        return dashed(f"0 * {total} + on ({labels}) group_left () {expr}", "namespace")

    return table(
        "Lapses",
        "For each object and reason, how long it was not converged in this range. The share is of "
        "the time that an exporter saw, for all its reasons. `report` lists each interval.",
        [
            NAME.linked(object_link()),
            KIND,
            NAMESPACE,
            REASON,
            duration("total", dashed(f"{SECONDS} * {total}", "namespace"), 85),
            Column("in effect", 80, of_each_row(_OBJECT, share)).styled(
                unit="percentunit", decimals=2
            ),
            duration("unseen", of_each_row("cluster, system", _unseen(*matchers)), 80).painted(
                **_UNSEEN
            ),
            CLUSTER,
        ],
        order=["-total", "name"],
        empty="No lapse is recorded in this range. None can be without an exporter or the rules.",
    )
