"""What the catalog covers, written out for the docs and for the chart's RBAC."""

import yaml

from exporter.kube import workloads
from exporter.model import NAMESPACES
from exporter.systems.admission import resources as admission
from exporter.systems.custom import catalog
from exporter.systems.custom.rules import hook_coverage
from exporter.systems.custom.rules.entries import ANY_GROUP, OperatorEntry
from exporter.systems.custom.rules.rule import Rule
from tools.generate.reference import grant_of

_INTRODUCTION = """\
# The catalog of operators

<!-- Made from exporter/systems/custom/catalog/ by `make generate`. -->

These operators are judged with no flag, in the system `custom`. Their kinds are found by discovery,
and come and go. A cluster that has none pays nothing for them.

- `--exclude-kind '*.velero.io'` leaves one out, and a `--system` without `custom` leaves all out.
  A [rule of your own](../rules.md) replaces the catalog's for its kind.
- A kind that is forbidden is "not covered", unless it was asked for.
- Where the operator's workload is found and has no replica, it is the cause of whatever it serves
  that is not well. `--skip controllers` waives that.
- An object that is not well is [folded under its cause](../states.md#causes). A run that a later
  one has replaced is superseded.
- **Tried** says whether the rules follow recordings of the running controller, or only its source.
  An operator that was only read [alerts as a warning](../alerts.md#other-kinds), never as critical.
- `rules explain KIND/NAME` shows the row that decided an object.

| Operator | Release | Tried | Kinds | Reasons, other than for converged |
|---|---|---|---|---|
"""


def _operators() -> list[tuple[OperatorEntry, list[Rule]]]:
    found = []
    for rules in map(catalog.rules_of_file, catalog.rule_files()):
        operator = next(r.entry.operator for r in rules if r.group != ANY_GROUP)
        assert operator
        found.append((operator, rules))
    return sorted(found, key=lambda each: (not each[0].run, each[0].title.lower()))


def catalog_page() -> str:
    rows, blind_spots = [], []
    for operator, rules in _operators():
        kinds = dict.fromkeys(kind for rule in rules for kind in rule.kinds)
        reasons = {r.reason for rule in rules for r in rule.entry.rows if r.state != "converged"}
        cells = (
            operator.title,
            operator.version,
            "run" if operator.run else "read",
            ", ".join(kinds),
            ", ".join(f"`{reason}`" for reason in sorted(reasons)),
        )
        rows.append(f"| {' | '.join(cells)} |\n")
        if operator.blind_spots:
            blind_spots.append(f"- **{operator.title}.** {operator.blind_spots}\n")
    return "".join([_INTRODUCTION, *rows, "\n## What their objects cannot tell\n\n", *blind_spots])


def chart_catalog_resources() -> str:
    rules = [rule for _, rules in _operators() for rule in rules if rule.group != ANY_GROUP]
    plurals: dict[str, list[str]] = {}
    for rule in rules:
        plurals.setdefault(rule.group, []).extend(kind.name for kind in catalog.kinds_of(rule))
    running = {
        f"{kind.lower()}s"
        for operator, _ in _operators()
        for workload in operator.workloads
        for kind in workload.kinds
    }
    bindings = (each for each in admission.OWN if any("Binding" in kind for kind in each.kinds))
    beyond_roles = {"unless": NAMESPACES.flag}
    reads = {
        "kinds": [
            {"group": group, "resources": sorted(names), "within": NAMESPACES.flag}
            for group, names in sorted(plurals.items())
        ],
        "workloads": [
            {"group": workloads.GROUP, "resources": [name], "skip": ["controllers", name]}
            | beyond_roles
            for name in sorted(running)
        ],
        "lookups": [grant_of(r) | beyond_roles for r in (*hook_coverage.RESOURCES, *bindings)],
    }
    heading = "# What the catalog of operators lists. Made by `make generate`.\n"
    return heading + yaml.safe_dump(reads, sort_keys=False)
