"""Where a cell leads. Each link keeps the time range and the data source."""

from tools.generate.dashboards.frame import uid
from tools.generate.dashboards.queries import relabel
from tools.generate.dashboards.tables import OWN_CLUSTER, Column, cell, shown_as

# Its title and its address.
Link = tuple[str, str]
KEEP = "${__url_time_range}&${datasource:queryparam}"


def dashboard_link(title: str, dashboard: str, /, **variables: str) -> Link:
    chosen = {"cluster": OWN_CLUSTER, **variables}
    query = "&".join(f"var-{name}={value}" for name, value in chosen.items())
    return title, f"/d/{uid(dashboard)}?{query}&{KEEP}"


def object_link(
    kind: str = cell("kind"), namespace: str = cell("namespace"), name: str = cell("name")
) -> Link:
    return dashboard_link(
        "Its history and detail", "object", kind=kind, namespace=namespace, name=name
    )


def runbook_link(alert: str) -> Link:
    return "Its runbook", f"${{runbooks:raw}}#{alert}"


def with_page(query: str) -> str:
    """A label that is empty has no column, so `page_column` shows only when the address is set."""
    return relabel(query, "page", "$status_page")


def page_column(path: str) -> Column:
    link = "The status page", f"${{status_page:raw}}{path}"
    return Column("page", 55).styled(mappings=shown_as("open")).linked(link)
