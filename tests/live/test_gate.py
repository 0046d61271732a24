"""`check --wait -m` on a whole chart, on a real API server."""

import json
import subprocess
import time

import pytest
import yaml

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import edit
from tests.tables import controllers, core, kanister, kudo, seldon
from tools.rig.crds import crd
from tools.rig.exporter import COMMAND
from tools.rig.process import clean_environment, eventually
from tools.setup import ROOT

WEB = make.workload("Deployment", "shop/web")
STARTING = make.workload("Deployment", "shop/web", available=0)
SETTINGS = make.kube("v1", "ConfigMap", "shop/settings", data={"colour": "red"})
SECRET = make.kube("v1", "Secret", "shop/login", stringData={"password": "hunter2"})


@pytest.fixture
def gate(kubeconfig):
    def running(manifests, *flags, config=kubeconfig):
        return invoke("check", "--kubeconfig", config, "-m-", *flags, input=json.dumps(manifests))

    return running


@pytest.fixture
def waiting(kubeconfig, tmp_path):
    """Starts a gate, and gives it with a function that waits for a line of its log."""
    started = []

    def start(manifests, *flags):
        (tmp_path / "all.json").write_text(json.dumps(manifests))
        command = [
            *COMMAND,
            "check",
            f"--kubeconfig={kubeconfig}",
            "--wait=1m",
            f"-m={tmp_path}/all.json",
            *flags,
        ]
        with (tmp_path / "log").open("w") as log:
            started.append(
                subprocess.Popen(command, stdout=log, stderr=log, env=clean_environment())
            )

        def shows(text):
            return eventually(lambda: text in (said := (tmp_path / "log").read_text()) and said)

        return started[-1], shows

    yield start
    for each in started:
        each.kill()
        each.wait()


def stuck(cluster, deployment, waiting_reason):
    """Plays the controllers and the kubelet, down to a pod that cannot start."""

    def child(item, owner):
        made = cluster.create(item)
        reference = {"apiVersion": "apps/v1", "kind": owner["kind"]}
        reference |= {field: owner["metadata"][field] for field in ("name", "uid")}
        cluster.request("PATCH", cluster.path(made), {"metadata": {"ownerReferences": [reference]}})
        return made

    replicas = edit(
        make.workload("ReplicaSet", "shop/web-5d8", available=0), {"status": {"replicas": 1}}
    )
    pod = core.pod(waiting_reason, name="web-5d8-x") | {"spec": WEB["spec"]["template"]["spec"]}
    child(pod, child(replicas, cluster.create(deployment)))


def test_a_deployment_that_does_not_exist_fails_and_hooks_are_listed(cluster, gate):
    cluster.replay([make.model("ml/a", 1, 1), controllers.operator(2)])
    hook = make.kube(
        "batch/v1", "Job", "shop/", {"generateName": "x-", "annotations": {"helm.sh/hook": "test"}}
    )
    result = gate([make.model("ml/a", 1, 1), WEB, hook])
    assert (result.returncode, result.stdout.splitlines()[-1]) == (
        1,
        "1 of 2 objects converged; 1 missing",
    )
    assert "Deployment.apps/web does not exist in shop" in result.stderr
    assert "skipped Helm hooks, which may be gone: Job" in result.stderr


def test_it_waits_for_a_definition_its_objects_and_a_rollout_and_logs_each_change(cluster, waiting):
    definition = crd("late.example", "v1", "Queue", namespaced=True)
    plain = crd("late.example", "v1", "Policy", "policies", subresource=False)
    plain["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": {"type": "object"}}
    queue = make.kube("late.example/v1", "Queue", "shop/q", spec={"size": 1})
    policy = make.kube("late.example/v1", "Policy", "p")
    ignored_namespace = edit(policy, {"metadata.namespace": "shop"})
    process, shows = waiting(
        [definition, plain, queue, ignored_namespace, WEB, core.service(), SECRET]
    )
    shows("Queue.late.example/q does not exist: the cluster serves no such kind")
    cluster.install([definition, plain])
    cluster.replay([queue, policy, STARTING, core.service(), SECRET])
    shows("Policy.late.example/p is converged")
    shows("Queue.late.example/q in shop is progressing (NoStatus)")
    shows("Service/front in shop is progressing (NoEndpoints)")
    cluster.set_status(queue | {"status": {"conditions": [make.condition("Ready")]}})
    cluster.create(core.endpoints())
    shows("Service/front in shop is converged")
    assert process.poll() is None
    cluster.set_status(WEB)
    assert process.wait(30) == 0
    lines = shows("7 of 7 objects converged").splitlines()
    assert "Deployment.apps/web in shop is converged" in lines
    assert sorted(lines) == sorted(set(lines))
    assert "\x1b" not in "".join(lines)
    cluster.clear()
    cluster.uninstall([definition, plain])


