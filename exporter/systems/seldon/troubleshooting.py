"""A Pipeline's members, and what to run for each reason."""

from collections.abc import Iterator
from functools import partial

from exporter.model import (
    Command,
    Explanation,
    Need,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    by_name,
    by_namespace,
    kubectl,
    related,
)
from exporter.model.troubleshooting import DETAIL
from exporter.systems.seldon.composites import Member, member_named, read_members
from exporter.systems.seldon.resources import (
    EXPERIMENTS,
    MODELS,
    PIPELINES,
    SERVER_LABEL,
    Experiment,
    Model,
    Pipeline,
    Server,
)
from exporter.util.text import percent

_MEMBERS_SUGGESTED = 3


def _explain(subject: Object, verdict: Verdict, view: View) -> Explanation:
    if not isinstance(subject, Pipeline | Experiment):
        return Explanation(
            list(_relations(subject, view)), list(_commands(subject, verdict.reason))
        )
    members = read_members(subject, view)
    parts = [_part(member_named(subject, name), each) for name, each in members.items()]
    of_pipelines = isinstance(subject, Experiment) and subject.spec.resource_type == "pipeline"
    resource = f"{'pipelines' if of_pipelines else 'models'}.{MODELS.group}"
    run = partial(kubectl, namespace=subject.metadata.namespace)
    commands = [
        run(f"See its member {name}", "describe", f"{resource}/{name}")
        for name, member in members.items()
        if member.state in (State.FAILED, State.DEGRADED, State.PROGRESSING)
    ]
    if verdict.reason in ("SubmitError", "NoRoute"):
        commands.append(run("See which candidates exist", "get", resource))
    section = Section("Members", ("Name", "State", "Available", "Detail"), parts)
    return Explanation([section, *_relations(subject, view)], commands[:_MEMBERS_SUGGESTED])


def _part(which: Need, member: Member) -> Part:
    state = member.state if isinstance(member.state, State) else State.DEGRADED
    share = "not known" if member.progress is None else percent(member.progress)
    return Part(state, (which.name, member.state, share, DETAIL), which)


def _relations(subject: Object, view: View) -> Iterator[Section]:
    own, namespace = Need.of(subject, MODELS.group), subject.metadata.namespace
    if isinstance(subject, Server):
        models = sorted(view.find(MODELS, by_namespace, namespace), key=by_name)
        yield related("Its Models", (Need.of(m, own.group) for m in models if m.server == own.name))
        return
    if isinstance(subject, Model):
        yield related("Its Server", [Need("Server", own.group, namespace, subject.server)])
    composites: list[Pipeline | Experiment] = [
        *sorted(view.find(PIPELINES, by_namespace, namespace), key=by_name),
        *sorted(view.find(EXPERIMENTS, by_namespace, namespace), key=by_name),
    ]
    users = (
        Need.of(each, own.group)
        for each in composites
        if member_named(each, own.name) == own and own.name in read_members(each, view)
    )
    yield related("It is a member of", users)


def _commands(subject: Object, reason: str) -> Iterator[Command]:
    run = partial(kubectl, namespace=subject.metadata.namespace)
    if reason in ("ScheduleFailed", "PartiallyScheduled"):
        yield run("See which Servers could take it", "get", f"servers.{MODELS.group}", "-o", "yaml")
    server = subject.server if isinstance(subject, Model) else ""
    if server and reason in ("ModelFailed", "UpdateFailed", "Loading", "TerminateFailed"):
        words = ("logs", "-l", f"{SERVER_LABEL}={server}", "--all-containers", "--tail=50")
        yield run(f"Read the log of its Server {server}", *words)
    if isinstance(subject, Server):
        server = subject.metadata.name if reason not in ("Ready", "ReconcileError") else ""
    if server and (isinstance(subject, Server) or reason == "ServerNotReady"):
        yield run(
            "See why its pods are not ready", "describe", "pods", "-l", f"{SERVER_LABEL}={server}"
        )


TROUBLESHOOTING = Troubleshooting(
    # Its conditions' times move whenever their text does, so they do not say since when.
    explain=_explain,
)
