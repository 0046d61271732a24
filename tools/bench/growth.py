"""Costs that must grow no faster than their input: `check -f` on a size, and on a tenth of it."""

import gc
import json
import time
from collections.abc import Callable
from pathlib import Path

from exporter.check.run import Request, run_check
from exporter.cli.runtime import tune
from exporter.demo import objects as make
from exporter.demo.objects import Json
from exporter.dumps import index
from exporter.live import Config
from tools.bench.population import Population
from tools.bench.subjects import ROUNDS, medians
from tools.bench.tables import print_ratios

_PODS = ("webhook-a", "webhook-b")


def _patterns(size: int) -> list[Json]:
    """Each constraint names the five namespaces of one team."""
    hooks = make.webhooks()
    exempt = {"key": "admission.gatekeeper.sh/ignore", "operator": "DoesNotExist"}
    hooks[0]["webhooks"][0]["namespaceSelector"] = {"matchExpressions": [exempt]}
    return [
        *hooks,
        *(make.gatekeeper_pod(name, "webhook") for name in _PODS),
        make.template("NeedsLabel", _PODS),
        *(make.kube("v1", "Namespace", f"team-{n // 5}-{n}") for n in range(size * 5)),
        *(
            make.constraint("NeedsLabel", f"p{n}", _PODS, match={"namespaces": [f"team-{n}-*"]})
            for n in range(size)
        ),
    ]


def _namesakes(size: int) -> list[Json]:
    return [make.model(f"team-{n}/scorer", 1, 1) for n in range(size * 5)]


def _bindings(size: int) -> list[Json]:
    """Half select one team's namespace. Half leave one out, and seek a param in all the others."""
    name, takes_maps = "kubernetes.io/metadata.name", {"apiVersion": "v1", "kind": "ConfigMap"}
    kinds = {
        "v1": ("Pod", "ConfigMap", "Namespace"),
        "admissionregistration.k8s.io/v1": (
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
        ),
    }
    items: list[Json] = []
    for version, names in kinds.items():
        resources = [
            {
                "name": f"{k.lower()}s",
                "kind": k,
                "namespaced": k in ("Pod", "ConfigMap"),
                "verbs": ["list", "create"],
            }
            for k in names
        ]
        items.append(
            {
                "apiVersion": "v1",
                "kind": "APIResourceList",
                "groupVersion": version,
                "resources": resources,
            }
        )
    for n in range(size):
        team = f"team-{n}"
        but_one = {"matchExpressions": [{"key": name, "operator": "NotIn", "values": [team]}]}
        items += [
            make.kube("v1", "Namespace", team),
            make.kube("v1", "ConfigMap", f"{team}/limits"),
            make.admission_policy(f"p{n}", make.rule("pods"), paramKind=takes_maps),
            *(
                make.binding(
                    f"{word}-{n}",
                    f"p{n}",
                    paramRef={"name": "limits"},
                    matchResources={"namespaceSelector": selector},
                )
                for word, selector in (("only", {"matchLabels": {name: team}}), ("but", but_one))
            ),
        ]
    listed = [{"group": ""}, {"group": "admissionregistration.k8s.io"}]
    heading = {"apiVersion": index.API_VERSION, "kind": index.KIND, "time": make.timestamp(0)}
    return [heading | {"listed": listed, "discovery": True}, *items]


def growth(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    file = kubeconfig.with_name("objects.json")

    tune()  # The command runs so.

    def cost(items: list[Json], *, as_manifests: bool) -> float:
        file.write_text(json.dumps(items))
        request = Request(manifests=[str(file)] * as_manifests, files=[str(file)])
        gc.collect()
        began = time.process_time()
        assessment = run_check(Config(), request)
        spent = time.process_time() - began
        assert assessment.passed, assessment.first_blocker
        return spent

    def both_sizes(build: Callable[[int], list[Json]]) -> list[float]:
        """They take turns, so that a slow spell of the machine meets them both."""
        rounds = [
            [cost(build(size // part), as_manifests=build is _namesakes) for part in (10, 100)]
            for _ in range(ROUNDS)
        ]
        return medians(rounds)

    rows = (
        f"{size // 10:,} constraints with `team-N-*` over {size // 2:,} namespaces",
        f"{size // 2:,} manifests of one name",
        f"{size // 5:,} bindings over {size // 10:,} namespaces",
    )
    columns = list(zip(*map(both_sizes, (_patterns, _namesakes, _bindings)), strict=True))
    print_ratios(rows, columns, ("Whole", "A tenth"), "CPU, s")