@pytest.mark.parametrize(
    ("reason", "ending"),
    [("ImagePullBackOff", "timed out after 6s"), ("InvalidImageName", "only an edit can mend")],
)
def test_the_pods_cause_is_named_and_only_a_final_one_ends_the_wait(cluster, gate, reason, ending):
    stuck(cluster, STARTING, reason)
    result = gate([WEB], "--wait=6s", "--fail-fast")
    last = result.stderr.splitlines()[-1]
    assert (result.returncode, ending in last) == (1, True)
    assert f"pod web-5d8-x, container app: {reason}; the kubelet's words" in last


def test_an_operators_own_workload_keeps_its_system_and_gains_its_pods_cause(cluster, gate):
    operator = controllers.operator(0, 1, "shop")
    stuck(cluster, operator, "CrashLoopBackOff")
    (row,) = json.loads(gate([operator], "-o=json").stdout)["objects"]
    assert (row["system"], row["reason"], "pod web-5d8-x" in row["detail"]) == (
        "seldon",
        "ControllerDown",
        True,
    )


def test_a_fault_of_the_earlier_spec_does_not_end_the_wait(cluster, gate):
    stuck(cluster, STARTING, "InvalidImageName")
    mended = edit(WEB, {"spec.template.spec.containers.0.image": "mended"})
    result = gate([mended], "--wait=3s", "--fail-fast")
    assert ("timed out" in result.stderr, "SpecDiffers" in result.stdout) == (True, True)


def test_a_version_that_is_not_served_was_never_applied(cluster, gate):
    cluster.create(WEB)
    result = gate([WEB | {"apiVersion": "apps/v1beta2"}])
    assert (result.returncode, "whose apiVersion the cluster does not serve" in result.stdout) == (
        1,
        True,
    )


def test_a_service_above_a_workload_at_zero_passes_a_wait(cluster, gate):
    cluster.replay(
        [core.service(), make.workload("Deployment", "shop/web", available=0, desired=0)]
    )
    assert "ScaledToZero" in gate([core.service()], "--wait=30s").stdout


def test_a_secret_is_found_without_its_data(cluster, kubectl, relay, relayed, gate):
    assert "Secret/login does not exist in shop" in gate([SECRET], config=relayed).stderr
    cluster.create(SECRET)
    kubectl(
        "apply",
        "-f-",
        input=json.dumps(edit(SECRET, {"metadata": {"name": "login", "namespace": "shop"}})),
    )
    relay.requests.clear()
    assert gate([SECRET], "--wait=30s", config=relayed).returncode == 0
    asked = [each for each in relay.requests if "secrets" in each.path]
    assert len(asked) >= 1
    for each in asked:  # The real server's answer to the very same request.
        reply = cluster.session.get(
            cluster.server.url + each.path,
            params=each.query,
            headers={"Accept": each.headers["Accept"]},
        )
        assert ("login" in reply.text, "hunter2" in reply.text, "aHVudGVyMg" in reply.text) == (
            True,
            False,
            False,
        )


