"""Replies that a real server will not give on demand, and the table of what follows a failure."""

import random
from collections import Counter

import pytest
import responses

from exporter.cluster.discovery import Discovery
from exporter.cluster.endpoint import Endpoint, Listing
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.recovery import recover
from tests.support import MOCKED_SERVER


@responses.activate
def test_a_page_token_that_never_advances_ends_the_list(connection):
    page = {"metadata": {"resourceVersion": "1", "continue": "same"}, "items": []}
    responses.get(f"{MOCKED_SERVER}/things", json=page)
    with pytest.raises(ClusterError, match="did not advance"):
        list(Listing(connection, Endpoint("/things"), 1))


@responses.activate
def test_json_that_is_no_discovery_document_does_not_uninstall_everything(connection):
    """Without the guard, this would read as a cluster that serves nothing."""
    responses.get(f"{MOCKED_SERVER}/apis", json={"kind": "APIGroupList"})
    discovery = Discovery(connection, lambda group: group == "kudo.dev", 1)
    assert discovery.read().resources == {}
    responses.replace("GET", f"{MOCKED_SERVER}/apis", json={"kind": "Status"})
    with pytest.raises(ClusterError, match="no list of API groups"):
        discovery.read()


@responses.activate
@pytest.mark.parametrize(
    ("header", "wait"), [("7", 7), ("86400", 120), ("Fri, 1 Jan 2100", 0), ("-1", 0)]
)
def test_retry_after(connection, header, wait):
    responses.get(f"{MOCKED_SERVER}/things", status=429, headers={"Retry-After": header})
    with pytest.raises(ClusterError) as raised:
        list(Listing(connection, Endpoint("/things"), 1))
    assert (raised.value.cause, raised.value.retry_after) == (Cause.THROTTLED, wait)


@pytest.mark.parametrize(
    ("causes", "retry_after", "follows"),
    [
        ("expired", 0, "relist"),
        ("expired expired", 0, "relist down"),
        ("throttled", 1, ""),
        ("expired throttled", 1, ""),
        ("throttled", 30, "down"),
        ("throttled throttled", 1, "error down"),
        ("cut", 0, "error down"),
        ("timeout", 0, "error down"),
        ("cut timeout", 0, "relist error down"),
        ("connection", 0, "relist error down"),
        ("protocol", 0, "relist error down"),
    ],
)
def test_what_follows_the_last_of_some_failures(causes, retry_after, follows):
    streak = list(map(Cause, causes.split()))
    found = recover(ClusterError(streak[-1], "", retry_after), Counter(streak), random.Random(0))
    words = {"relist": found.relist, "error": found.is_error, "down": found.is_down}
    assert [word for word, holds in words.items() if holds] == follows.split()
    assert found.wait >= retry_after


def test_backoff_grows_with_jitter_to_a_ceiling():
    randomness, error = random.Random(0), ClusterError(Cause.SERVER, "")
    for failures, least in ((1, 1), (2, 2), (4, 8), (5, 10), (100_000, 10)):
        waits = [
            recover(error, Counter({error.cause: failures}), randomness).wait for _ in range(50)
        ]
        assert least <= min(waits) < least * 1.1 < least * 1.4 < max(waits) <= least * 1.5
