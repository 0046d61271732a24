"""What the dashboards need to total lapses, and to date stale data, without a subquery."""

from tools.generate.alerts.promql import EXPORTER, SYSTEM_OBJECT, clauses, nested, series
from tools.generate.alerts.rules import Record, Rule

# The group has an interval of its own, so that each sample stands for this long.
SECONDS = 60
SEEN, LAPSE = "convergence:system:seen", "convergence:lapse:seen"
STALE_SINCE = "convergence:system:stale_since"
_JOB = "cluster, job, system"


def _seen() -> str:
    """The lapses repeat this, since a late ruler would show them the round before."""
    current = nested(
        series("system_installed"),
        f"unless on ({EXPORTER}, system) {series('watch_up')} == 0",
        f"unless on ({EXPORTER}) {series('discovery_up')} == 0",
        function=f"group by ({_JOB}) ",
    )
    known = f"group by ({_JOB}) (max_over_time({series('system_installed')}[1d]))"
    return nested(current, f"or 0 * {known}", function="min by (cluster, system) ")


def rules() -> list[Rule]:
    unconverged = series("state", 'state!="converged"')
    states = f"group by ({SYSTEM_OBJECT}, state, reason) ({unconverged})"
    return [
        Record(
            SEEN,
            _seen(),
            "1 while each job that read the system within a day has a replica that is current.",
        ),
        Record(
            LAPSE,
            clauses(
                nested(f"1, {states}", function=f"topk by ({SYSTEM_OBJECT}) "),
                f"* on (cluster, system) group_left () {_seen()}",
            ),
            "One series for each object that is not converged. It is 0 while that is not seen.",
        ),
        Record(
            STALE_SINCE,
            clauses(
                f"({STALE_SINCE} and on (cluster, system) {SEEN} == 0)",
                f"or on (cluster, system) (time() + ({SEEN} == 0))",
            ),
            "While a system is not seen, when that began.",
        ),
    ]
