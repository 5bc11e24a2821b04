"""The queue and the sessions. Every change goes through here, so the history accounts for every briefing."""

import asyncio
import logging
from collections.abc import Callable

import psutil
from msgspec.structs import replace

from narrator import switch
from narrator.events import Briefing, Fate
from narrator.history import Recorder
from narrator.policy.queue import Entry, Queue
from narrator.policy.sessions import Session, Sessions

log = logging.getLogger(__name__)


class Ledger:
    def __init__(self, history: Recorder, clock: Callable[[], float]) -> None:
        self.history = history
        self.clock = clock
        self.queue = Queue()
        self.sessions = Sessions(history.notes("session", Session))
        self.speaking: list[Entry] = []
        self.on_change: list[Callable[[], None]] = []
        self.on_flip: list[Callable[[], None]] = []
        self.on_session_end: list[Callable[[str, Session], None]] = []
        self._waiters: dict[Entry, asyncio.Future[Briefing]] = {}
        self._switch_revision = history.notes("switch", int).get("revision", switch.revision())
        history.note("switch", "revision", self._switch_revision)

    def restore(self) -> None:
        """Queue again what the last daemon had not finished saying."""
        for row in self.history.unspoken():
            was_held = row.fate == "held"
            reason = row.reason.rpartition("; ")[0] if was_held else row.reason
            entry = Entry(replace(row, fate="queued", reason=reason), was_held=was_held)
            self.add(entry)
            if row.event in ("say", "nudge"):
                self.close(entry, "expired", "the daemon stopped first")

    def add(self, entry: Entry) -> None:
        self.queue.entries.append(entry)
        self.record(entry)

    def record(self, entry: Entry) -> None:
        self._save(entry, "held" if entry.held else "queued", entry.held)

    def hold(self, entry: Entry, reason: str) -> None:
        """With no reason, let it go."""
        if reason != entry.held:
            entry.held = reason
            entry.was_held = True
            self.record(entry)

    def close(self, entry: Entry, fate: Fate, reason: str = "") -> None:
        if entry in self.queue.entries:
            self.queue.entries.remove(entry)
            row = self._save(entry, fate, reason)
            log.info("%s %s %s: %s", row.id, row.agent, row.event, fate)

    def fate_of(self, entry: Entry) -> asyncio.Future[Briefing]:
        """Resolves when the entry leaves the queue, or is held there."""
        self._waiters[entry] = asyncio.get_running_loop().create_future()
        return self._waiters[entry]

    def is_news(self, event_id: str, moment: float) -> bool:
        """False for what an earlier daemon took in, or what happened before the switch was last flipped."""
        flipped_at = self._switch_revision / 1e9
        return not moment < flipped_at <= self.clock() and not self.history.get(event_id)

    def save_session(self, key: str) -> None:
        self.history.note("session", key, self.sessions.by_key[key])
        self.changed()

    def end_session(self, key: str) -> None:
        """Its last result is still worth hearing; its open dialog is not."""
        if session := self.sessions.by_key.pop(key, None):
            for notify in self.on_session_end:
                notify(key, session)
        self.history.forget("session", [key])
        for entry in self.queue.of_session(key):
            if entry.briefing.event in ("decision", "nudge"):
                self.close(entry, "expired", "the session ended")
        self.changed()

    def tidy(self) -> None:
        now = self.clock()
        for key in self.sessions.over(now, psutil.pid_exists):
            self.end_session(key)
        for entry, reason in self.queue.expired(now, self.sessions.is_waiting):
            if entry not in self.speaking:
                self.close(entry, "expired", reason)
        self.history.prune(now)

    def obey_switch(self) -> None:
        """Any flip starts afresh: nothing from before it is spoken, and nobody is nudged about it."""
        if (revision := switch.revision()) == self._switch_revision:
            return
        self._switch_revision = revision
        self.history.note("switch", "revision", revision)
        for entry in list(self.queue.entries):
            self.close(entry, "muted", "narration was turned off")
        for key in list(self.sessions.by_key):
            self.end_session(key)
        for notify in self.on_flip:
            notify()
        self.changed()

    def changed(self) -> None:
        for notify in self.on_change:
            notify()

    def _save(self, entry: Entry, fate: Fate, reason: str) -> Briefing:
        row = replace(entry.briefing, fate=fate, reason="; ".join(filter(None, [entry.briefing.reason, reason])))
        if entry.recorded:
            self.history.save(row)
        if fate != "queued" and (waiter := self._waiters.pop(entry, None)) and not waiter.done():
            waiter.set_result(row)
        self.changed()
        return row
