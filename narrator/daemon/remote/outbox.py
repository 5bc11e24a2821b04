"""Messages for another machine: how they are made, and where they wait until it has them."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from hashlib import blake2s

from msgspec import Struct
from msgspec.structs import replace

from narrator.config.settings import Settings
from narrator.daemon.drafts import plain_name
from narrator.daemon.ledger import Ledger
from narrator.events import Briefing
from narrator.policy.sessions import key_of
from narrator.relay import messages
from narrator.relay.messages import AnyMessage, News

MAX_WAITING = 2000
_FIRST_RETRY_S = 0.25


class Pending(Struct, frozen=True):
    time: float
    message: AnyMessage


class Outbox:
    """In order, and in the history's file, so that it outlives the daemon."""

    def __init__(self, ledger: Ledger, name: str, max_retry_s: float) -> None:
        self._ledger, self._topic, self._max_retry_s = ledger, f"outbox-{name}-{messages.VERSION}", max_retry_s
        self.waiting = dict(sorted(ledger.history.notes(self._topic, Pending).items()))
        self._count = int(max(self.waiting, default=0))
        self._woken = asyncio.Event()
        self._retry_s = _FIRST_RETRY_S

    def add(self, message: AnyMessage, moment: float) -> None:
        self._count += 1
        key = f"{self._count:012}"
        self.waiting[key] = Pending(moment, message)
        self._ledger.history.note(self._topic, key, self.waiting[key])
        if len(self.waiting) > MAX_WAITING:  # Activity goes before any briefing does
            self.remove(min(self.waiting, key=lambda each: isinstance(self.waiting[each].message, News)))
        self.wake()

    def remove(self, *keys: str) -> None:
        self._ledger.history.forget(self._topic, [key for key in keys if self.waiting.pop(key, None)])

    def remove_if(self, is_unwanted: Callable[[Pending], bool]) -> None:
        self.remove(*(key for key, pending in self.waiting.items() if is_unwanted(pending)))

    def age_s(self, pending: Pending) -> float:
        return min(max(self._ledger.clock() - pending.time, 0), messages.MAX_AGE_S)

    def as_of_now(self, key: str) -> AnyMessage:
        return replace(self.waiting[key].message, age_s=self.age_s(self.waiting[key]))

    def wake(self) -> None:
        self._woken.set()

    async def wait_for_work(self) -> None:
        self._retry_s = _FIRST_RETRY_S
        await self._woken.wait()
        self._woken.clear()

    async def wait_to_retry(self) -> None:
        """Longer each time, unless there is something new."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._woken.wait(), self._retry_s)
        self._woken.clear()
        self._retry_s = min(2 * self._retry_s, self._max_retry_s)


def host_name(settings: Settings) -> str:
    return plain_name(settings.remote.host or socket.gethostname().partition(".")[0])


def alias(name: str) -> str:
    """Stands for a session, whose own name may be a path."""
    return blake2s(name.encode(errors="replace"), digest_size=8).hexdigest()


def news_of(briefing: Briefing, ledger: Ledger, settings: Settings) -> News:
    session = ledger.sessions.by_key.get(key_of(briefing))
    return News(
        id=briefing.id,
        host=briefing.host or host_name(settings),
        agent=briefing.agent,
        session=alias(briefing.session),
        project=briefing.project,
        attended=not session or session.attended,
        event=briefing.event,  # type: ignore[arg-type]
        summary=briefing.summary,
        outcome=briefing.outcome,
        needs_user=briefing.needs_user,
        by=briefing.by[: messages.MAX_NAME_CHARS],
        is_current=session is not None and session.since == briefing.time,
        answer_unseen=session is not None and session.answer_unseen,
    )
