"""On a machine without speech: hands briefings and session events to the desk."""

import itertools
import logging
import os

from narrator.daemon.parts import Parts
from narrator.daemon.remote.outbox import Outbox, alias, host_name, news_of
from narrator.errors import NarratorError
from narrator.events import AgentEvent, EventKind
from narrator.policy import quiet
from narrator.policy.queue import Entry
from narrator.policy.sessions import WAITS_FOR_S, Session, key_of
from narrator.relay import desk
from narrator.relay.messages import Activity, AnyMessage, News, Say, Switched

HELD = "waiting to reach the desk"
RECEIPT_WITHIN_S = 10
MAX_RETRY_S = 5
_CHECK_WITHIN_S = 1
_SIGN_OF_LIFE_EVERY_S = 300
log = logging.getLogger(__name__)


class Forwarder:
    def __init__(self, parts: Parts) -> None:
        self._ledger, self._configuration = parts.ledger, parts.configuration
        self._outbox = Outbox(parts.ledger, "desk", MAX_RETRY_S)
        self._entries: dict[str, Entry] = {}  # By the id of the message that carries each
        self._told_at: dict[str, float] = {}  # When the desk last heard of each session
        self._problem = ""
        parts.pipeline.on_event.append(self._on_event)
        parts.ledger.on_session_end.append(self._on_session_end)
        parts.ledger.on_flip.append(self._on_flip)
        parts.ledger.on_change.append(self._follow_queue)
        parts.configuration.on_change.append(self._reconfigure)
        parts.problem_sources.append(lambda: self._problem)
        parts.before_status.append(self.check)
        self._reconfigure()

    async def run(self) -> None:
        while True:
            if not self._outbox.waiting:
                await self._outbox.wait_for_work()
            elif not await self.deliver():
                await self._outbox.wait_to_retry()

    async def deliver(self) -> bool:
        """Send what has waited longest. False if the desk did not take it."""
        self._configuration.refresh()
        self._ledger.obey_switch()
        self._ledger.tidy()
        self._outbox.remove_if(lambda pending: self._outbox.age_s(pending) > WAITS_FOR_S)
        keys = list(itertools.islice(self._outbox.waiting, desk.MAX_BATCH))
        if not (batch := [self._outbox.as_of_now(key) for key in keys]):
            return True
        if not (reply := await self._send(batch, RECEIPT_WITHIN_S)):
            for entry in list(self._entries.values()):
                if entry.requested:  # Whoever asked is waiting, and will not want it later
                    self._ledger.close(entry, "failed", self._problem)
                elif entry in self._ledger.queue.entries:
                    self._ledger.hold(entry, HELD)
            return False
        for message, receipt in zip(batch, reply.receipts, strict=True):
            if carried := self._entries.get(message.id):
                self._ledger.close(carried, receipt.fate, receipt.reason)
        self._outbox.remove(*keys)
        return True

    async def check(self) -> None:
        """Nothing watches an idle tunnel, so `status` tries it."""
        if self._configuration.is_remote and await self._send([], _CHECK_WITHIN_S):
            self._outbox.wake()

    async def _send(self, batch: list[AnyMessage], timeout_s: float) -> desk.Reply | None:
        try:
            reply = await desk.send(self._configuration.settings.remote.socket, batch, timeout_s)
            problem = "" if reply.is_on else "narration is off at the desk; run `narrator on` there"
        except NarratorError as error:
            reply, problem = None, f"the desk cannot be reached: {error}"
        if problem and problem != self._problem:
            log.warning("%s", problem)
        self._problem = problem if self._configuration.is_remote else ""
        return reply

    def _reconfigure(self) -> None:
        if self._configuration.is_remote:
            self._follow_queue()
            self._outbox.wake()
        else:
            self._outbox.remove(*self._outbox.waiting)
            self._entries, self._problem = {}, ""

    def _follow_queue(self) -> None:
        """The outbox holds what the queue would say, so nothing answered, replaced or expired is ever sent."""
        if not self._configuration.is_remote:
            return
        ids = {entry: message_id for message_id, entry in self._entries.items()}
        self._entries = {
            (ids.get(entry) or _new_id()) if entry.requested else entry.briefing.id: entry
            for entry in self._ledger.queue.entries
            if entry.ready and (entry.is_news or entry.requested)
        }
        self._outbox.remove_if(
            lambda pending: isinstance(pending.message, News | Say) and pending.message.id not in self._entries
        )
        waiting = {pending.message.id for pending in self._outbox.waiting.values()}
        for message_id, entry in self._entries.items():
            if message_id not in waiting:
                self._outbox.add(self._message(message_id, entry), entry.briefing.time)

    def _message(self, message_id: str, entry: Entry) -> News | Say:
        briefing, settings = entry.briefing, self._configuration.settings
        if not entry.requested:
            return news_of(briefing, self._ledger, settings)
        host = host_name(settings)
        return Say(id=message_id, host=host, text=entry.text, agent=briefing.agent, project=briefing.project)

    def _on_event(self, event: AgentEvent, _: str) -> None:
        if not (session := self._ledger.sessions.by_key.get(key_of(event))):
            return  # It ended, which is told in one place however it happens
        # Every tool call is reported as `resumed`, and few of them answer anything.
        if event.kind == "resumed" and session.since != event.time:
            is_due = abs(event.time - self._told_at.get(key_of(event), 0)) > _SIGN_OF_LIFE_EVERY_S
            if session.state != "working" or not is_due:
                return
        if self._tell(session, event.kind, event.time, event.by_user):
            self._told_at[key_of(event)] = event.time

    def _on_session_end(self, key: str, session: Session) -> None:
        self._told_at.pop(key, None)
        self._tell(session, "session_end", self._ledger.clock(), by_user=False)

    def _tell(self, session: Session, kind: EventKind, moment: float, by_user: bool) -> bool:
        settings = self._configuration.settings
        if not self._configuration.is_remote or quiet.muted_by_name(session.agent, session.project, settings):
            return False
        activity = Activity(
            id=_new_id(),
            host=host_name(settings),
            agent=session.agent,
            session=alias(session.session),
            project=session.project,
            attended=session.attended,
            kind=kind,
            by_user=by_user,
        )
        self._outbox.add(activity, moment)
        return True

    def _on_flip(self) -> None:
        if self._configuration.is_remote:
            self._outbox.remove(*self._outbox.waiting)
            self._outbox.add(Switched(id=_new_id(), host=host_name(self._configuration.settings)), self._ledger.clock())


def _new_id() -> str:
    return os.urandom(8).hex()
