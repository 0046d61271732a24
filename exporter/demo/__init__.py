"""Plays a looping story of made-up objects through the real store and verdicts."""

import itertools
import time

from exporter.demo.story import SCENES, scene
from exporter.dumps.documents import unwrap
from exporter.dumps.loading import load
from exporter.dumps.saved import SavedFiles
from exporter.model import Settings
from exporter.model.health import Health
from exporter.store import Store
from exporter.systems import build_systems
from exporter.util.threads import start_daemon

_SCENE_SECONDS = 4


class Demo:
    def __init__(self) -> None:
        settings = Settings()
        self.store = Store(build_systems(settings), settings)
        self._health = Health()
        self.play(0)

    def start(self) -> None:
        start_daemon("story", self._run)

    def health(self) -> Health:
        return self._health

    def play(self, number: int) -> None:
        files = SavedFiles(self.store.systems)
        files.add("the demo", unwrap(scene(number % SCENES, time.time()), typed=True))
        self._health = load(files, self.store).health

    def _run(self) -> None:
        for number in itertools.count(1):
            time.sleep(_SCENE_SECONDS)
            self.play(number)
