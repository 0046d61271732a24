"""Whether the data that a template's Rego reads is there: synced kinds and Providers."""

from collections.abc import Iterable
from itertools import islice, product
from typing import NamedTuple

import msgspec

from exporter.model import Judgement, View, by_name, converged, degraded, failed
from exporter.model.discovery import ServedResources
from exporter.systems.gatekeeper.config import obeyed_configs
from exporter.systems.gatekeeper.policy_shapes import (
    SYNC_ANNOTATION,
    Config,
    GroupVersionKind,
    KindSet,
    SyncSet,
    Template,
)
from exporter.systems.gatekeeper.rego_findings import Findings
from exporter.systems.gatekeeper.resources import PROVIDERS, SYNC_SETS, is_known
from exporter.systems.gatekeeper.selection import Gap

# Only this many combinations of one need are searched for a kind to suggest.
_SUGGESTIONS_SEARCHED = 100


class Data(NamedTuple):
    """Each text names the cause and the fix, or is empty."""

    not_synced: Gap = Gap()
    provider_missing: str = ""
    remark: str = ""


def check_data(template: Template, rego: Findings, view: View) -> Data:
    if fault := template.spec.targets.fault:
        return Data(remark=f"the template's targets cannot be read, so were not checked: {fault}")
    providers = check_providers(rego.providers, view)
    annotation = (template.metadata.annotations or {}).get(SYNC_ANNOTATION)
    if annotation is None:
        return Data(_check_lookups(rego, view), providers)
    try:
        # By convention the JSON stands inside literal quotes.
        needs = msgspec.json.decode(annotation.strip().strip('"'), type=list[list[KindSet]])
    except (ValueError, RecursionError) as error:
        remark = f"the annotation {SYNC_ANNOTATION} cannot be read, so it was not checked: {error}"
        return Data(Gap(), providers, remark)
    return Data(_gap(_check_needs(needs, view), is_partial=rego.partly_needs_data), providers)


def check_providers(called: Iterable[str], view: View) -> str:
    missing = [
        name
        for name in called
        if is_known(view, PROVIDERS.policies)
        and all(p.metadata.deletion_timestamp for p in view.find(PROVIDERS.policies, by_name, name))
    ]
    names = " and ".join(missing)
    return names and f"it calls the Provider {names}, which does not exist: create it"


def _gap(cause: str, *, is_partial: bool) -> Gap:
    if cause and is_partial:
        return Gap(part=f"it may refuse too little or too much, since {cause}")
    return Gap(cause)


def _check_lookups(rego: Findings, view: View) -> Gap:
    synced = view.shared(_synced_kinds) if rego.reads_data else None
    if synced is None:
        return Gap()
    if not synced:
        cause = "its Rego reads data.inventory, but no Config or SyncSet syncs anything: add one"
        return _gap(cause, is_partial=rego.partly_needs_data)
    served, names = view.discovery(), {each.kind for each in synced}
    lacking = " or ".join(k for k in rego.kinds if served and served.of_kind(k) and k not in names)
    cause = lacking and f"no Config or SyncSet syncs {lacking}, which its Rego looks up: list it"
    return _gap(cause, is_partial=rego.partly_needs_data or not names.isdisjoint(rego.kinds))


def _check_needs(needs: list[list[KindSet]], view: View) -> str:
    synced = view.shared(_synced_kinds)
    if synced is None:
        return ""
    unmet = [
        _suggestion(need, view.discovery())
        for need in needs
        if need and not any(_includes(option, kind) for option in need for kind in synced)
    ]
    names = " or ".join(unmet)
    return names and f"no Config or SyncSet syncs {names}: list it in a SyncSet"


def _includes(option: KindSet, kind: GroupVersionKind) -> bool:
    return (
        kind.group in option.groups
        and kind.version in option.versions
        and kind.kind in option.kinds
    )


def _suggestion(need: list[KindSet], served: ServedResources | None) -> str:
    """Without discovery, the last of the options, since authors list the newest version last."""
    triples = (triple for o in need for triple in product(o.groups, o.versions, o.kinds))
    options = [GroupVersionKind(*triple) for triple in islice(triples, _SUGGESTIONS_SEARCHED)]
    if usable := _served_only(options, served):
        return str(usable[-1])
    return f"{options[-1]}, which is not served" if options else "what its annotation asks for"


def _synced_kinds(view: View) -> frozenset[GroupVersionKind] | None:
    """What is both listed and served. None if some place that can list a kind is not known."""
    configs, sync_sets = obeyed_configs(view), view.all(SYNC_SETS)
    if configs is None or not is_known(view, SYNC_SETS):
        return None
    if any(each.fault for each in (*configs, *sync_sets)) or any(
        c.spec.sync.fault for c in configs
    ):
        return None
    listed = [kind for config in configs for kind in _sync_only(config)]
    listed += [kind for s in sync_sets if not s.metadata.deletion_timestamp for kind in s.spec.gvks]
    return frozenset(_served_only(listed, view.discovery()))


def _sync_only(config: Config) -> tuple[GroupVersionKind, ...]:
    return config.spec.sync.value.sync_only if config.spec.sync.value else ()


def _served_only(
    kinds: Iterable[GroupVersionKind], served: ServedResources | None
) -> list[GroupVersionKind]:
    return [k for k in kinds if not (served and served.lacks(k.group, k.kind, k.version))]


def syncs_something(config: Config, errors: Iterable[str], view: View) -> bool:
    """Whether it lists a kind that is served and that no pod's error names."""
    said = " ".join(errors) + " "
    return any(
        f"gvk: {kind.group}/{kind.version}, Kind={kind.kind}:" not in said
        for kind in _served_only(_sync_only(config), view.discovery())
    )


def judge_sync_set(sync_set: SyncSet, view: View) -> Judgement:
    """A SyncSet has no status, so only discovery can fault it."""
    if sync_set.metadata.deletion_timestamp:
        return Judgement(failed("Terminating", "it is being deleted, so it syncs nothing", 0))
    usable = set(_served_only(sync_set.spec.gvks, view.discovery()))
    if unserved := ", ".join(str(kind) for kind in sync_set.spec.gvks if kind not in usable):
        detail = f"the cluster does not serve {unserved}: take that out, and keep the rest"
        return Judgement(degraded("PartlySynced", detail, 1))
    return Judgement(converged("Enforced", "no kind that it lists is known to be unserved"))
