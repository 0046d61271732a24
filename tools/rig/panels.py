"""A panel's queries, as Grafana sends them."""

import re

_VARIABLES = {"cluster": ".*", "job": ".+", "instance": ".+", "namespace": ".*", "pool": ".*"}
_DEFAULTS = _VARIABLES | {"status_page": "", "__range": "6h", "__rate_interval": "4m"}


def filled(expression: str, **chosen: str) -> str:
    """Each variable gets the chosen value, or else the one that it has when a dashboard opens."""
    return re.sub(r"\$([a-z_]+)", lambda found: (_DEFAULTS | chosen)[found[1]], expression)
