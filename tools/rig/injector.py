"""A mutating webhook that patches whatever it is sent, as a service mesh's injector does."""

import base64
import json

from exporter.demo.objects import Json, kube
from tools.rig.webhook import StandInWebhook


class Injector(StandInWebhook):
    def __init__(self, patch: list[Json]) -> None:
        super().__init__()
        self._patch = base64.b64encode(json.dumps(patch).encode()).decode()

    def respond(self, request: Json) -> Json:
        return {"allowed": True, "patchType": "JSONPatch", "patch": self._patch}

    def configuration(self, namespace: str) -> Json:
        """For the Deployments that are created there."""
        rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
        hook = {
            "name": "injector.rig.example",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "rules": [rule | {"operations": ["CREATE"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "clientConfig": self.client_config,
        }
        version = "admissionregistration.k8s.io/v1"
        return kube(version, "MutatingWebhookConfiguration", "injector", webhooks=[hook])
