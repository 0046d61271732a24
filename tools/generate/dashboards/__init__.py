"""The dashboards: an overview, one for each system, and one for a single object."""

from exporter.demo.objects import Json
from exporter.systems import SYSTEMS
from tools.generate.dashboards import (
    admission,
    custom,
    gatekeeper,
    kanister,
    kudo,
    mco,
    one_object,
    overview,
    seldon,
)
from tools.generate.dashboards.frame import SCOPE, Section, dashboard, wide
from tools.generate.dashboards.headline import headline
from tools.generate.dashboards.lapses import lapses, unseen

# A system with no entry here gets the headline and the lapses alone.
_OWN_SECTIONS = {
    "gatekeeper": gatekeeper.sections(),
    "admission": admission.sections(),
    "seldon": seldon.sections(),
    "kudo": kudo.sections(),
    "kanister": kanister.sections(),
    "mco": mco.sections(),
    "custom": custom.sections(),
}
_OWN_VARIABLES = {"kanister": [kanister.TARGETS], "mco": [mco.POOLS]}


def _lapses(*matchers: str) -> Section:
    return Section("For how long", [(3, [wide(5, unseen(*matchers))]), (8, [lapses(*matchers)])])


def _of_system(name: str) -> Json:
    own = f'system="{name}"'
    sections = [headline(own), *_OWN_SECTIONS.get(name, []), _lapses(own)]
    return dashboard(name, SYSTEMS[name].title, sections, SCOPE + _OWN_VARIABLES.get(name, []))


DASHBOARDS = {
    "overview": dashboard("overview", "Overview", [headline(), *overview.sections(), _lapses()]),
    "object": dashboard("object", "Object", one_object.sections(), one_object.VARIABLES),
    **{name: _of_system(name) for name in SYSTEMS},
}
