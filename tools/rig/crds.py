"""Minimal CRDs of our own: names, scope and versions, and every field kept.

The names are written out, not taken from the exporter, so that they check its declarations.
"""

import re
from collections.abc import Iterable

from exporter.demo.objects import Json

_GATEKEEPER_STATUSES = "Constraint ConstraintTemplate Mutator ExpansionTemplate Config Provider"
_MCO = "machineconfiguration.openshift.io"


def crd(
    group: str,
    versions: str,
    kind: str,
    plural: str = "",
    *,
    namespaced: bool = False,
    subresource: bool = True,
) -> Json:
    plural = plural or f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    approval = {"api-approved.kubernetes.io": "unapproved"} if group.endswith(".k8s.io") else {}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": approval},
        "spec": {
            "group": group,
            "scope": "Namespaced" if namespaced else "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [
                {"name": version, "served": True, "storage": not place, "schema": schema}
                | ({"subresources": {"status": {}}} if subresource else {})
                for place, version in enumerate(versions.split())
            ],
        },
    }


def constraint_crd(kind: str) -> Json:
    return crd("constraints.gatekeeper.sh", "v1beta1", kind, kind.lower())


CRDS: dict[str, list[Json]] = {
    "gatekeeper": [
        crd("templates.gatekeeper.sh", "v1", "ConstraintTemplate"),
        constraint_crd("NeedsLabel"),
        *(
            crd("mutations.gatekeeper.sh", "v1", kind, kind.lower())
            for kind in ("Assign", "AssignMetadata", "ModifySet")
        ),
        crd("mutations.gatekeeper.sh", "v1alpha1", "AssignImage", "assignimage"),
        crd("expansion.gatekeeper.sh", "v1beta1", "ExpansionTemplate", "expansiontemplate"),
        crd("config.gatekeeper.sh", "v1alpha1", "Config", namespaced=True),
        crd("externaldata.gatekeeper.sh", "v1beta1", "Provider"),
        crd("syncset.gatekeeper.sh", "v1alpha1", "SyncSet"),
        *(
            crd(
                "status.gatekeeper.sh",
                "v1beta1",
                f"{prefix}PodStatus",
                f"{prefix.lower()}podstatuses",
                namespaced=True,
                subresource=False,
            )
            for prefix in _GATEKEEPER_STATUSES.split()
        ),
    ],
    "seldon": [
        crd("mlops.seldon.io", "v1alpha1", kind, namespaced=True)
        for kind in ("Model", "Server", "Pipeline", "Experiment")
    ],
    "kudo": [
        crd("kudo.dev", "v1beta1", kind, namespaced=True)
        for kind in ("Instance", "OperatorVersion")
    ],
    "kanister": [
        crd("cr.kanister.io", "v1alpha1", "ActionSet", namespaced=True, subresource=False)
    ],
    "mco": [
        crd(_MCO, "v1 v1alpha1", "MachineConfigNode"),
        crd(_MCO, "v1", "MachineConfigPool"),
        *(
            crd(_MCO, "v1", kind)
            for kind in ("MachineConfig", "KubeletConfig", "ContainerRuntimeConfig")
        ),
        crd("config.openshift.io", "v1", "ClusterOperator"),
        crd("operator.openshift.io", "v1", "MachineConfiguration"),
    ],
}
ALL_CRDS = [each for system in CRDS.values() for each in system]


def crds_of(items: Iterable[Json]) -> list[Json]:
    """For the kinds among these that are not Kubernetes' own."""
    kinds = {(i["apiVersion"], i["kind"]): "namespace" in i.get("metadata", {}) for i in items}
    made = []
    for (api_version, kind), namespaced in kinds.items():
        group, _, version = api_version.rpartition("/")
        if "." in group and not re.fullmatch(r"\w+\.k8s\.io", group):
            plural = re.sub("(?<![aeiou])ys$", "ies", f"{kind.lower()}s")
            plural = f"{kind.lower()}es" if kind.endswith("s") else plural
            made.append(crd(group, version, kind, plural, namespaced=namespaced))
    return made
