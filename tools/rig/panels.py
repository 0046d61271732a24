"""A dashboard's panels, and their queries as Grafana sends them."""

import re

from exporter.demo.objects import Json

_VARIABLES = dict.fromkeys(("cluster", "namespace", "pool", "target"), ".*")
_VARIABLES |= {"job": ".+", "instance": ".+", "status_page": ""}
_DEFAULTS = _VARIABLES | {"__range": "6h", "__range_s": "21600", "__rate_interval": "4m"}


def panels_of(dashboard: Json) -> list[Json]:
    """With those that are folded, and without the headings."""
    return [each for panel in dashboard["panels"] for each in panel.get("panels", [panel])]


def filled(expression: str, **chosen: str) -> str:
    """Each variable gets the chosen value, or else the one that it has when a dashboard opens."""
    return re.sub(r"\$([a-z_]+)", lambda found: (_DEFAULTS | chosen)[found[1]], expression)
