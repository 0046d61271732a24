"""One reading of a cluster, from fresh lists on."""

from dataclasses import replace
from functools import partial

from exporter.check.assessment import Assessment
from exporter.check.choosing import assess
from exporter.check.declared import DeclaredObjects
from exporter.check.live_bodies import LiveBodies
from exporter.check.selection import Selection
from exporter.cluster.auth.credentials import Credentials
from exporter.live import Config, Monitor, Timing
from exporter.live.monitor import connect
from exporter.model.resources import Demand


class Reading:
    def __init__(
        self,
        credentials: Credentials,
        config: Config,
        selection: Selection,
        timing: Timing,
        demands: frozenset[Demand] = frozenset(),
    ) -> None:
        timing = replace(timing, request_timeout=config.request_timeout)
        bodies = LiveBodies(selection.declared, config.settings)
        self.store = config.make_store(
            selection.label_keys, [bodies.system] * bool(selection.manifests)
        )
        wanted = partial(selection.wants, config.settings) if selection.is_gate else None
        self.monitor = Monitor(credentials, self.store, timing, wanted, demands=demands)
        self._selection = selection
        self._connection = connect(credentials, timing)
        self._declared = DeclaredObjects(selection, bodies, self.store, self._connection)

    def assess(self) -> Assessment:
        return assess(self.store, self._selection, self.monitor.health(), self._declared)

    def close(self) -> None:
        self.monitor.stop()
        self._connection.close()
