"""What only a manifest and a cluster together tell: is the live object the declared one?"""

from collections.abc import Sequence

from exporter.check.comparison import Comparison, compare
from exporter.check.live_bodies import LiveBodies, LiveBody
from exporter.check.selection import Selection
from exporter.check.targets import Target
from exporter.cluster.connection import Connection
from exporter.cluster.errors import Cause
from exporter.cluster.schemas import Schemas
from exporter.cluster.secrets import SecretFinder
from exporter.dumps.manifests import Manifest
from exporter.kube.schema import Schema
from exporter.model import NAMESPACES, State, Verdict, degraded, unknown
from exporter.model.discovery import ServedResources
from exporter.model.health import Health
from exporter.model.reasons import NOT_CHECKED
from exporter.store import JudgedObject, Store
from exporter.systems import SYSTEMS, custom
from exporter.systems.custom.core import EXISTS
from exporter.systems.custom.objects import CustomObject

SPEC_DIFFERS = "SpecDiffers"
_PATHS_SHOWN = 8


class DeclaredObjects:
    def __init__(
        self, selection: Selection, bodies: LiveBodies, store: Store, connection: Connection
    ) -> None:
        self._selection = selection
        self._bodies = bodies
        self._store = store
        self._schemas = Schemas(connection)
        self._secrets = SecretFinder(connection)
        self._compared: dict[tuple[Target, str], tuple[LiveBody, Schema | None, Comparison]] = {}

    def judge(self, target: Target, row: JudgedObject, health: Health) -> JudgedObject:
        """The row, with the verdict that it has as the object of this manifest."""
        manifest, served = self._selection.declared[target], self._store.discovery
        if not served or row.subject.fault or row.subject.metadata.deletion_timestamp:
            return row
        if served.lacks(manifest.group, manifest.kind, manifest.version):
            detail = "it is not the manifest's, whose apiVersion the cluster does not serve"
            return _with(row, degraded(SPEC_DIFFERS, detail))
        body, seen = self._bodies.of(row, manifest.version, self._store), row.subject.metadata
        if not body or (body.metadata.uid, body.metadata.generation) != (seen.uid, seen.generation):
            return _not_compared(row, self._why_no_body(row, health))
        schema = self._schemas.of(manifest.group, manifest.version, manifest.kind)
        differing, excused = self._compare(target, body, schema, served)
        if not schema and differing:
            why = self._schemas.why_missing(manifest.group, manifest.version)
            return _not_compared(row, f"its kind's schema cannot be read: {why}")
        remarks = (f"{target}: {_listed(paths)} {why}" for why, paths in excused.items())
        row = row._replace(warning="; ".join(filter(None, (row.warning, *remarks))))
        if differing:
            detail = f"it differs from its manifest in {_listed(differing)}"
            return _with(row, degraded(SPEC_DIFFERS, detail))
        return _without_status(row, schema, served) if row.verdict.reason == "NoStatus" else row

    def secrets(self, targets: Sequence[Target]) -> dict[Target, list[JudgedObject] | None]:
        """The rows of each, or None where the account may not ask."""
        places = {
            each: (each.namespace,) if each.namespace else self._store.settings[NAMESPACES]
            for each in targets
        }
        if self._store.discovery:
            self._secrets.look_for((n, each.name) for each in targets for n in places[each])
        return {each: self._secret_rows(each.name, places[each]) for each in targets}

    def _secret_rows(self, name: str, namespaces: Sequence[str]) -> list[JudgedObject] | None:
        rows = []
        for namespace in namespaces:
            verdict = unknown(NOT_CHECKED, "it has not been looked for yet")
            if (namespace, name) in self._secrets.answers:
                error = self._secrets.answers[namespace, name]
                if error and error.cause is Cause.FORBIDDEN:
                    return None
                if error and error.cause is Cause.NOT_FOUND:
                    continue
                verdict = unknown(NOT_CHECKED, f"it was not found: {error}") if error else EXISTS
            identity = (custom.SYSTEM.name, "Secret", namespace, name, "secrets")
            rows.append(JudgedObject(*identity, verdict, False, None, api_kind="Secret"))
        return rows

    def _compare(
        self, target: Target, body: LiveBody, schema: Schema | None, served: ServedResources
    ) -> Comparison:
        key, manifest = (target, body.metadata.namespace), self._selection.declared[target]
        earlier = self._compared.get(key)
        if not (earlier and earlier[0] is body and earlier[1] is schema):
            kind = served.listable.get((manifest.group, manifest.kind))
            ignored = [
                each
                for each in self._selection.ignored_paths
                if each.kind == "*" or (kind and kind.is_among([each.kind]))
            ]
            declared = manifest.body | {"kind": manifest.kind}
            comparison = compare(
                declared, body.plain or {}, schema or Schema(), ignored, _scaled_by(manifest)
            )
            self._compared[key] = body, schema, comparison
        return self._compared[key][2]

    def _why_no_body(self, row: JudgedObject, health: Health) -> str:
        down = (
            each.why_down
            for each in health.watches
            if each.system == self._bodies.system.name and each.fault
            if each.resource_name == row.resource and each.stream.namespace in ("", row.namespace)
        )
        return next(down, "it is still being read")


def _with(row: JudgedObject, verdict: Verdict) -> JudgedObject:
    return row._replace(verdict=verdict, final=False, since=None)


def _not_compared(row: JudgedObject, why: str) -> JudgedObject:
    """A fault may be the earlier spec's, so it stands but ends no wait."""
    if row.verdict.state is not State.CONVERGED:
        return row._replace(final=False)
    return _with(row, unknown(NOT_CHECKED, f"it was not compared with its manifest: {why}"))


def _without_status(
    row: JudgedObject, schema: Schema | None, served: ServedResources
) -> JudgedObject:
    """Velero's kinds have a status and no subresource for it, so the schema is asked too."""
    kind = served.listable.get((row.group, row.api_kind))
    if not (kind and schema and isinstance(row.subject, CustomObject)) or row.subject.has_rule:
        return row
    if served.has_status(kind) or schema.declares("status"):
        way_out = f"if its kind never gets a status, give --exclude-kind {row.resource}"
        return row._replace(
            verdict=Verdict(row.verdict.state, "NoStatus", f"{row.verdict.detail}; {way_out}")
        )
    doubt = (
        f"the schema of {row.resource} does not say whether they get a status, and none is awaited"
    )
    warnings = (row.warning, doubt if schema.keeps_unknown_fields else "")
    return _with(row, EXISTS)._replace(warning="; ".join(filter(None, warnings)))


def _scaled_by(manifest: Manifest) -> str:
    resources = (each for system in SYSTEMS.values() for each in system.reads.judged)
    return next((r.scaled_by for r in resources if r.covers(manifest.group, manifest.kind)), "")


def _listed(paths: Sequence[str]) -> str:
    more = len(paths) - _PATHS_SHOWN
    return ", ".join(paths[:_PATHS_SHOWN]) + (f" and {more} more" if more > 0 else "")
