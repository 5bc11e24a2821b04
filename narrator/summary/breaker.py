"""Stops calling a model that keeps failing, so that a dead network does not delay every turn."""

from collections.abc import Callable

FAILURES_TO_OPEN = 3
FIRST_PAUSE_S = 60
LONGEST_PAUSE_S = 600


class Breaker:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._failures = 0
        self._pause_s = FIRST_PAUSE_S
        self._retry_at = 0.0

    def admit(self) -> bool:
        """Whether to call now. After each pause one call is let through, and the next pause is longer."""
        if self._failures < FAILURES_TO_OPEN:
            return True
        if self._clock() < self._retry_at:
            return False
        self._pause_s = min(2 * self._pause_s, LONGEST_PAUSE_S)
        self._retry_at = self._clock() + self._pause_s
        return True

    def succeeded(self) -> None:
        self._failures, self._pause_s = 0, FIRST_PAUSE_S

    def failed(self) -> None:
        self._failures += 1
        self._retry_at = self._clock() + self._pause_s
