"""Judges the workloads that run an operator. While one is dead, the statuses it writes freeze."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import msgspec

from exporter.kube.placement import (
    Controller,
    OperatorWorkload,
    Placement,
    occupied_namespaces,
    read_placement,
)
from exporter.kube.workloads import FROZEN, GROUP, decide_workload
from exporter.model import (
    Command,
    Explanation,
    Family,
    Judgement,
    Need,
    Object,
    Outage,
    Problem,
    State,
    Summary,
    System,
    Verdict,
    View,
    kubectl,
    unreadable,
)

KINDS = ("Deployment", "StatefulSet", "DaemonSet")
MISSING = "ControllerMissing"
_LOGS_SUGGESTED = 2
_RUNBOOKS = (
    (".*/ControllerDown", "ConvergenceControllerDown"),
    (f"({'|'.join(KINDS)})/.*", "ConvergenceControllerDegraded"),
)

DESIRED = Family(
    "controller_desired_replicas", "Replicas that an operator's own workload asks for.", ("system",)
)
AVAILABLE = Family(
    "controller_available_replicas",
    "Replicas of an operator's own workload that are available.",
    ("system",),
)
SERVES_CLUSTER = Family(
    "controller_serves_cluster",
    "1 if an operator's own workload serves the whole cluster, and 0 if only its own namespace.",
    ("system",),
)
FAMILIES = (DESIRED, AVAILABLE, SERVES_CLUSTER)


def with_controllers(system: System, *controllers: Controller) -> System:
    """The system, with these workloads judged as objects of its own."""
    own = _Controllers(system, controllers)
    judged = {each.workloads: partial(own.judge, each) for each in controllers}
    return replace(
        system,
        reads=replace(system.reads, judged={**system.reads.judged, **judged}),
        families=(*system.families, *FAMILIES),
        summarize=own.summarize,
        reasons=replace(system.reasons, runbooks=(*_RUNBOOKS, *system.reasons.runbooks)),
        troubleshooting=replace(system.troubleshooting, explain=own.explain),
    )


class _Controllers:
    def __init__(self, system: System, controllers: tuple[Controller, ...]) -> None:
        self._system = system
        self._controllers = controllers
        self._defining = tuple(system.reads.defining)

    def judge(
        self, controller: Controller, workload: OperatorWorkload, view: View
    ) -> Judgement | None:
        placement, name = self._placement(controller, view), self._system.name
        if workload not in placement.workloads:
            return None
        serves_cluster = workload.metadata.namespace == placement.home
        if workload.fault:
            return Judgement(unreadable(workload, self._system.reasons.unreadable))
        proxy, counts = controller.proxy, workload.counts
        effect = proxy.outage.effect.format("its objects") if proxy else FROZEN
        verdict = decide_workload(workload, runs_operator=True, when_down=effect)
        samples = (
            *([proxy.marker(1)] if proxy else ()),
            DESIRED(counts.desired, name),
            AVAILABLE(counts.available, name),
            SERVES_CLUSTER(serves_cluster, name),
        )
        is_binding = not counts.available and self._serves_others(workload, placement, view)
        runbook = proxy.outage.alert if proxy and not counts.available else ""
        return Judgement(verdict, samples, ignored=False if is_binding else None, runbook=runbook)

    def summarize(self, view: View) -> Summary:
        summary = self._system.summarize(view)
        problems, warnings = list(summary.problems), list(summary.warnings)
        own_namespaces, causes = dict(summary.own_namespaces), []
        for controller in self._controllers:
            placement = self._placement(controller, view)
            outage = controller.proxy.outage if controller.proxy else Outage("")
            found_down = self._dead(placement, view)
            cause = {n: _because_of(outage, w) if w else None for n, w in found_down.items()}
            for namespace, problem, warning in self._missing(controller, placement, view):
                warnings += [warning] if warning else []
                if problem:
                    problems.append(problem)
                    cause[namespace] = outage._replace(cause=problem.detail)
            causes.append(cause)
            found = (*placement.workloads, *placement.remote)
            own_namespaces[controller.workloads] = {each.metadata.namespace for each in found}
        causes.append(dict(summary.outages))
        outages = {
            namespace: next(filter(None, (c.get(namespace, c.get("")) for c in causes)), None)
            for namespace in set[str]().union(*causes)
        }
        return msgspec.structs.replace(
            summary,
            problems=problems,
            warnings=list(dict.fromkeys(warnings)),
            outages=outages,
            own_namespaces=own_namespaces,
        )

    def explain(self, subject: Object, verdict: Verdict, view: View) -> Explanation:
        """Adds the operator's logs, unless the system names logs that are more to the point."""
        if isinstance(subject, OperatorWorkload):
            return Explanation((), _workload_commands(subject, verdict))
        sections, commands = self._system.troubleshooting.explain(subject, verdict, view)
        if verdict.state is State.CONVERGED or any("logs" in each.words for each in commands):
            return Explanation(sections, commands)
        here = subject.metadata.namespace
        serving = [
            workload
            for placement in (self._placement(c, view) for c in self._controllers if not c.proxy)
            for workload in placement.workloads
            if workload.kind != "DaemonSet"
            and workload.counts.existing
            and workload.metadata.namespace in (here, placement.home)
        ]
        serving.sort(key=lambda each: each.metadata.namespace != here)
        return Explanation(sections, [*commands, *map(_logs, serving[:_LOGS_SUGGESTED])])

    def _placement(self, controller: Controller, view: View) -> Placement:
        return view.shared(read_placement, controller, self._defining)

    def _occupied(self, view: View) -> Collection[str]:
        return view.shared(occupied_namespaces, self._defining) or ()

    def _serves_others(self, workload: OperatorWorkload, placement: Placement, view: View) -> bool:
        """Its owner cannot accept an outage on behalf of the objects in other namespaces."""
        own = workload.metadata.namespace
        return own == placement.home and any(each != own for each in self._occupied(view))

    def _dead(self, placement: Placement, view: View) -> dict[str, OperatorWorkload | None]:
        """By namespace, with "" for all others: the one that fails to serve it, if any does."""
        causes: dict[str, OperatorWorkload | None] = {}
        for workload in placement.workloads:
            namespace = workload.metadata.namespace
            is_accepted = workload.ignores("ControllerDown") and not self._serves_others(
                workload, placement, view
            )
            is_dead = not (workload.fault or workload.counts.available or is_accepted)
            place = "" if namespace == placement.home else namespace
            causes[place] = causes.get(place) or (workload if is_dead else None)
        return causes

    def _missing(
        self, controller: Controller, placement: Placement, view: View
    ) -> Iterator[tuple[str, Problem | None, str]]:
        """For each namespace that lacks it, or "" for the cluster: a problem, or else a warning."""
        resource, occupied = controller.workloads, self._occupied(view)
        (kind,) = resource.kinds
        if not (controller.is_required and occupied and view.readable_kind(resource, kind)):
            return
        title, scope = self._system.title, resource.scope
        flags = " and ".join(each.flag for each in (scope.selector, scope.within) if each)
        ways_out = (
            f"restore it, see {flags} if it is installed otherwise, or give --skip controllers"
        )
        present = {each.metadata.namespace for each in placement.workloads}
        # Each is what is missing, the namespace that it would serve, and where it was looked for.
        lacking: list[tuple[str, str, tuple[str, ...]]] = []
        if controller.serves.is_local:
            lacking = [(kind, each, (each,)) for each in sorted({*occupied} - present)]
        elif names := scope.object_names(view.settings):
            absent = {*names} - {each.metadata.name for each in placement.workloads}
            lacking = [(f"{kind} {n}", "", scope.namespaces(view.settings)) for n in sorted(absent)]
        elif placement.home not in present:
            lacking = [(kind, "", scope.namespaces(view.settings))]
        remote = {each.declared_namespace: each for each in placement.remote}
        for what, namespace, places in lacking:
            where = f" in {namespace or placement.home}" if namespace or placement.home else ""
            missing = f"no {what} of {title} was found{where}"
            if namespace in remote:
                doubt = f"{remote[namespace]} says that it serves there, but may be anyone's"
                yield namespace, None, f"{missing}; {doubt}, so whether it runs is not known"
            elif all(view.was_listed(resource, each) for each in places):
                detail = f"{missing}, so its statuses are frozen: {ways_out}"
                subject = what.replace(" ", "/")
                alert = "ConvergenceControllerMissing"
                yield namespace, Problem(MISSING, detail, alert, namespace, subject), ""
            elif not view.is_unread(resource):
                yield namespace, None, f"{missing}, so whether it runs is not known: see {flags}"


def _because_of(outage: Outage, workload: OperatorWorkload) -> Outage:
    cause = f"{workload} is down (ControllerDown)"
    return outage._replace(cause=cause, workload=Need.of(workload, GROUP))


def _logs(workload: OperatorWorkload) -> Command:
    name, namespace = workload.metadata.name, workload.metadata.namespace
    words = ("logs", f"{workload.kind.lower()}/{name}", "--all-containers", "--tail=50")
    return kubectl(f"Read the log of {name}", *words, namespace=namespace)


def _workload_commands(workload: OperatorWorkload, verdict: Verdict) -> list[Command]:
    if verdict.state is State.CONVERGED:
        return []
    name = f"{workload.kind.lower()}/{workload.metadata.name}"
    run = partial(kubectl, namespace=workload.metadata.namespace)
    if not workload.counts.desired and workload.kind != "DaemonSet":
        return [run("Start it again", "scale", name, "--replicas=1")]
    return [
        run("See its events", "describe", name),
        run("Find the pods that are not ready", "get", "pods", "-o", "wide"),
        # With no pod, kubectl would wait for one and then fail.
        *[_logs(workload)] * bool(workload.counts.existing),
    ]
