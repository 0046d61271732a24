"""Writes to the rig's API server as its administrator, playing every controller."""

import copy
import time
from collections.abc import Iterable, Iterator
from typing import Any

from exporter.demo.objects import Json, kube
from tools.rig.apiserver import ApiServer
from tools.rig.process import direct_session, eventually

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_RBAC = "rbac.authorization.k8s.io/v1"
_SERVER_OWNED = ("uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences")
_DELETION = ("deletionTimestamp", "deletionGracePeriodSeconds")


class Cluster:
    def __init__(self, server: ApiServer) -> None:
        self.server = server
        self.session = direct_session()
        self.session.verify = str(server.ca_file)
        self.session.headers["Authorization"] = f"Bearer {server.tokens['admin']}"
        self._plurals: dict[tuple[str, str], str] = {}
        self._namespaces = {""}
        self._collections: set[str] = set()
        # Recorded UID -> the real one, and how far the real generation is from the recorded.
        self._replayed: dict[str, tuple[str, int]] = {}

    def request(self, method: str, path: str, body: Any = None, allow: int = 0) -> Any:
        patch = {"Content-Type": "application/merge-patch+json"} if method == "PATCH" else {}
        while True:
            url = self.server.url + path
            reply = self.session.request(method, url, json=body, headers=patch, timeout=120)
            if reply.status_code != 429:
                break
            time.sleep(0.2)
        if reply.status_code == allow:
            return None
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text[:800]}"
        return reply.json() if "json" in reply.headers["Content-Type"] else reply.text

    def path(self, item: Json) -> str:
        return f"{self._collection(item)}/{item['metadata']['name']}"

    def install(self, crds: Iterable[Json]) -> None:
        """Create the CRDs that are not there yet, and wait until discovery lists them."""
        crds = list(crds)
        for crd in crds:
            self.request("POST", _CRDS, crd, allow=409)
        for spec in (crd["spec"] for crd in crds):
            version = next(each["name"] for each in spec["versions"] if each["served"])
            kind = {"apiVersion": f"{spec['group']}/{version}", "kind": spec["names"]["kind"]}
            self._plurals.pop((kind["apiVersion"], kind["kind"]), None)
            self._plural(kind)

    def uninstall(self, crds: Iterable[Json]) -> None:
        paths = [f"{_CRDS}/{crd['metadata']['name']}" for crd in crds]
        for path in paths:
            self.request("DELETE", path, allow=404)
        eventually(lambda: not any(self.request("GET", path, allow=404) for path in paths))

    def create(self, item: Json) -> Json:
        """Create it with its status, whether or not that is a subresource."""
        body = copy.deepcopy(item)
        for field in (*_SERVER_OWNED, *_DELETION, "finalizers"):
            body["metadata"].pop(field, None)
        terminating = "deletionTimestamp" in item["metadata"]
        if terminating:
            body["metadata"]["finalizers"] = ["rig.example/hold"]
        self.ensure_namespace(body["metadata"].get("namespace", ""))
        collection = self._collection(body)
        self._collections.add(collection)
        made: Json = self.request("POST", collection, body)
        if terminating:
            made = self.request("DELETE", self.path(made))
        if "uid" in item["metadata"]:
            shift = made["metadata"].get("generation", 1) - item["metadata"].get("generation", 1)
            self._replayed[item["metadata"]["uid"]] = (made["metadata"]["uid"], shift)
        return self.set_status(item, made)

    def set_status(self, item: Json, stored: Json | None = None) -> Json:
        """Write the item's status, with recorded UIDs and generations mapped to the real ones."""
        stored = stored or self.request("GET", self.path(item))
        status = self._mapped(item.get("status"), item["metadata"].get("uid", ""))
        if status is None or status == stored.get("status"):
            return stored
        body, path = stored | {"status": status}, self.path(item)
        written: Json = self.request("PUT", f"{path}/status", body, allow=404)
        return written or self.request("PUT", path, body)

    def replay(self, items: Iterable[Json]) -> None:
        """In order of creation, a second apart where that order decides a verdict."""
        runs: set[str] = set()
        for item in sorted(items, key=_replay_order):
            targets = set(_targets(item))
            if targets & runs:
                time.sleep(1.05)
                runs.clear()
            runs |= targets
            self.create(item)

    def delete(self, item: Json) -> None:
        self.request("DELETE", f"{self.path(item)}?gracePeriodSeconds=0")

    def clear(self) -> None:
        """Delete everything that was made through `create`."""
        for collection in self._collections:
            if "rbac" in collection or "serviceaccounts" in collection or "apiregis" in collection:
                continue
            for item in (self.request("GET", collection, allow=404) or {}).get("items", ()):
                if item["metadata"].get("finalizers"):
                    path = f"{collection}/{item['metadata']['name']}"
                    self.request("PATCH", path, {"metadata": {"finalizers": None}})
            self.request("DELETE", f"{collection}?gracePeriodSeconds=0", allow=404)
        self._collections.clear()

    def ensure_namespace(self, name: str) -> None:
        if name not in self._namespaces:
            self.request("POST", "/api/v1/namespaces", kube("v1", "Namespace", name), allow=409)
            self._namespaces.add(name)

    def grant(self, user: str, rules: Iterable[tuple[str, str]], namespace: str = "") -> None:
        """Let the user get, list and watch these (group, resource) pairs, and nothing else."""
        prefix, path = ("", f"{namespace}/{user}") if namespace else ("Cluster", user)
        verbs = ["get", "list", "watch"]
        allowed = [{"apiGroups": [g], "resources": [r], "verbs": verbs} for g, r in rules]
        binding = {
            "roleRef": {"kind": f"{prefix}Role", "name": user},
            "subjects": [{"kind": "User", "name": user}],
        }
        self.ensure_namespace(namespace)
        for item in (
            kube(_RBAC, f"{prefix}Role", path, rules=allowed),
            kube(_RBAC, f"{prefix}RoleBinding", path, None, **binding),
        ):
            del item["metadata"]["uid"]
            self.request("PUT", self.path(item), item)

    def token_for(self, namespace: str, account: str) -> str:
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        return str(self.request("POST", path, {"spec": {}})["status"]["token"])

    def _mapped(self, value: Any, subject: str) -> Any:
        if isinstance(value, list):
            return [self._mapped(each, subject) for each in value]
        if not isinstance(value, dict):
            return self._replayed.get(value, (value,))[0] if isinstance(value, str) else value
        subject = next((uid for key, uid in value.items() if key.endswith("UID")), subject)
        mapped = {key: self._mapped(each, subject) for key, each in value.items()}
        if isinstance(value.get("observedGeneration"), int) and subject in self._replayed:
            shifted = value["observedGeneration"] + self._replayed[subject][1]
            mapped["observedGeneration"] = max(shifted, 0)
        return mapped

    def _collection(self, item: Json) -> str:
        namespace = item["metadata"].get("namespace")
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{_version_path(item)}{scope}/{self._plural(item)}"

    def _plural(self, item: Json) -> str:
        def discover() -> str:
            resources = self.request("GET", _version_path(item))["resources"]
            names = (r["name"] for r in resources if r["kind"] == item["kind"])
            return next((name for name in names if "/" not in name), "")

        key = (item["apiVersion"], item["kind"])
        if key not in self._plurals:
            self._plurals[key] = eventually(discover)
        return self._plurals[key]


def _version_path(item: Json) -> str:
    return f"/apis/{item['apiVersion']}" if "/" in item["apiVersion"] else "/api/v1"


def _replay_order(item: Json) -> tuple[bool, str]:
    return item["kind"].endswith("PodStatus"), item["metadata"].get("creationTimestamp", "")


def _targets(item: Json) -> Iterator[str]:
    for action in item["spec"].get("actions", ()) if item["kind"] == "ActionSet" else ():
        yield f"{action.get('name')} {action.get('object', {}).get('name')}"
