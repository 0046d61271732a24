"""What `report` does with bad flags, and with answers that Prometheus will not give on demand."""

import codecs

import pytest
import responses

from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tests.support import MOCKED_SERVER

RANGE = f"{MOCKED_SERVER}/api/v1/query_range"


def report(*arguments):
    return invoke("report", f"--prometheus={MOCKED_SERVER}", "--since=1h", *arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--since=yesterday", "not an age such as 30d"),
        ("--until=2h", "--since must lie at least one --step before"),
        ("--since=999d", "the limit of 1,000,000 steps"),
        ("--match=team=a", "team is none of cluster"),
        ("--match=name=a --match=name=b", "two values"),
        ("--prometheus=127.0.0.1:9090", "not an address such as"),
        ("--prometheus.token-file=/nonexistent", "No such file"),
        (
            "--prometheus=http://ann:hunter2@127.0.0.1:1",
            "at http://127.0.0.1:1: Connection refused",
        ),
    ],
)
def test_one_line_names_the_cause(arguments, cause):
    assert_refused(report(*arguments.split()), cause)


@responses.activate
@pytest.mark.parametrize("saved", [b"abc.def\n", codecs.BOM_UTF8 + b"abc.def\r\n"])
def test_the_token_is_sent_and_a_refusal_does_not_show_it(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    responses.get(RANGE, status=401, body="<html>abc.def")
    result = report("--prometheus.token-file", tmp_path / "token")
    assert responses.calls[0].request.headers["Authorization"] == "Bearer abc.def"
    assert_refused(result, "401 Unauthorized: see --prometheus.token-file")
    assert "abc.def" not in result.stderr


@pytest.mark.parametrize("saved", [b"", b"abc\nX-Other: 1", "abc".encode("utf-16")])
def test_a_file_that_is_no_token_is_refused(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    assert_refused(report("--prometheus.token-file", tmp_path / "token"), "one token, in UTF-8")


@responses.activate
def test_a_query_that_stays_too_large_ends_with_prometheuss_own_words():
    responses.get(RANGE, status=422, json={"status": "error", "error": "too many samples"})
    assert_refused(report(), "refused a query: too many samples")
    assert len(responses.calls) == 6  # for 60 steps, then 30, 15, 7, 3 and 1


@responses.activate
def test_a_partial_answer_is_said_to_be_so():
    series = {"metric": {"system": "kudo"}, "values": [[1_772_323_259.999, "3"]]}
    partial = {"status": "success", "warnings": ["a store is down"]}
    responses.get(RANGE, json=partial | {"data": {"result": [series]}})
    responses.get(RANGE, json=partial | {"data": {"result": []}})
    result = report("--since=2026-03-01", "--until=2026-03-01T00:01")
    assert result.stderr == "warning: Prometheus says: a store is down\n"
