"""PromQL pieces. Each query aggregates exporter replicas away, so two count as one."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from tools.generate.alerts.templates import ENFORCED_NAMESPACE

OBJECT = "cluster, kind, namespace, name"
STATES = ("failed", "degraded", "unknown", "progressing", "converged")
NOT_CONVERGED = 'state!="converged"'
IN_CLUSTER = 'cluster=~"$cluster"'
# An object in the chosen namespaces meets one of these, as its labels were honoured or not.
HONOURED = 'namespace=~"$namespace|", exported_namespace=""'
MOVED = 'exported_namespace=~"$namespace", exported_namespace!=""'
_SCOPE = (IN_CLUSTER, 'job=~"$job"', 'instance=~"$instance"')


def series(family: str, *matchers: str) -> str:
    return f"convergence_{family}{{{', '.join((*_SCOPE, *matchers))}}}"


def by(labels: str, family: str, *matchers: str, taking: str = "max") -> str:
    return f"{taking} by ({labels}) ({series(family, *matchers)})"


def relabel(expr: str, label: str, value: str, source: str = "", pattern: str = "") -> str:
    return f'label_replace({expr}, "{label}", "{value}", "{source}", "{pattern}")'


def joined(expr: str, label: str, separator: str, *sources: str) -> str:
    names = ", ".join(f'"{source}"' for source in sources)
    return f'label_join({expr}, "{label}", "{separator}", {names})'


def own_namespace(expr: str) -> str:
    """Where labels are not honoured, as on OpenShift, `namespace` is the exporter's."""
    return relabel(expr, "namespace", "$1", "exported_namespace", "(.+)")


def in_namespaces(labels: str, selector: Callable[[str], str], taking: str = "max") -> str:
    """`selector` is given the matchers for the chosen namespaces."""
    return f"{taking} by ({labels}) ({selector(HONOURED)} or {own_namespace(selector(MOVED))})"


def namespaced(labels: str, family: str, *matchers: str, taking: str = "max") -> str:
    """As `by`, in the chosen namespaces. Cluster-scoped objects stay in view."""
    return in_namespaces(labels, lambda place: series(family, place, *matchers), taking)


def any_scope(labels: str, selector: str) -> str:
    """For any kind: a cluster-scoped object loses the namespace that OpenShift gave it."""
    enforced = f'{ENFORCED_NAMESPACE}{{{IN_CLUSTER}, namespace!=""}}'
    cluster_scoped = f"{selector} and on (cluster, namespace, exported_namespace) {enforced}"
    bare = relabel(cluster_scoped, "namespace", "")
    others = own_namespace(
        f"{selector} unless on (cluster, namespace, exported_namespace) {enforced}"
    )
    return f"max by ({labels}) ({bare} or {others})"


def numbers(label: str, values: Mapping[str, int]) -> str:
    """A constant series for each word, to turn a label into a value by a join."""
    return (
        "(" + " or ".join(relabel(f"vector({n})", label, word) for word, n in values.items()) + ")"
    )


def coded(expr: str, labels: str, label: str, words: Iterable[str]) -> str:
    """The label's value as its place among `words`, from 1. `expr` has the value 1."""
    places = numbers(label, {word: place for place, word in enumerate(words, 1)})
    return f"min by ({labels}) ({expr} * on ({label}) group_left () {places})"


def ranked(expr: str, label: str, words: Iterable[str]) -> str:
    """Adds the label `rank`, by which a table sorts its rows."""
    for place, word in enumerate(words):
        expr = relabel(expr, "rank", str(place), label, word)
    return expr


def chosen_objects(labels: str, selector: Callable[[str], str]) -> str:
    """As `any_scope`, in the chosen namespaces. `selector` is given the matchers for them."""
    return any_scope(labels, f"({selector(HONOURED)} or {selector(MOVED)})")


def dashed(expr: str, *labels: str) -> str:
    """A link can carry a label only from a column that is there, so an empty one becomes `-`."""
    for label in labels:
        expr = relabel(expr, label, "-", label, "")
    return expr


def state_of(labels: str, *matchers: str) -> str:
    return namespaced(f"{labels}, state", "state", *matchers)


def with_state(expr: str, *matchers: str) -> str:
    """Adds `state` and `rank`. Where exporter replicas differ, one of their states is taken."""
    states = f"topk by ({OBJECT}) (1, {state_of(OBJECT, *matchers)})"
    return ranked(f"{expr} * on ({OBJECT}) group_left (state) {states}", "state", STATES)


def in_range(labels: str, family: str, *matchers: str, function: str = "max") -> str:
    """As `namespaced`, over the dashboard's whole range, and so the same at every step."""

    def over_range(place: str) -> str:
        return f"{function}_over_time({series(family, place, *matchers)}[$__range] @ end())"

    return in_namespaces(labels, over_range, function)


def history(labels: str, family: str, label: str, words: Sequence[str], *matchers: str) -> str:
    """The ten that were worst in the range, less any that always had the last of the words."""
    unwell = in_range(f"{labels}, {label}", family, f'{label}!="{words[-1]}"', *matchers)
    worst = f"bottomk(10, {coded(unwell, labels, label, words)})"
    now = namespaced(f"{labels}, {label}", family, *matchers)
    return coded(f"({now} and on ({labels}) {worst})", labels, label, words)
