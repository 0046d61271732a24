"""Time as the watcher uses it, so that its tests need not wait."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def wait(self, event: threading.Event, seconds: float) -> bool:
        """Whether the event was set before the time was up."""
        return event.wait(seconds)

    @contextlib.contextmanager
    def after(self, seconds: float, action: Callable[[], None]) -> Iterator[None]:
        """Run the action if the block lasts that long."""
        timer = threading.Timer(seconds, action)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
