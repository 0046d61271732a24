import pytest

from tests.support import scrape, verdict_of
from tests.tables import CASES


@pytest.mark.parametrize("case", CASES, ids=str)
def test_row(case):
    store = case.load()
    verdict = verdict_of(store, case.name)
    assert (verdict.state, verdict.reason) == (case.state, case.reason), verdict.detail
    assert verdict.progress == pytest.approx(case.progress)
    assert case.says in verdict.detail
    found = scrape(store)
    assert found.value("state", name=case.name, state=case.state, reason=case.reason) == 1
    assert found.value("progress_ratio", name=case.name) == pytest.approx(case.progress)
    if case.state == "failed":
        assert not any(v for _, v in found.select("gatekeeper_replica_enforcing", name=case.name))
