"""How much a client of the HTTP API may ask for, and how it is told no."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable

from narrator.errors import NarratorError

MAX_BODY_BYTES = 256 * 1024
MAX_LISTENERS = 100  # For each token
MAX_CONNECTIONS = 400
SPEECHES_PER_MINUTE = 30
ASKS_PER_MINUTE = 10  # Replays and digests, for the whole room
READS_PER_MINUTE = 300  # For each address and token
CLIPS_PER_MINUTE = 3000  # Likewise: a hundred listeners behind one address each fetch every clip
REQUEST_WITHIN_S = 10
STALLED_AFTER_S = 30


class Refusal(NarratorError):
    def __init__(self, status: int, reason: str, retry_after_s: int = 0) -> None:
        super().__init__(reason)
        self.status, self.retry_after_s = status, retry_after_s


class Rate:
    def __init__(self, per_minute: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._what, self._clock = per_minute, what, clock
        self._times: defaultdict[object, deque[float]] = defaultdict(lambda: deque(maxlen=per_minute))

    def spend(self, client: object = None) -> None:
        times, now = self._times[client], self._clock()
        if len(times) == self._per_minute and (wait_s := math.ceil(times[0] + 60 - now)) > 0:
            raise Refusal(429, f"over {self._per_minute} {self._what} a minute; try again in {wait_s} s", wait_s)
        times.append(now)
