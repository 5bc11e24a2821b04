"""What the passing of time brings: nudges, and failures that a client never reports."""

import os

from msgspec.structs import replace

from narrator.daemon import drafts
from narrator.daemon.configuration import Configuration
from narrator.daemon.ledger import Ledger
from narrator.daemon.pipeline import Pipeline, may_fail_silently
from narrator.policy import quiet, wording
from narrator.policy.queue import Entry
from narrator.policy.sessions import Session

LOOK_FOR_FAILURE_EVERY_S = 3


class Nudger:
    def __init__(self, ledger: Ledger, configuration: Configuration, pipeline: Pipeline) -> None:
        self._ledger, self._configuration, self._pipeline = ledger, configuration, pipeline
        self._looked_at = 0.0

    def look_for_failures(self) -> None:
        now = self._ledger.clock()
        if abs(now - self._looked_at) >= LOOK_FOR_FAILURE_EVERY_S:
            self._looked_at = now
            for session in list(self._ledger.sessions):
                self._pipeline.look_for_silent_failure(session)

    def nudge_those_due(self) -> None:
        now, nudges = self._ledger.clock(), self._configuration.settings.nudges
        for key, session in self._ledger.sessions.by_key.items():
            if session.nudge_at is None:
                continue
            # The clock may have been set back.
            session.nudge_at = min(session.nudge_at, now + max(nudges.first_s, nudges.every_s))
            if session.nudge_at > now:
                continue
            if self._ledger.queue.of_session(key):
                session.nudge_at = now + nudges.first_s  # The user has yet to hear what it would be about
            else:
                self._nudge(session, now)
            self._ledger.save_session(key)

    def next_due(self) -> float | None:
        now = self._ledger.clock()
        moments = [session.nudge_at for session in self._ledger.sessions if session.nudge_at is not None]
        if any(may_fail_silently(each) and each.is_live(now) for each in self._ledger.sessions):
            moments.append(now + LOOK_FOR_FAILURE_EVERY_S)
        return min(moments, default=None)

    def _nudge(self, session: Session, now: float) -> None:
        settings = self._configuration.settings
        is_wanted = settings.nudges.enabled and not self._configuration.router.is_silent("nudge")
        if not is_wanted or not session.latest or quiet.muted_by_name(session.agent, session.project, settings):
            session.nudge_at = None
            return
        session.take_nudge(now, settings.nudges)
        if self._configuration.is_remote:  # The desk nudges. Waking for it shows whether the agent still runs.
            return
        waiter, ask = wording.nudge(session.latest, session.answer_unseen)
        summary = f"{waiter} {drafts.room_for(waiter, ask)}" if ask else waiter
        nudge = replace(
            session.latest, id=os.urandom(8).hex(), time=now, event="nudge", summary=summary, by="offline", reason=""
        )
        self._ledger.add(Entry(nudge))
