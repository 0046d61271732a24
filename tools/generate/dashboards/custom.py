"""The panels for the kinds that users name."""

from tools.generate.dashboards.frame import Section
from tools.generate.dashboards.panels import COLOURS, PLAIN, if_current, steps, timeline
from tools.generate.dashboards.queries import OBJECT, STATES, by, history
from tools.generate.dashboards.tables import CLUSTER, Column, table

_OWN = 'system="custom"'


def sections() -> list[Section]:
    def count(state: str) -> Column:
        each_job = by("cluster, job, kind", "objects", _OWN, f'state="{state}"')
        column = Column(state, 110, f"sum by (cluster, kind) ({each_job})")
        return column.painted(**steps(PLAIN, (1, COLOURS[state])))

    kinds = table(
        "Kinds",
        "Objects of each kind, in all namespaces. Many that are unknown mean that it needs a rule.",
        [Column("kind", 450, grows=True), *map(count, STATES), CLUSTER],
        order=[*(f"-{state}" for state in STATES[:-1]), "kind"],
        empty=if_current("no operator of the catalog is installed, and no other kind was named"),
    )
    states = timeline(
        "States",
        "The ten objects that were worst in this range, of those that were not converged.",
        history(OBJECT, "state", "state", STATES, _OWN),
        "{{cluster}} {{kind}} {{namespace}}/{{name}}",
        COLOURS,
        if_current("every object was converged"),
    )
    return [Section("Kinds", [(7, [kinds]), (9, [states])])]
