import pytest

from tests.dashboards.two_clusters import two_clusters
from tools.rig.process import eventually

AWAITED = (
    "ConvergenceWatchDown",
    "KudoPlanFailed",
    "KanisterBackupOverdue",
    "GatekeeperUnderEnforced",
    "ConvergenceObjectNotConverged",
    "AdmissionBindingBroken",
    "SeldonModelUnavailable",
)


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    with two_clusters(tmp_path_factory.mktemp("fleet")) as running:
        for alert in AWAITED:
            firing = f'ALERTS{{alertname="{alert}", alertstate="firing"}}'
            eventually(lambda firing=firing: running.query(firing), seconds=90)
        yield running
