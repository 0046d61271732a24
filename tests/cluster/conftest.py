from functools import partial

import pytest

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import load_context
from exporter.cluster.connection import Connection
from tests.support import MOCKED_SERVER, minimal_kubeconfig


@pytest.fixture
def connection(tmp_path):
    file = minimal_kubeconfig(tmp_path / "kubeconfig", MOCKED_SERVER)
    return Connection(Credentials(partial(load_context, str(file), None)))
