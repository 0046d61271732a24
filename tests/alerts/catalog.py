"""Objects of the catalog's operators, for the alerts' stories."""

from exporter.demo import objects as make
from exporter.demo.objects import condition
from tests.support import edit


def having(version, kind, path, *conditions, **spec):
    status = {"observedGeneration": 1, "conditions": list(conditions)}
    return make.kube(version, kind, path, spec=spec, status=status)


BAD_ISSUER, ISSUER = make.issuer("shop/ca", ready=False), make.issuer("shop/ca")
WAITING = [make.certificate(f"shop/web-{n}", condition("Ready", False)) for n in range(3)]
NOT_FETCHED = having(
    "source.toolkit.fluxcd.io/v1",
    "GitRepository",
    "flux/repo",
    condition("Ready", False, "GitOperationFailed"),
    condition("Stalled"),
)
SUSPENDED = edit(NOT_FETCHED, {"spec.suspend": True})
FETCHED = edit(NOT_FETCHED, {"status.conditions": [condition("Ready")]})
# KEDA was only read.
NOT_SCALING = having("keda.sh/v1alpha1", "ScaledObject", "shop/web", condition("Ready", False))
DEAD_KEDA = [
    NOT_SCALING,
    make.workload("Deployment", "keda/keda-operator", "app.kubernetes.io/name=keda-operator", 0),
]
