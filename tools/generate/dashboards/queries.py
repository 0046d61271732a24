"""PromQL pieces. Each query aggregates exporter replicas away, so two count as one."""

from collections.abc import Iterable

OBJECT = "cluster, kind, namespace, name"
# Cluster-scoped objects stay in view whichever namespaces are chosen.
IN_NAMESPACE = 'namespace=~"$namespace|"'


def series(family: str, *matchers: str) -> str:
    scope = ('cluster=~"$cluster"', 'job=~"$job"', 'instance=~"$instance"')
    return f"convergence_{family}{{{', '.join((*scope, *matchers))}}}"


def by(labels: str, family: str, *matchers: str, taking: str = "max") -> str:
    return f"{taking} by ({labels}) ({series(family, *matchers)})"


def coded(labels: str, family: str, label: str, words: Iterable[str], *matchers: str) -> str:
    """The label's value as its place among `words`, from 1, for a timeline to map back."""
    selectors = (series(family, *matchers, f'{label}="{word}"') for word in words)
    choices = [f"{place} * {selector}" for place, selector in enumerate(selectors, 1)]
    return f"min by ({labels}) ({' or '.join(choices)})"


def freshness(*matchers: str) -> str:
    """1 if all is read; 0 if a watch or discovery is down; -1 if an exporter is gone."""
    exporters = series("exporter_build_info")
    gone = f"-group by (cluster) (max_over_time({exporters}[1d]) unless on (cluster) {exporters})"
    watches = f"{series('watch_up', *matchers)} or {series('discovery_up')}"
    return f"min({watches} or on (cluster) {gone}) or vector(-1)"


def count_of(*matchers: str, fresh: str) -> str:
    """Zero only while the data is fresh: a stale zero would say that all is well."""
    objects = by(f"system, {OBJECT}", "state", IN_NAMESPACE, *matchers)
    return f"count({objects}) or 0 * (({fresh}) == 1)"


def unconverged_for(*matchers: str) -> str:
    """Seconds since each object was last well, up to a week. A gap under 5 minutes is no break."""
    unwell = series("state", IN_NAMESPACE, 'state!="converged"', *matchers)
    now = f"max by (system, {OBJECT}) ({unwell})"
    began = f"{now} unless max by (system, {OBJECT}) (max_over_time({unwell}[5m] offset 1m))"
    age = f"0 * ({began}) or time() - max_over_time(timestamp({began})[7d:1m]) or 604800 * {now}"
    labelled = f"max by (system, {OBJECT}, state, reason) ({unwell})"
    return f"{labelled} * on (system, {OBJECT}) group_left () ({age})"
