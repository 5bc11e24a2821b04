"""From an agent's event to a briefing in the queue: adapter, policy, redaction, summary."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from narrator import switch
from narrator.agents import registry
from narrator.daemon import drafts
from narrator.daemon.configuration import Configuration
from narrator.daemon.drafts import plain_id, plain_name, project_of
from narrator.daemon.ledger import Ledger
from narrator.daemon.spoken import language_of, voice_for
from narrator.daemon.tasks import Tasks
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report, Summary
from narrator.policy import quiet
from narrator.policy.queue import Entry
from narrator.policy.sessions import Session, key_of
from narrator.summary.summarizer import Summarizer
from narrator.text.redact import redact

log = logging.getLogger(__name__)


def may_fail_silently(session: Session) -> bool:
    is_in_turn = session.state == "working" or session.open_decision is not None
    return is_in_turn and bool(session.transcript) and registry.may_end_silently(session.agent, session.attended)


class Pipeline:
    def __init__(self, ledger: Ledger, configuration: Configuration, tasks: Tasks) -> None:
        self._ledger, self._configuration, self._tasks = ledger, configuration, tasks
        self.summarizer = self._new_summarizer()
        # Each accepted event with its project, and each briefing once it is ready to be said.
        self.on_event: list[Callable[[AgentEvent, str], None]] = []
        self.on_briefing: list[Callable[[Entry], None]] = []
        configuration.on_change.append(self._reconfigure)
        # A client that exits does not wait for its last hook, whose report can so follow the session's end.
        self._just_ended: deque[tuple[str, Session]] = deque(maxlen=50)
        ledger.on_session_end.append(lambda key, session: self._just_ended.append((key, session)))

    def accept_report(self, report: Report) -> None:
        agent = plain_name(report.agent)
        try:
            if report.problem:
                raise NarratorError(report.problem)
            event = registry.interpret(report)
        except NarratorError as error:
            self.refuse(report.id, agent, redact(str(error)))
            return
        self._ledger.history.note("last_event", agent, report.time)
        if event:
            self.accept(report.id, event)

    def refuse(self, event_id: str, agent: str, reason: str) -> None:
        log.warning("an event from %s was not understood: %s", agent or "a hook", reason)
        event = AgentEvent(agent=agent, session="", kind="error", time=self._ledger.clock())
        if switch.is_on():
            self._ledger.history.save(
                replace(drafts.stand_in(event_id, event, ""), summary="", fate="failed", reason=reason)
            )

    def accept(self, event_id: str, event: AgentEvent, engine: str = "", project: str = "") -> Entry | None:
        """Quick, since a hook is waiting. The briefing is in the history on return, so a crash cannot hide it."""
        project = project or project_of(event.cwd)
        event = replace(event, agent=plain_name(event.agent), session=plain_id(event.session), cwd=redact(event.cwd))
        session = self.observe(event, project)
        is_news = event.kind in ("turn_end", "decision", "error")
        is_voiced = event.kind in ("session_start", "prompt", "session_end") and event.by_user and event.attended
        if not session or not (is_news or (is_voiced and not self._configuration.router.is_silent(event.kind))):  # type: ignore[arg-type]
            return None
        event = replace(event, background_tasks=event.background_tasks or len(session.subagents))
        entry = Entry(drafts.stand_in(event_id, event, session.project), ready=False)
        if engine:
            entry.voice = voice_for(self._configuration.settings, event.agent, session.project, engine=engine)
        self.enqueue(entry)
        ran_s = None if session.turn_started is None else event.time - session.turn_started
        self._tasks.start(self._complete(entry, event, session, ran_s))
        return entry

    def observe(self, event: AgentEvent, project: str) -> Session | None:
        """Bring the event's session up to date. None if the event is to be ignored."""
        ledger, key = self._ledger, key_of(event)
        if not switch.is_on():
            return None
        if key not in ledger.sessions.by_key and any(key == k and old.repeats(event) for k, old in self._just_ended):
            return None
        session = ledger.sessions.of(event, project)
        if session.repeats(event):
            return None
        if event.kind == "session_end":
            self.look_for_silent_failure(session)
        if session.is_answered_by(event):
            self._cancel_speech(key, only_asks=event.kind == "resumed")
            if event.kind == "prompt" and self._configuration.settings.nudges.cancelled_by == "any":
                self._cancel_all_nudges()
        session.observe(event)
        if event.kind == "session_end":
            ledger.end_session(key)
        else:
            ledger.save_session(key)
        for notify in self.on_event:
            notify(event, session.project)
        return session

    def enqueue(self, entry: Entry) -> None:
        """A session's newer briefing replaces its unspoken one."""
        for older in self._ledger.queue.of_session(key_of(entry.briefing)):
            if older not in self._ledger.speaking and (entry.is_news or not older.is_news):
                self._ledger.close(older, "superseded", "the session has newer news")
        self._ledger.add(entry)

    def settle(self, entry: Entry, session: Session, reason_to_mute: str) -> None:
        """The entry's summary is final: let it be said, and let the session know whether it waits."""
        briefing = entry.briefing
        if entry.is_news:
            settled = replace(briefing, fate="muted") if reason_to_mute else briefing
            session.settle(settled, self._configuration.settings.nudges)
            if self._ledger.sessions.by_key.get(key_of(briefing)) is session:
                self._ledger.save_session(key_of(briefing))
        if entry not in self._ledger.queue.entries:
            return
        if reason_to_mute:
            self._ledger.close(entry, "muted", reason_to_mute)
            return
        entry.ready = True
        self._ledger.record(entry)
        for notify in self.on_briefing:
            notify(entry)

    def look_for_silent_failure(self, session: Session) -> None:
        if may_fail_silently(session):
            found = registry.silent_ending(session.agent, session.transcript, session.turn_started or session.since)
            if found:
                event = AgentEvent(
                    agent=session.agent,
                    session=session.session,
                    kind=found.kind,
                    time=self._ledger.clock(),
                    text=found.text,
                    attended=session.attended,
                )
                self.accept(os.urandom(8).hex(), event)

    async def _complete(self, entry: Entry, event: AgentEvent, session: Session, ran_s: float | None) -> None:
        settings, reason_to_mute = self._configuration.settings, ""
        try:
            if event.text is None:
                event = await asyncio.to_thread(registry.read_final, event, event.time - ran_s if ran_s else 0)
            summary = drafts.offline_summary(event)
            self._revise(entry, event, summary)
            reason_to_mute = quiet.reason_to_mute(entry.briefing, event.attended, ran_s, settings)
            if self._configuration.router.is_silent(entry.briefing.event):
                reason_to_mute = f"events.{entry.briefing.event} is set to be silent"
            if event.kind == "turn_end" and event.text:
                entry.message = redact(event.text[: drafts.MAX_SENTENCE_CHARS]) if settings.pack.routes else ""
                if not reason_to_mute and entry in self._ledger.queue.entries and switch.is_on():
                    language = language_of(voice_for(settings, event.agent, session.project))
                    self._revise(entry, event, await self.summarizer.summarize(event.text, summary, language))
        except NarratorError as error:
            self._revise(
                entry, event, replace(drafts.offline_summary(replace(event, text="")), reason=redact(str(error)))
            )
            reason_to_mute = quiet.reason_to_mute(entry.briefing, event.attended, ran_s, settings)
        finally:
            self.settle(entry, session, reason_to_mute)

    def _revise(self, entry: Entry, event: AgentEvent, summary: Summary) -> None:
        summary = drafts.with_what_is_pending(summary, event)
        words = {name: getattr(summary, name) for name in ("summary", "outcome", "needs_user", "by")}
        revised = replace(entry.briefing, **words, event=event.kind, reason=summary.reason)
        if revised == entry.briefing:
            return
        entry.briefing = revised
        if entry in self._ledger.queue.entries:
            self._ledger.record(entry)
        elif row := self._ledger.history.get(revised.id):  # Answered or replaced meanwhile: it keeps that fate
            self._ledger.history.save(
                replace(revised, fate=row.fate, reason=row.reason.removeprefix(drafts.UNSUMMARIZED + "; "))
            )

    def _cancel_speech(self, key: str, only_asks: bool) -> None:
        for entry in self._ledger.queue.of_session(key):
            if not only_asks or entry.briefing.event in ("decision", "nudge"):
                self._ledger.close(entry, "answered")

    def _cancel_all_nudges(self) -> None:
        for key, session in self._ledger.sessions.by_key.items():
            if session.nudge_at is not None:
                session.nudge_at = None
                self._ledger.save_session(key)
        for entry in list(self._ledger.queue.entries):
            if entry.briefing.event == "nudge":
                self._ledger.close(entry, "answered")

    def _new_summarizer(self) -> Summarizer:
        self._summary_settings = self._configuration.settings.summary
        return Summarizer(self._summary_settings, on_usage=self._ledger.history.count_usage)

    def _reconfigure(self) -> None:
        if self._configuration.settings.summary != self._summary_settings:
            self.summarizer.close()
            self.summarizer = self._new_summarizer()
            self._tasks.start(self.summarizer.warm())
