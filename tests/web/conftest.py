import contextlib
import threading

import pytest

from exporter.model.health import Health
from exporter.web import Access, Routes, Server


@pytest.fixture
def listen():
    """Serves a store from this process, and gives the server."""
    with contextlib.ExitStack() as running:

        def listening(store, health=Health, config=None):
            server = running.enter_context(
                Server("127.0.0.1", 0, Routes(store, health), Access(config))
            )
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            running.callback(server.shutdown)
            return server

        yield listening
