"""What to do after each kind of failure."""

import random
from collections import Counter
from dataclasses import dataclass

from exporter.cluster.errors import Cause, ClusterError

# No resource is asked for more often than this, whatever goes wrong.
PACE_SECONDS = 1.0
# With jitter 15 s, so a server that returns and refuses once more is still read within 40 s.
_LONGEST_BACKOFF_SECONDS = 10.0


@dataclass(frozen=True)
class Recovery:
    wait: float
    relist: bool
    # Whether it counts in `watch_errors_total`.
    is_error: bool
    # Whether the objects held may now be out of date.
    is_down: bool


def recover(error: ClusterError, streak: Counter[Cause], randomness: random.Random) -> Recovery:
    """`streak` counts the failures in a row, this one included."""
    failures = streak.total()
    backoff = min(PACE_SECONDS * 2 ** min(failures - 1, 8), _LONGEST_BACKOFF_SECONDS)
    wait = max(backoff * randomness.uniform(1, 1.5), error.retry_after)
    first = streak[error.cause] == 1
    if error.cause is Cause.EXPIRED:
        return Recovery(
            0 if failures == 1 else wait, relist=True, is_error=False, is_down=not first
        )
    if error.cause is Cause.THROTTLED:
        # A new CRD answers its first watch so, while its storage starts.
        brief = first and error.retry_after <= PACE_SECONDS
        return Recovery(wait, relist=False, is_error=not first, is_down=not brief)
    # Load balancers drop long connections all day, so one drop is resumed. After anything
    # else the server may have been restored, and a watch from a future version stays silent.
    dropped = failures == 1 and error.cause in (Cause.CUT, Cause.TIMEOUT)
    return Recovery(wait, relist=not dropped, is_error=True, is_down=True)
