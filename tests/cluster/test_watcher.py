"""The watcher alone, on scripted replies and a clock that never waits."""

import contextlib
import io
import json
from dataclasses import dataclass
from itertools import pairwise

import pytest
import responses

from exporter.cluster.clock import Clock
from exporter.cluster.endpoint import Endpoint
from exporter.cluster.watcher import Watcher
from tests.support import MOCKED_SERVER

TIMEOUT = 100


class FakeClock(Clock):
    time = 0.0

    def now(self):
        return self.time

    def wait(self, event, seconds):
        self.time += max(seconds, 0)
        return event.is_set()

    @contextlib.contextmanager
    def after(self, seconds, action):
        due = self.time + seconds
        yield
        if self.time >= due:
            action()


class Body(io.BytesIO):
    """A reply that takes some time on the clock to read."""

    def __init__(self, text, clock, lasts):
        super().__init__(text.encode())
        self.clock, self.ends = clock, clock.time + lasts

    def readinto(self, buffer):
        self.clock.time = self.ends
        return super().readinto(buffer)


class NamesSink:
    def __init__(self):
        self.names, self.failures = set(), 0

    def replace(self, items):
        self.names = set(map(name_of, items))

    def apply(self, item, *, deleted):
        (self.names.discard if deleted else self.names.add)(name_of(item))

    def fail(self, **_):
        self.failures += 1


def name_of(item):
    return json.loads(bytes(item))["metadata"]["name"]


def thing(name, version):
    return {"metadata": {"name": name, "resourceVersion": str(version)}}


def listing(version, *names):
    page = {"metadata": {"resourceVersion": str(version)}, "items": [thing(n, 1) for n in names]}
    return 200, json.dumps(page), 0


def watch(*events, lasts=TIMEOUT):
    return 200, "".join(json.dumps({"type": t, "object": o}) + "\n" for t, o in events), lasts


def error(code):
    return code, json.dumps({"code": code}), 0


@dataclass
class Seen:
    """A request, and how things stood when it was made."""

    what: str
    time: float
    up: bool


@pytest.fixture
def play(connection):
    """Answers with these replies in turn, and stops the watcher at the request after them.

    With `relist`, that answers each list but the first.
    """

    def playing(*replies, relist=None):
        clock, sink, seen, script = FakeClock(), NamesSink(), [], list(replies)
        watcher = Watcher(
            "things", Endpoint("/things"), connection, sink, TIMEOUT, lambda: None, False, clock
        )

        def answer(request):
            version = request.params.get("resourceVersion")
            seen.append(Seen(f"watch {version}" if version else "list", clock.time, watcher.up))
            if relist and not version and len(seen) > 1:
                script.insert(0, relist)
            if not script:
                watcher.stop()
            status, text, lasts, *headers = script.pop(0) if script else error(500)
            return status, dict(*headers), io.BufferedReader(Body(text, clock, lasts))

        with responses.RequestsMock() as server:
            server.add_callback("GET", f"{MOCKED_SERVER}/things", answer)
            watcher.run()
        return watcher, sink, seen

    return playing


def test_a_watch_resumes_from_its_last_event_or_bookmark(play):
    watcher, sink, seen = play(
        listing(5, "a", "b"),
        watch(("ADDED", thing("c", 6)), ("DELETED", thing("a", 7))),
        watch(("BOOKMARK", thing("", 9))),
    )
    assert [each.what for each in seen] == ["list", "watch 5", "watch 7", "watch 9"]
    assert (sink.names, watcher.events, watcher.errors) == ({"b", "c"}, 2, {})
    assert [each.up for each in seen] == [False, True, True, True]


def test_an_expired_version_leads_to_a_list_and_is_no_fault(play):
    expired = watch(("ERROR", {"code": 410}), lasts=0)
    watcher, sink, seen = play(listing(5, "a"), expired, listing(8, "b"))
    assert [each.what for each in seen] == ["list", "watch 5", "list", "watch 8"]
    assert (sink.names, sink.failures, watcher.errors) == ({"b"}, 0, {})


def test_failures_back_off_and_the_fault_ends_only_once_a_watch_has_held(play):
    watcher, sink, seen = play(*[error(503)] * 6, listing(5, "a"), watch())
    waits = [later.time - earlier.time for earlier, later in pairwise(seen[:7])]
    assert all(n <= wait <= n * 1.5 for n, wait in zip((1, 2, 4, 8, 10, 10), waits, strict=True))
    assert [each.up for each in seen[-2:]] == [False, True]
    assert (watcher.errors, sink.failures) == ({"server": 6}, 6)


HTML = "<html><body>Please sign in</body></html>\n"
# The answer to every watch, the cause that is counted, and the least pause between requests.
BAD_ANSWERS = {
    "429": ((*error(429), {"Retry-After": "7"}), "throttled", 7),
    "500": (error(500), "server", 1),
    "ERROR event": (watch(("ERROR", {"code": 500}), lasts=0), "server", 1),
    "410 for ever": (watch(("ERROR", {"code": 410}), lasts=0), None, 1),
    "instant empty close": (watch(lasts=0), "protocol", 1),
    "garbled line": ((200, "\x00 nonsense\n", 0), "protocol", 1),
    "event with no name": (watch(("DELETED", {}), lasts=0), "protocol", 1),
    "HTML as 200": ((200, HTML, 0), "protocol", 1),
    "HTML as 502": ((502, HTML, 0), "server", 1),
    "redirect": ((302, "", 0, {"Location": "/login"}), "protocol", 1),
}


@pytest.mark.parametrize("name", BAD_ANSWERS)
def test_a_bad_answer_to_every_watch_is_a_fault_and_never_a_busy_loop(play, name):
    answer, cause, pause = BAD_ANSWERS[name]
    watcher, sink, seen = play(listing(5, "a"), *[answer] * 4, relist=listing(5, "a"))
    watches = [each for each in seen if each.what != "list"]
    assert set(watcher.errors) == ({cause} if cause else set())
    assert all(later.time - earlier.time > pause - 0.001 for earlier, later in pairwise(watches))
    # Lists succeed all the while, and must not make the watch look up.
    assert ([each.up for each in watches[2:]], sink.names) == ([False] * 3, {"a"})


def test_everything_is_listed_again_within_ten_timeouts(play):
    _, _, seen = play(listing(5), *[watch()] * 11)
    second_list = [each for each in seen if each.what == "list"][1]
    assert 8 * TIMEOUT <= second_list.time <= 10 * TIMEOUT
