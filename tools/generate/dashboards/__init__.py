"""The dashboards: an overview, one for each system, and one for a single object."""

from exporter.demo.objects import Json
from exporter.systems import SYSTEMS
from tools.generate.dashboards import admission, custom, gatekeeper, one_object, overview, systems
from tools.generate.dashboards.frame import SCOPE, dashboard, variable
from tools.generate.dashboards.headline import headline
from tools.generate.dashboards.queries import IN_CLUSTER

# A system with no entry here gets the headline rows alone.
_OWN_ROWS = {
    "gatekeeper": gatekeeper.rows(),
    "admission": admission.rows(),
    "seldon": systems.seldon(),
    "kudo": systems.kudo(),
    "kanister": systems.kanister(),
    "mco": systems.mco(),
    "custom": custom.rows(),
}
_POOLS = variable("pool", f"label_values(convergence_mco_pool_info{{{IN_CLUSTER}}}, name)", ".*")


def _of_system(name: str) -> Json:
    rows = headline(f'system="{name}"') + _OWN_ROWS.get(name, [])
    variables = [*SCOPE, _POOLS] if name == "mco" else SCOPE
    return dashboard(name, SYSTEMS[name].title, rows, variables)


DASHBOARDS = {
    "overview": dashboard("overview", "Overview", overview.rows()),
    "object": dashboard("object", "Object", one_object.rows(), one_object.VARIABLES),
    **{name: _of_system(name) for name in SYSTEMS},
}
