"""Holds a gate back after an edit that Seldon may not have seen. It writes no observedGeneration.

An edit that changes no status looks the same, so the doubt lasts only for a while.
"""

from msgspec.structs import replace

from exporter.model import Judgement, State, View, progressing
from exporter.model.settings import IS_GATE
from exporter.systems.seldon.resources import SeldonObject
from exporter.systems.seldon.servers import short_servers

_DOUBT_SECONDS = 60
# A restarted scheduler waits for every Server's pods, for 10 minutes by its chart's default.
_SCHEDULER_WAIT_SECONDS = 600


def with_doubt(judgement: Judgement, subject: SeldonObject, view: View) -> Judgement:
    metadata = subject.metadata
    is_unanswered = metadata.generation > 1 and 0 < metadata.status_written < metadata.spec_written
    if not (is_unanswered and view.settings[IS_GATE]):
        return judgement
    if judgement.verdict.state is not State.CONVERGED:
        return judgement
    seconds, detail = _DOUBT_SECONDS, "it was edited after Seldon last wrote its status"
    if servers := view.shared(short_servers, metadata.namespace):
        seconds += _SCHEDULER_WAIT_SECONDS
        detail += f", and the scheduler may be waiting for the Server {servers[0]}"
    if not view.has_passed(metadata.spec_written + seconds):
        until = f"{detail}; if no status follows, it passes {seconds // 60} min after the edit"
        return replace(judgement, verdict=progressing("StatusStale", until))
    doubt = "either the edit changed no status, or Seldon has not seen it"
    return replace(judgement, warning=f"{subject.kind}/{metadata.name}: {detail}: {doubt}")