def test_a_forbidden_secret_warns_and_any_other_kind_fails_until_its_role_is_bound(
    cluster, kubectl, gate
):
    cluster.replay([SECRET, SETTINGS, WEB])
    cluster.grant("reader", [])
    cluster.grant("reader", [("apps", "deployments")], "shop")
    manifests = [SECRET, SETTINGS, WEB]
    refused = gate(manifests)
    assert refused.returncode == 1
    assert "skipped Secrets, since it is forbidden to get them: login" in refused.stderr
    assert "or give --exclude-kind configmaps" in refused.stderr
    assert gate(manifests, "--exclude-kind=cm").returncode == 0

    kubectl(*refused.stderr.split("`")[1].split()[1:])
    kubectl("create", "rolebinding", "maps", "--role=read-configmaps", "--user=reader", "-n=shop")
    assert gate(manifests, "--wait=30s").returncode == 0
    kubectl("delete", "rolebinding/maps", "rolebinding/reader", "-n=shop")


def test_many_namespaces_share_one_watch_where_that_is_allowed(cluster, relay, relayed, gate):
    maps = [edit(SETTINGS, {"metadata.namespace": f"spread-{n}"}) for n in range(4)]
    cluster.replay(maps)

    def places():
        relay.requests.clear()
        assert gate(maps, "--wait=30s", config=relayed).returncode == 0
        return {each.path for each in relay.requests if "configmaps" in each.path}

    assert places() == {"/api/v1/configmaps"}
    cluster.grant("reader", [])
    for n in range(4):
        cluster.grant("reader", [("", "configmaps")], f"spread-{n}")
    assert len(places() - {"/api/v1/configmaps"}) == 4


def test_core_kinds_are_read_only_when_asked_for(cluster, relay, relayed, check):
    cluster.replay(
        [
            WEB,
            SETTINGS,
            make.workload("Deployment", "shop/service"),
            make.model("ml/a", 1, 1),
            controllers.operator(2),
        ]
    )
    assert check(config=relayed)[1].keys() == {"a", "operator"}
    assert not [each for each in relay.requests if "configmaps" in each.path]
    for words in (["deploy/web"], ["deploy", "web"], ["deployments.apps", "web", "-n=shop"]):
        code, _, answer = check(*words)
        (row,) = answer["objects"]
        assert (code, row["system"], row["kind"], row["reason"]) == (
            0,
            "custom",
            "Deployment.apps",
            "Available",
        )
    assert check("deploy", "service")[1] == {"service": "Available"}


def test_a_bare_kind_that_two_groups_serve_is_the_one_that_kubectl_takes(cluster, kubectl, check):
    rival = crd("aaa.example", "v1", "Model", namespaced=True)
    cluster.install([rival])
    cluster.replay([make.model("ml/a", 1, 1), make.kube("aaa.example/v1", "Model", "ml/a")])
    theirs = json.loads(kubectl("get", "model/a", "-n=ml", "-o=json"))["apiVersion"]
    _, _, answer = check("model/a")
    cluster.clear()
    cluster.uninstall([rival])
    assert [each["group"] for each in answer["objects"]] == [theirs.partition("/")[0]]
    assert any("as kubectl takes it" in each for each in answer["warnings"])


def test_an_edit_that_seldon_has_not_seen_holds_the_gate_until_its_status_moves(cluster, waiting):
    model = edit(make.model("ml/a", 1, 1), {"spec.storageUri": "gs://one"})
    cluster.replay([model, controllers.operator(2)])
    edited = edit(model, {"spec.storageUri": "gs://two"})
    time.sleep(1.1)  # The times of managedFields count in seconds.
    cluster.request("PATCH", cluster.path(model), {"spec": edited["spec"]})
    process, shows = waiting([edited])
    shows("Model/a in ml is progressing (StatusStale): it was edited after Seldon last wrote")
    cluster.set_status(edit(edited, {"status.selector": "server=b"}))
    assert process.wait(30) == 0


