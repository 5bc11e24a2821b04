"""Publishes the chosen projects' briefings to the team's broker, and hears the team's."""

import asyncio
import contextlib
import importlib
import logging
import math
import os
from typing import TYPE_CHECKING

from msgspec.structs import replace

from narrator.config import keys
from narrator.config.relay import TeamSettings
from narrator.daemon.parts import Parts
from narrator.daemon.remote.arrivals import Arrivals, is_teammates
from narrator.daemon.remote.outbox import Outbox, Pending, alias, host_name, news_of
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Briefing
from narrator.policy.queue import EXPIRES_AFTER_S, Entry
from narrator.policy.sessions import key_of
from narrator.relay.messages import News

if TYPE_CHECKING:
    from narrator.relay.broker import Connection

MAX_RETRY_S = 15
_CHECK_WITHIN_S = 1
log = logging.getLogger(__name__)


class Team:
    def __init__(self, parts: Parts, arrivals: Arrivals) -> None:
        self._parts, self._ledger, self._arrivals = parts, parts.ledger, arrivals
        self._outbox = Outbox(parts.ledger, "team", MAX_RETRY_S)
        self._settings = parts.configuration.settings.team
        self._task: asyncio.Task[None] | None = None
        self._fault = self._refusal = ""
        self._tried = asyncio.Event()
        # What the team was told that someone is waiting for.
        self._asked = {
            key: session.latest
            for key, session in parts.ledger.sessions.by_key.items()
            if session.state == "waiting" and session.latest and self._is_shared(session.latest)
        }
        parts.pipeline.on_briefing.append(self._on_briefing)
        parts.pipeline.on_event.append(self._on_event)
        parts.ledger.on_change.append(self._withdraw_answered)
        parts.ledger.on_flip.append(lambda: self._outbox.remove_if(lambda pending: not _is_withdrawal(pending)))
        parts.problem_sources.append(self._problem)
        parts.before_status.append(self._try_again)

    def start(self) -> None:
        self._parts.configuration.on_change.append(self._reconfigure)
        self._reconfigure()

    def _reconfigure(self) -> None:
        before, self._settings = self._settings, self._parts.configuration.settings.team
        self._outbox.remove_if(lambda pending: not self._is_chosen(_news(pending).project))
        if self._task and replace(before, projects=()) != replace(self._settings, projects=()):
            self._task.cancel()
            self._task, self._fault, self._refusal = None, "", ""
        if self._settings.broker and not self._task:
            self._task = self._parts.tasks.start(self._stay_connected(self._settings))

    async def _try_again(self) -> None:
        """Whoever asks for the status may have just mended the fault."""
        if self._fault:
            self._tried.clear()
            self._outbox.wake()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._tried.wait(), _CHECK_WITHIN_S)

    def _problem(self) -> str:
        settings = self._settings
        if not settings.broker:
            return ""
        if not (settings.projects or settings.listen):
            return "team.broker is set, but nothing is published or heard; set team.projects or team.listen"
        if settings.listen and self._parts.configuration.is_remote:
            return "team.listen is on, but with remote.socket set this machine has no voice; listen at the desk"
        return self._fault or self._refusal

    async def _stay_connected(self, settings: TeamSettings) -> None:
        try:
            await asyncio.to_thread(importlib.import_module, "narrator.relay.broker")
        except ImportError:
            self._report("it needs the mqtt extra; install agent-narrator[mqtt], then run `narrator daemon stop`")
            return
        from narrator.relay.broker import Connection

        while True:
            connection = Connection(settings, self._client_id(), self._arrivals.from_team)
            try:
                await connection.open(keys.get("mqtt"))
                connection.on_lost = self._outbox.wake
                self._fault = ""
                self._tried.set()
                log.info("connected to the team's broker")
                while connection.is_open:
                    await self._publish_waiting(connection)
                    await self._outbox.wait_for_work()
                self._report("it closed the connection")
            except (NarratorError, OSError, ValueError) as error:
                self._report(str(error))
            finally:
                connection.close()
            await asyncio.sleep(1)  # However often it is woken, the broker is not hammered
            self._drop_expired()
            await (
                self._outbox.wait_to_retry()
                if settings.listen or self._outbox.waiting
                else self._outbox.wait_for_work()
            )

    async def _publish_waiting(self, connection: "Connection") -> None:
        self._parts.catch_up_with_files()
        self._drop_expired()
        while key := next(iter(self._outbox.waiting), None):
            pending = self._outbox.waiting[key]
            age_s = self._outbox.age_s(pending)
            expiry_s = max(1, math.ceil(EXPIRES_AFTER_S - age_s))
            self._refusal = ""
            if reason := await connection.publish(replace(_news(pending), age_s=age_s), expiry_s):
                self._refusal = f"the team's broker refused a briefing ({reason}); check team.topic and its ACL"
                log.warning("%s", self._refusal)
            self._outbox.remove(key)

    def _drop_expired(self) -> None:
        self._outbox.remove_if(lambda pending: self._outbox.age_s(pending) > EXPIRES_AFTER_S)

    def _report(self, cause: str) -> None:
        if (fault := f"the team's broker, {self._settings.broker}: {cause}") != self._fault:
            log.warning("%s", fault)
        self._fault = fault
        self._tried.set()

    def _client_id(self) -> str:
        """Lasts, since the broker keeps a subscription and its backlog under it. Another topic starts afresh."""
        history = self._ledger.history
        if not (machine := history.notes("team", str).get("machine")):
            history.note("team", "machine", machine := os.urandom(8).hex())
        return "narrator" + alias(machine + self._settings.topic)[:15]

    def _is_chosen(self, project: str) -> bool:
        return bool(self._settings.broker) and project.casefold() in map(str.casefold, self._settings.projects)

    def _is_shared(self, briefing: Briefing) -> bool:
        return self._is_chosen(briefing.project) and not is_teammates(briefing)

    def _on_briefing(self, entry: Entry) -> None:
        briefing = entry.briefing
        if entry.is_news and self._is_shared(briefing):
            self._drop_unsent(briefing)
            self._outbox.add(news_of(briefing, self._ledger, self._parts.configuration.settings), briefing.time)
            if self._ledger.sessions.is_waiting(briefing):
                self._asked[key_of(briefing)] = briefing

    def _on_event(self, event: AgentEvent, _: str) -> None:
        if event.kind == "interrupt" or (event.kind == "prompt" and event.by_user):
            self._drop_unsent(event)

    def _drop_unsent(self, source: Briefing | AgentEvent) -> None:
        """A session's turn that was answered or replaced is stale for the team too."""
        stale = source.host or host_name(self._parts.configuration.settings), source.agent, alias(source.session)

        def is_stale(pending: Pending) -> bool:
            news = _news(pending)
            return (news.host, news.agent, news.session) == stale and not news.answered

        self._outbox.remove_if(is_stale)

    def _withdraw_answered(self) -> None:
        """Otherwise a room would show a wait that is long over."""
        for key, briefing in list(self._asked.items()):
            if not self._ledger.sessions.is_waiting(briefing):
                del self._asked[key]
                self._drop_unsent(briefing)
                if self._is_shared(briefing):
                    news = news_of(briefing, self._ledger, self._parts.configuration.settings)
                    self._outbox.add(replace(news, summary="", answered=True), self._ledger.clock())


def _news(pending: Pending) -> News:
    assert isinstance(pending.message, News)
    return pending.message


def _is_withdrawal(pending: Pending) -> bool:
    return _news(pending).answered
