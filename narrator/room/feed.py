"""One stream of server-sent events for many listeners.

Nothing here waits for a listener or keeps a queue for one: each reads from the same few recent events at its own pace.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable

import msgspec

PING_EVERY_S = 15
KEPT_EVENTS = 500
_GATHER_CHANGES_S = 0.1


class Signal:
    def __init__(self) -> None:
        self.upcoming = (
            asyncio.Event()
        )  # Take it before reading, so that nothing falls between the reading and the wait

    def send(self) -> None:
        self.upcoming.set()
        self.upcoming = asyncio.Event()


class Feed:
    def __init__(self, describe: Callable[[], dict[str, object]]) -> None:
        self.describe = describe
        self.listeners = 0
        self._events: deque[tuple[int, bytes]] = deque(maxlen=KEPT_EVENTS)
        self._last_id = time.time_ns() // 1_000_000  # Above every id that an earlier daemon gave out
        self._start_of_speech: int | None = None
        self._state = b""
        self._gathering: asyncio.TimerHandle | None = None
        self._news = Signal()
        self._is_closed = False

    def publish(self, kind: str, data: dict[str, object]) -> None:
        self._start_of_speech = self._last_id if kind == "caption" and data["audio"] else None
        self._last_id += 1
        self._events.append((self._last_id, b"id: %d\n%b" % (self._last_id, _frame(kind, data))))
        self._news.send()

    def changed(self) -> None:
        if self.listeners and not self._gathering:
            self._gathering = asyncio.get_running_loop().call_later(_GATHER_CHANGES_S, self._refresh)

    def close(self) -> None:
        self._is_closed = True
        self._news.send()

    async def listen(self, last_id: int | None) -> AsyncGenerator[bytes, None]:
        """From where the listener left off; for a new one, from the start of what is being said."""
        seen = self._start_of_speech or self._last_id if last_id is None else min(last_id, self._last_id)
        shown = b""
        self.listeners += 1
        try:
            self._refresh()
            yield b"retry: 1000\n" + _ping()
            while not self._is_closed:
                news = self._news.upcoming
                frames = [frame for number, frame in self._events if number > seen] if seen < self._last_id else []
                if shown is not self._state:
                    frames.insert(len(frames) if shown else 0, self._state)
                seen, shown = self._last_id, self._state
                if frames:
                    yield b"".join(frames)
                try:
                    async with asyncio.timeout(PING_EVERY_S):
                        await news.wait()
                except TimeoutError:
                    self.changed()  # Time alone retires a card, and ends a snooze
                    yield _ping()
            yield _frame("closed", {})
        finally:
            self.listeners -= 1

    def _refresh(self) -> None:
        """Silent when nothing that this feed shows has changed: even the timing of other work is private."""
        self._gathering = None
        if not self._is_closed and (state := _frame("state", self.describe())) != self._state:
            self._state = state
            self._news.send()


def _ping() -> bytes:
    return _frame("ping", {"now": time.time()})


def _frame(kind: str, data: dict[str, object]) -> bytes:
    # JSON escapes line breaks, so no text can end its event early.
    return b"event: %b\ndata: %b\n\n" % (kind.encode(), msgspec.json.encode(data))