def test_the_helm_hook_of_the_docs_waits_for_its_chart(cluster, helm, kubeconfig, tmp_path):
    page = (ROOT / "docs/check.md").read_text().partition("### As a Helm hook")[2]
    templates = tmp_path / "shop/templates"
    templates.mkdir(parents=True)
    (templates.parent / "Chart.yaml").write_text("{apiVersion: v2, name: shop, version: 1.0.0}")
    (templates / "gate.yaml").write_text(page.split("```")[1].removeprefix("yaml"))
    (templates / "deployment.yaml").write_text(yaml.safe_dump(WEB))
    (templates / "service.yaml").write_text(yaml.safe_dump(core.service()))
    rendered = yaml.safe_load_all(helm("template", "r", templates.parent, "-n", "shop"))
    hooks = {each["kind"]: each for each in rendered if each["metadata"]["name"] == "gate"}
    for each in hooks.values():
        cluster.create(edit(each, {"metadata.namespace": "shop"}))

    mounted = tmp_path / "manifests"  # As the kubelet lays a ConfigMap out.
    (mounted / "..2026").mkdir(parents=True)
    (mounted / "..data").symlink_to("..2026")
    for name, text in hooks["ConfigMap"]["data"].items():
        (mounted / "..2026" / name).write_text(text)
        (mounted / name).symlink_to(f"..data/{name}")
    cluster.replay([WEB, core.service(), core.endpoints()])
    *words, _ = hooks["Job"]["spec"]["template"]["spec"]["containers"][0]["args"]
    result = invoke(*words, mounted, "--kubeconfig", kubeconfig)
    assert result.stdout.endswith("2 of 2 objects converged\n")


def test_a_servers_edit_holds_the_gate_until_its_pods_have_it(cluster, waiting):
    rolling = seldon.server_set(2, **{"status.updatedReplicas": 0})
    cluster.replay([seldon.SERVER, rolling, controllers.operator(2)])
    process, shows = waiting([seldon.SERVER])
    shows("Server/s in ml is progressing (RollingOut)")
    cluster.set_status(seldon.server_set(2))
    assert process.wait(30) == 0


def test_a_model_behind_a_dead_envoy_or_an_unread_server_does_not_pass(cluster, gate):
    model = seldon.on_server(seldon.WELL)
    cluster.replay(
        [
            model,
            seldon.SERVER,
            seldon.server_set(2),
            controllers.operator(2),
            controllers.ENVOY_DOWN,
        ]
    )
    assert "no request to Model/a is answered" in gate([model]).stderr
    cluster.grant("reader", [("mlops.seldon.io", "*")])
    assert "NotChecked" in gate([model]).stdout
    assert gate([model], "--skip=statefulsets").returncode == 0


def test_a_run_that_is_applied_again_ends_the_wait_at_once(cluster, kubectl, gate):
    manifest = {
        "apiVersion": "cr.kanister.io/v1alpha1",
        "kind": "ActionSet",
        "metadata": {"name": "r", "namespace": "k"},
        "spec": kanister.DONE["spec"],
    }
    cluster.replay([kanister.OPERATOR, make.action_set("k/other", "x", 0, 4)])
    kubectl("apply", "-f-", input=json.dumps(manifest))
    cluster.request("PATCH", cluster.path(manifest), {"status": kanister.DONE["status"]})
    passed = gate([manifest], "--wait=30s")
    assert (passed.returncode, "ActionSet/r passes on its run of 20" in passed.stderr) == (0, True)
    assert "SpecDiffers" in gate([edit(manifest, {"spec.actions.0.object.name": "other"})]).stdout

    time.sleep(1.1)  # The times of managedFields count in seconds.
    again = edit(manifest, {"spec.actions.0.options": {"db": "b"}})
    kubectl("apply", "-f-", input=json.dumps(again))
    assert (
        "stopped waiting, since ActionSet/r was applied again" in gate([again], "--wait=4m").stderr
    )


def test_fail_fast_stops_when_a_run_is_deleted(cluster, waiting):
    cluster.replay([kanister.OPERATOR, kanister.RUNNING])
    process, shows = waiting([kanister.RUNNING], "--fail-fast")
    shows("ActionSet/r in k is progressing")
    cluster.delete(kanister.RUNNING)
    shows("stopped waiting, since ActionSet/r in k was deleted")
    assert process.wait(30) == 1


def test_fail_fast_waits_while_a_plan_that_may_mend_a_fatal_one_runs(cluster, gate):
    mending = kudo.instance("tune", deploy=kudo.fatal(1), tune=kudo.plan(1, at=2))
    cluster.replay([mending, controllers.manager(1)])
    result = gate([mending], "--wait=3s", "--fail-fast")
    assert ("RolloutFailed" in result.stdout, "timed out" in result.stderr) == (True, True)
