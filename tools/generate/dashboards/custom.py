"""The panels for the kinds that users name."""

from tools.generate.dashboards.frame import Row
from tools.generate.dashboards.panels import COLOURS, PLAIN, steps, timeline
from tools.generate.dashboards.queries import OBJECT, STATES, by, history
from tools.generate.dashboards.tables import CLUSTER, Column, table

_OWN = 'system="custom"'


def rows() -> list[Row]:
    def count(state: str) -> Column:
        each_job = by("cluster, job, kind", "objects", _OWN, f'state="{state}"')
        column = Column(state, 110, f"sum by (cluster, kind) ({each_job})")
        return column.painted(**steps(PLAIN, (1, COLOURS[state])))

    kinds = table(
        "Kinds",
        "Objects of each kind, in all namespaces. Many that are unknown mean that it needs a rule.",
        [Column("kind", 450, grows=True), *map(count, STATES), CLUSTER],
        order=[*(f"-{state}" for state in STATES[:-1]), "kind"],
        empty="No other kind is judged. See --kind and --rules.",
    )
    states = timeline(
        "States",
        "The ten objects that were worst in this range, of those that were not converged.",
        history(OBJECT, "state", "state", STATES, _OWN),
        "{{cluster}} {{kind}} {{namespace}}/{{name}}",
        COLOURS,
        "Every object was converged.",
    )
    return [(7, [kinds]), (9, [states])]
