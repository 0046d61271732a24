"""The comparison with a manifest, after each real tool has applied it."""

import json
from pathlib import Path

import pytest

from exporter.demo import objects as make
from exporter.dumps.kubectl_scalars import as_kubectl_reads
from exporter.dumps.yaml_documents import yaml_documents
from tests.cli.in_process import invoke
from tools.rig.injector import Injector
from tools.rig.process import eventually

SHOP = Path(__file__).with_name("shop.yaml").read_text()
POD = "spec.template.spec"
WEB = f"{POD}.containers[name=web]"
SIDECAR = [
    {
        "op": "add",
        "path": "/spec/template/spec/containers/0",
        "value": {"name": "proxy", "image": "proxy"},
    },
    {"op": "add", "path": "/spec/template/metadata/labels/mesh", "value": "on"},
]
APPLIERS = ("kubectl", "server-side", "helm", "helm-client-side")
# Helm's client-side entry lists defaults too, so it proves only keyed items and map keys.
EXACT = APPLIERS[:3]

# Each is an edit that was never applied: the text, its replacement, the path, and who can tell.
# fmt: off
EDITS = [
    ("image: web:1", "image: web:2", f"{WEB}.image", APPLIERS),
    ("hunter2", "hunter3", f"{WEB}.env[name=PASSWORD].value", APPLIERS),
    ("value: fast", 'value: ""', f"{WEB}.env[name=MODE].value", APPLIERS),
    ("{name: EMPTY,", "{name: NEW,", f"{WEB}.env[name=NEW], {WEB}.env[name=EMPTY]", APPLIERS),
    ("cpu: 0.5", "cpu: 501m", f"{WEB}.resources.limits.cpu", APPLIERS),
    ("[--verbose, --port=80]", "[--port=80]", f"{WEB}.args", APPLIERS),
    ("[--verbose, --port=80]", "[]", f"{WEB}.args", APPLIERS),
    ("initialDelaySeconds: 5", "initialDelaySeconds: 0", f"{WEB}.readinessProbe.initialDelaySeconds", APPLIERS),
    ("0440", "440", f"{POD}.volumes[name=settings].configMap.defaultMode", APPLIERS),
    ("hostNetwork: no", "hostNetwork: yes", f"{POD}.hostNetwork", APPLIERS),
    ("{disk: ssd, zone: a}", "{disk: ssd}", f"{POD}.nodeSelector.zone", APPLIERS),
    ("      nodeSelector: {disk: ssd, zone: a}\n", "", f"{POD}.nodeSelector", APPLIERS),
    ("            - {name: dns, containerPort: 53, protocol: UDP}\n", "", f"{WEB}.ports[containerPort=53,protocol=UDP]", APPLIERS),
    ("{app: web, app.", "{app: shop, app.", "metadata.labels.app", APPLIERS),
    ("selector: {app: web, tier: front}", "selector: {app: web}", "spec.selector.tier", APPLIERS),
    ("colour: red, ", "", "data.colour", APPLIERS),
    ("colour: red, ", 'colour: red, more: "", ', "data.more", APPLIERS),
    ("key: spot", "key: gpu", "spec.tolerations[0].key", APPLIERS),
    ("2048Mi", "3Gi", "spec.volumeClaimTemplates[0].spec.resources.requests.storage", APPLIERS),
    ("Percentage: 70", "Percentage: 80", "spec.targetCPUUtilizationPercentage", APPLIERS),
    ("name: a}, {kind: User, name: b}", "name: b}, {kind: User, name: a}", "subjects[0].name, subjects[1].name", APPLIERS),
    ("          livenessProbe: {tcpSocket: {port: 80}}\n", "", f"{WEB}.livenessProbe", EXACT),
    (", initialDelaySeconds: 5", "", f"{WEB}.readinessProbe.initialDelaySeconds", EXACT),
    ("hostNetwork: no", "hostNetwork: no\n      hostPID: false", f"{POD}.hostPID", EXACT),
]
# fmt: on


@pytest.fixture
def differences(kubeconfig):
    def compare(text, namespace, *flags):
        words = ("--kubeconfig", kubeconfig, "-n", namespace, "-m-", "-o", "json", *flags)
        result = invoke("check", *words, input=text)
        answer = json.loads(result.stdout)
        assert (answer["problems"], "hunter" in result.stdout + result.stderr) == ([], False)
        assert "NotChecked" not in {each["reason"] for each in answer["objects"]}
        details = (each["detail"] for each in answer["objects"] if each["reason"] == "SpecDiffers")
        return [each.rpartition("manifest in ")[2] for each in details], answer["warnings"]

    return compare


