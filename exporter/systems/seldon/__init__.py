"""Seldon Core 2: how many of the replicas that were asked for can serve?"""

from exporter.kube.controllers import with_controllers
from exporter.kube.placement import Proxy, Serves, controller, namespace_option, selector_option
from exporter.model import (
    NAMESPACES,
    Family,
    Judgement,
    Option,
    Outage,
    Reads,
    Reasons,
    Scope,
    System,
    View,
    judges,
)
from exporter.systems.seldon.composites import composite_needs, decide_composite, read_members
from exporter.systems.seldon.models import assess_model, model_needs
from exporter.systems.seldon.resources import (
    EXPERIMENTS,
    MODELS,
    PIPELINES,
    SERVER_PODS,
    SERVER_WORKLOADS,
    SERVERS,
    Experiment,
    Model,
    Pipeline,
    Server,
)
from exporter.systems.seldon.servers import decide_server
from exporter.systems.seldon.troubleshooting import TROUBLESHOOTING
from exporter.systems.seldon.unseen_edits import with_doubt

DESIRED = Family("seldon_desired_replicas", "Replicas that a Model's or Server's spec asks for.")
AVAILABLE = Family("seldon_available_replicas", "Replicas that serve the Model's newest version.")
TOTAL = Family(
    "seldon_total_replicas", "The status.replicas field, which also counts those not serving."
)
MEMBER_PROGRESS = Family(
    "seldon_member_progress_ratio",
    "Availability of one member of a Pipeline or Experiment, from 0 to 1.",
    ("member",),
)
ENVOY = Family(
    "seldon_envoy_info", "1 for the Deployment of Envoy, which every request goes through."
)


def judge_model(model: Model, view: View) -> Judgement:
    verdict, available = assess_model(model, view)
    counts = (DESIRED(model.spec.desired), AVAILABLE(available), TOTAL(model.status.replicas))
    needs = model_needs(model, verdict, view)
    return with_doubt(Judgement(verdict, () if model.fault else counts, needs=needs), model, view)


def judge_server(server: Server, view: View) -> Judgement:
    counts = (DESIRED(server.spec.desired), TOTAL(server.status.replicas))
    return with_doubt(Judgement(decide_server(server, view), counts), server, view)


def judge_composite(composite: Pipeline | Experiment, view: View) -> Judgement:
    members = read_members(composite, view)
    samples = [MEMBER_PROGRESS(member.progress, name) for name, member in members.items()]
    verdict = decide_composite(composite, members)
    needs = composite_needs(composite, members, verdict)
    return with_doubt(Judgement(verdict, samples, needs=needs), composite, view)


CONTROLLER_SELECTOR = selector_option("seldon", "control-plane=v2-controller-manager")
CONTROLLER_NAMESPACES = namespace_option("seldon")
SCHEDULER_SELECTOR = Option(
    "--seldon.scheduler-selector",
    "app.kubernetes.io/name=seldon-scheduler",
    "Label selector for the StatefulSets of Seldon's schedulers.",
    "selector",
)
ENVOY_SELECTOR = Option(
    "--seldon.envoy-selector",
    "app.kubernetes.io/name=seldon-envoy",
    "Label selector for the Deployments of Seldon's Envoy.",
    "selector",
)

_READS = Reads(
    judged=judges(MODELS, judge_model)
    | judges(SERVERS, judge_server)
    | judges(PIPELINES, judge_composite)
    | judges(EXPERIMENTS, judge_composite),
    supporting=(SERVER_WORKLOADS, SERVER_PODS),
    options=(CONTROLLER_SELECTOR, CONTROLLER_NAMESPACES, SCHEDULER_SELECTOR, ENVOY_SELECTOR),
)
# With no generation, an error may be about the spec before an edit, so no reason is final.
_REASONS = Reasons(
    runbooks=(
        ("Server/.*", "SeldonServerNotReady"),
        (".*/progressing/.*", "SeldonRolloutStuck"),
        ("Model/failed/.*", "SeldonModelUnavailable"),
        ("Model/.*", "SeldonModelPartiallyAvailable"),
        (".*", "SeldonPipelineDegraded"),
    ),
    critical="Seldon(ModelUnavailable|PipelineDegraded)/failed",
)
SYSTEM = with_controllers(
    System(
        name="seldon",
        title="Seldon Core 2",
        reads=_READS,
        families=(DESIRED, AVAILABLE, TOTAL, MEMBER_PROGRESS, ENVOY),
        reasons=_REASONS,
        troubleshooting=TROUBLESHOOTING,
    ),
    controller(
        "Deployment",
        Scope(CONTROLLER_NAMESPACES, selector=CONTROLLER_SELECTOR),
        Serves.CLUSTER_OR_OWN_NAMESPACE,
        usual_namespaces=("seldon-mesh", "seldon-system"),
    ),
    controller(
        "StatefulSet",
        Scope(NAMESPACES, selector=SCHEDULER_SELECTOR),
        Serves.OWN_NAMESPACE,
        is_required=False,  # It may run outside the cluster.
    ),
    controller(
        "Deployment",
        Scope(NAMESPACES, selector=ENVOY_SELECTOR),
        Serves.OWN_NAMESPACE,
        is_required=False,  # A runtime may disable it.
        proxy=Proxy(
            "Envoy",
            Outage("", "ProxyDown", "SeldonEnvoyDown", "no request to {} is answered"),
            ENVOY,
        ),
    ),
)
