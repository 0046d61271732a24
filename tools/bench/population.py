"""Fills the API server with copies of objects from the scenarios."""

import itertools
import json
import uuid
from collections.abc import Iterable, Iterator

from exporter.demo import objects as make
from exporter.demo.objects import Json
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS, constraint_crd
from tools.rig.etcd import write_to_etcd
from tools.setup import ROOT


def _recorded(scenario: str, kind: str) -> list[Json]:
    text = (ROOT / "tests/scenarios" / scenario / "cluster.json").read_text()
    return [item for item in json.loads(text)["items"] if item["kind"] == kind]


def _installed_hooks() -> list[Json]:
    """The hooks and the Service of a default install, which the API server is kept from calling."""
    text = (ROOT / "tests/recordings/default-install/cluster.json").read_text()
    items = [
        i for i in json.loads(text)["items"] if i["kind"].endswith(("Service", "hookConfiguration"))
    ]
    for item in items:
        for hook in item.get("webhooks", ()):
            hook["matchConditions"] = [make.NEVER_CALLED]
        if item["kind"] == "Service":
            port = {"port": 443, "targetPort": 443}
            item["spec"] = {"selector": {"gatekeeper.sh/operation": "webhook"}, "ports": [port]}
    return items


class Population:
    """Each original goes through the API server, which adds what it always does, such as
    managedFields. Its copies go straight into etcd, which is many times faster."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.size = 0
        cluster.install(ALL_CRDS)
        cluster.grant("reader", [("*", "*")])
        policies = "gatekeeper/two-of-three"
        self.pods = _recorded(policies, "Pod")
        cluster.replay(
            [*self.pods, *_recorded(policies, "ConstraintTemplate"), *_installed_hooks()]
        )
        self._originals = {
            kind: self._as_stored(_recorded(scenario, kind)[place])
            for kind, scenario, place in (
                ("ActionSet", "kanister/two-actions-running", 0),
                ("Model", "seldon/all-serving", 0),
                ("NeedsLabel", policies, 1),
                ("ConstraintPodStatus", policies, 1),
                ("Instance", "kudo/plan-running", 0),
                ("MachineConfigNode", "mco/rolling-update", 1),
            )
        }
        recorded = json.loads((ROOT / "tests/cases/kudo-version-deleted/cluster.json").read_text())
        (workload,) = [each for each in recorded["items"] if each["kind"] == "Deployment"]
        self._originals["Deployment"] = self._as_stored(workload)
        self._changes = itertools.count()

    def grow_to(self, size: int) -> None:
        """Of each 20: 10 ActionSets, 6 Models, 2 constraints, an Instance and a node.

        Each Instance has a Deployment, and ten of them share an OperatorVersion.
        """
        self.store(item for number in range(self.size, size) for item in self._mixed(number))
        for number in range(self.size // 200, size // 200):  # etcd takes few of these at once.
            self.store([self._operator_version(number)])
        self.size = size

    def add_namespaces(self, count: int) -> None:
        for number in range(count):
            name, labels = (
                f"team-{number}",
                {"team": f"t{number % 50}", "environment": "production"},
            )
            namespace = make.kube("v1", "Namespace", name, {"labels": labels})
            self.cluster.request("POST", "/api/v1/namespaces", namespace)

    def add_constraint_kinds(self, numbers: range) -> None:
        """Each kind comes with its template and one constraint."""
        names = [pod["metadata"]["name"] for pod in self.pods]
        kinds = [f"Kind{number}" for number in numbers]
        self.cluster.install(map(constraint_crd, kinds))
        self.store(make.template(kind, names) for kind in kinds)
        self.store(make.constraint(kind, "policy", names) for kind in kinds)

    def store(self, items: Iterable[Json]) -> None:
        write_to_etcd(self.cluster, items)

    def change_something(self) -> None:
        """One change that shows in both exporters' metrics, to each kind as often as it occurs."""
        turn = next(self._changes)
        item = next(self._mixed(turn * 7919 % self.size))
        lap = turn // self.size + 1
        step = f"step-{lap}"
        change = {
            "ActionSet": {"status": {"progress": {"percentCompleted": str(38 + lap % 60)}}},
            "Model": {"spec": {"replicas": 10 + lap}},
            "NeedsLabel": {"spec": {"parameters": {"keys": [step]}}},
            "Instance": {"status": {"planStatus": {step: {"status": "NEVER_RUN"}}}},
            "MachineConfigNode": {"spec": {"configVersion": {"desired": step}}},
        }[item["kind"]]
        subresource = "/status" if item["kind"] == "Instance" else ""
        self.cluster.request("PATCH", self.cluster.path(item) + subresource, change)

    def action_set(self, number: int, target: int) -> Json:
        run = self._copy("ActionSet", number)
        for action in (*run["spec"]["actions"], *run["status"]["actions"]):
            action["object"]["name"] = f"target-{target}"
        return run

    def constraint(self, number: int) -> Iterator[Json]:
        policy = self._copy("NeedsLabel", number)
        for entry in policy["status"]["byPod"]:
            entry["constraintUID"] = policy["metadata"]["uid"]
        yield policy
        for entry in policy["status"]["byPod"]:
            status = self._copy("ConstraintPodStatus", number) | {"status": entry}
            status["metadata"]["name"] = f"{entry['id']}-{policy['metadata']['name']}"
            yield status

    def _mixed(self, number: int) -> Iterator[Json]:
        share = number % 20
        if share < 10:
            yield self.action_set(number, target=number)
        elif share in (16, 17):
            yield from self.constraint(number)
        elif share == 18:
            yield from self._instance(number)
        else:
            yield self._copy("MachineConfigNode" if share == 19 else "Model", number)

    def _instance(self, number: int) -> Iterator[Json]:
        instance, workload = (self._copy(kind, number) for kind in ("Instance", "Deployment"))
        instance["spec"]["operatorVersion"] = {"name": f"package-{number // 200}"}
        owner = {"apiVersion": instance["apiVersion"], "kind": "Instance"}
        owner |= {field: instance["metadata"][field] for field in ("name", "uid")}
        workload["metadata"] |= {
            "namespace": instance["metadata"]["namespace"],
            "ownerReferences": [owner],
        }
        yield from (instance, workload)

    def _operator_version(self, number: int) -> Json:
        """As large as that of KUDO's Kafka, with 160 kB of templates."""
        namespace = json.loads(self._originals["Instance"])["metadata"]["namespace"]
        names = [f"template-{each}.yaml" for each in range(32)]
        spec = {
            "version": "1.0.0",
            "plans": {
                "deploy": {
                    "phases": [{"name": "main", "steps": [{"name": "all", "tasks": ["all"]}]}]
                }
            },
            "tasks": [{"name": "all", "kind": "Apply", "spec": {"resources": names}}],
            "parameters": [{"name": f"SETTING_{each}", "default": "1024"} for each in range(200)],
            "templates": dict.fromkeys(
                names, "kind: ConfigMap\n" + "  key: {{ .Params.VALUE }}\n" * 185
            ),
        }
        return make.kube(
            "kudo.dev/v1beta1", "OperatorVersion", f"{namespace}/package-{number}", spec=spec
        )

    def _as_stored(self, item: Json) -> str:
        stored = self.cluster.create(item)
        self.cluster.delete(stored)
        del stored["metadata"]["resourceVersion"]
        return json.dumps(stored)

    def _copy(self, kind: str, number: int) -> Json:
        item: Json = json.loads(self._originals[kind])
        item["metadata"] |= {"name": f"{kind.lower()}-{number}", "uid": str(uuid.uuid4())}
        return item