@pytest.fixture
def apply(cluster, admin, kubectl, helm, tmp_path):
    """Applies the text in a namespace of its own, through a webhook that makes this patch."""
    namespaces = []

    def applying(applier, namespace, text, patch):
        cluster.ensure_namespace(namespace)
        namespaces.append(namespace)
        with Injector(patch) as injector:
            cluster.create(injector.configuration(namespace))
            trial = make.workload("Deployment", f"{namespace}/trial")
            path = f"/apis/apps/v1/namespaces/{namespace}/deployments?dryRun=All"
            eventually(lambda: "proxy" in json.dumps(cluster.request("POST", path, trial)))
            if applier.startswith("helm"):
                (tmp_path / "shop/templates").mkdir(parents=True)
                (tmp_path / "shop/Chart.yaml").write_text(
                    "{apiVersion: v2, name: shop, version: 1.0.0}"
                )
                (tmp_path / "shop/templates/all.yaml").write_text(text)
                release = ("--kubeconfig", admin, "-n", namespace)
                helm(
                    "install",
                    "shop",
                    tmp_path / "shop",
                    *release,
                    f"--server-side={applier == 'helm'}",
                )
                return helm("get", "manifest", "shop", *release)
            flags = ["--server-side"] * (applier == "server-side")
            kubectl("apply", "-n", namespace, "-f-", "--validate=false", *flags, input=text)
            return text

    yield applying
    for namespace in namespaces:
        kubectl("delete", "deploy,sts,svc,pods,jobs,hpa", "--all", "--force", "-n", namespace)


@pytest.mark.parametrize("applier", APPLIERS)
def test_only_an_edit_that_was_not_applied_differs(cluster, apply, kubectl, differences, applier):
    namespace = f"by-{applier}"
    manifest = apply(applier, namespace, SHOP, SIDECAR)
    assert differences(manifest, namespace) == ([], [])

    for old, new, path, who_can_tell in EDITS:
        (document,) = [each for each in manifest.split("---\n") if old in each]
        found, _ = differences(document.replace(old, new), namespace)
        assert found == [path] * (applier in who_can_tell), (old, new)

    kubectl("scale", "deploy/web", "--replicas=3", "-n", namespace)
    assert differences(manifest, namespace)[0] == ["spec.replicas"]
    scale = f"/apis/apps/v1/namespaces/{namespace}/deployments/web/scale?fieldManager=autoscaler"
    cluster.request("PATCH", scale, {"spec": {"replicas": 7}})
    assert differences(manifest, namespace)[0] == []


@pytest.mark.parametrize("applier", ["kubectl", "helm"])
def test_an_image_that_a_webhook_rewrote(apply, differences, applier):
    mirror = {
        "op": "replace",
        "path": "/spec/template/spec/containers/0/image",
        "value": "proxy/web",
    }
    namespace = f"mirror-{applier}"
    manifest = apply(applier, namespace, SHOP.partition("---")[0], [mirror])
    found, warnings = differences(manifest, namespace)
    # Only the last-applied annotation shows that the manifest's own image was sent.
    assert found == [f"{WEB}.image"] * (applier == "helm")
    assert any("admission rewrote it" in each for each in warnings) == (applier == "kubectl")
    for path in (f"{WEB}.image", f"{POD}.containers[*].image", f".{POD}.containers.image"):
        assert differences(manifest, namespace, f"--ignore-path=deploy:{path}") == ([], [])
    assert differences(manifest, namespace, f"--ignore-path=Service:{WEB}.image")[0] == found


def test_what_only_warns(apply, differences):
    web = SHOP.partition("---")[0].replace("annotations:", "annotations: {checksum/secret: a}")
    web = web.replace("paused: false", "pasued: true")
    apply("kubectl", "warned", web, SIDECAR)
    found, (warning,) = differences(web.replace("secret: a", "secret: b"), "warned")
    assert found == []
    assert "spec.pasued is not in its kind's schema" in warning
    assert "annotations.checksum/secret differs" in warning


def test_scalars_are_read_as_kubectl_reads_them(kubectl):
    scalars = "y Y yes ON n No off tRUE ~ 0440 0o17 089 0x1F 0b11 1_000 +5 -0 1e3 1.50 .5 1. 1:30 2026-01-02 1.2.3 = 0X_1 1e999"
    fields = "".join(
        f"  k{n}: {each}\n" for n, each in enumerate([*scalars.split(), "!!str 012", "'no'"])
    )
    text = (
        f"apiVersion: a.io/v1\nkind: A\nmetadata: {{name: a}}\nspec:\n  on: 1\n  0x10: 2\n{fields}"
    )
    theirs = json.loads(kubectl("label", "--local", "-f-", "-ojson", "a=b", input=text))["spec"]
    (ours,) = yaml_documents(text, as_kubectl_reads)
    assert json.dumps(ours["spec"], sort_keys=True) == json.dumps(theirs, sort_keys=True)
