"""What the systems declare, written out for the docs and for the chart's RBAC."""

from collections.abc import Iterable
from typing import Any

import yaml

from exporter.cluster.errors import Cause
from exporter.kube import controllers
from exporter.model import NAMESPACES, DryRun, Family, Resource, qualified
from exporter.model.families import COMMON_FAMILIES
from exporter.systems import SYSTEMS
from exporter.systems.custom import core
from exporter.systems.custom.core.related import STORAGE_CLASSES
from exporter.web import own_metrics

_INTRODUCTION = """\
# Metrics

<!-- Made from the declarations by `make generate`. -->

All are gauges unless they end in `_total`. The usual `process_*` metrics are served too.

- A value that is not known is left out, never 0.
- `namespace=""` is written for a cluster-scoped object. Scrape with `honor_labels: true`, or
  Prometheus puts the exporter's own namespace there.
- No label is called `pod`, `job`, `instance`, `cluster` or `replica`, and none holds error text.
  That is on the status page and in `check`.
- `reason` comes from the system's table. Any object can also be `unknown` with `InternalError`
  (its verdict function raised), `TooManySeries` (see [limits](limits.md)) or
  [`NotChecked`](states.md#when-something-cannot-be-read). The reasons of `convergence_problem` are
  [listed apart](states.md#problems).
- `--object-label app.kubernetes.io/name` adds `label_app_kubernetes_io_name` to
  `convergence_labels`.
- `cause` is one of {causes}.

A number earns a metric when a verdict rests on it, so that you can make a verdict of your own.
"""


def metrics_page() -> str:
    causes = ", ".join(f"`{cause}`" for cause in Cause if cause is not Cause.EXPIRED)
    sections = [_section("Every system", COMMON_FAMILIES)]
    sections += [_section("An operator's own workloads", controllers.FAMILIES)]
    for system in SYSTEMS.values():
        if own := [each for each in system.families if each not in controllers.FAMILIES]:
            sections.append(_section(system.title, own))
    sections += [_section("The exporter", own_metrics.FAMILIES)]
    return "\n".join([_INTRODUCTION.format(causes=causes), *sections])


def _section(title: str, families: Iterable[Family]) -> str:
    rows = [
        f"| `{each.name}` | {', '.join(f'`{name}`' for name in each.label_names)} | {each.help} |\n"
        for each in families
    ]
    return f"## {title}\n\n| Metric | Labels | Value |\n|---|---|---|\n{''.join(rows)}"


def chart_resources() -> str:
    systems = {
        name: [grant_of(each) for each in system.reads.resources if not isinstance(each, DryRun)]
        for name, system in SYSTEMS.items()
        if system.reads.judged  # The kinds of `custom` come from the chart's values.
    }
    heading = "# What each system lists, and the flags that narrow it. Made by `make generate`.\n"
    return heading + yaml.safe_dump(systems, sort_keys=False)


def chart_related_resources() -> str:
    related = {
        qualified(f"{kind.lower()}s", group): [
            grant_of(each) | ({} if each is STORAGE_CLASSES else {"within": NAMESPACES.flag})
            for each in table.needs
        ]
        for (group, kind), table in core.TABLES.items()
        if table.needs
    }
    heading = "# What the verdicts on a core kind also list. Made by `make generate`.\n"
    return heading + yaml.safe_dump(related, sort_keys=False)


def grant_of(resource: Resource[Any]) -> dict[str, object]:
    scope, optional = resource.scope, resource.check and resource.check.optional
    is_beyond_roles = isinstance(optional, tuple) and NAMESPACES in optional
    narrowing = {
        "names": list(scope.names),
        "within": scope.within and scope.within.flag,
        "unless": scope.unless.flag if scope.unless else is_beyond_roles and NAMESPACES.flag,
        "skip": resource.check and list(resource.check.words),
    }
    grant = {"group": resource.group, "resources": list(resource.kinds.values()) or ["*"]}
    return grant | {key: value for key, value in narrowing.items() if value}
