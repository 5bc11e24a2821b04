"""The socket's operations, and the fields of each."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from narrator.audio import files
from narrator.daemon import spoken
from narrator.daemon.parts import Parts
from narrator.daemon.renderer import Take
from narrator.daemon.server import Request, Server
from narrator.events import AgentEvent, Cue, Report, Voice
from narrator.policy.digest import Digest
from narrator.policy.queue import LATE_AFTER_S, Entry


class Hook(Request, frozen=True, kw_only=True):
    report: Report


class Notify(Request, frozen=True, kw_only=True):
    event: AgentEvent
    engine: str = ""
    wait: bool = False


class Say(Request, frozen=True, kw_only=True):
    text: str
    voice: Voice
    recorded: bool = True
    out: str = ""


class Replay(Request, frozen=True, kw_only=True):
    time: float
    nth_last: int = 1
    wait: bool = True


class Brief(Request, frozen=True, kw_only=True):
    time: float
    since_s: float | None = None
    speak: bool = True


class Operations:
    def __init__(
        self, parts: Parts, server: Server, stop: Callable[[], None], warmed: Callable[[], Awaitable[None]]
    ) -> None:
        self._parts, self._server = parts, server
        server.handle("hook", Hook, self._hook)
        server.handle("notify", Notify, self._notify)
        server.handle("say", Say, self._say)
        server.handle("replay", Replay, self._replay)
        server.handle("brief", Brief, self._brief)
        server.handle("skip", Request, lambda _: parts.conductor.skip())
        server.handle("status", Request, self._status)
        server.handle("warm", Request, lambda _: warmed())
        server.handle("try_output", Request, self._try_output)
        server.handle("wake", Request, lambda _: None)
        server.handle("stop", Request, lambda _: stop())

    def _hook(self, request: Hook) -> None:
        if self._server.is_new(request.report.id) and self._parts.ledger.is_news(
            request.report.id, request.report.time
        ):
            self._parts.pipeline.accept_report(request.report)

    def _notify(self, request: Notify) -> Any:
        if not self._parts.ledger.is_news(request.id, request.event.time):
            return None
        entry = self._parts.pipeline.accept(request.id, request.event, request.engine)
        return self._fate_of(entry) if entry and request.wait else None

    async def _say(self, request: Say) -> object:
        if not request.out:
            return await self._fate_of(self._parts.requests.say(request.text, request.voice, request.recorded))
        configuration = self._parts.configuration
        take = Take.of_text(spoken.checked(request.text), request.voice, configuration.settings, configuration.lexicon)
        files.write(request.out, await self._parts.performer.render(take))
        return None

    def _replay(self, request: Replay) -> Any:
        if self._is_stale(request.time):
            return None
        entry = self._parts.requests.replay(self._parts.ledger.history.replayable(request.nth_last))
        return self._fate_of(entry) if request.wait else None

    def _brief(self, request: Brief) -> Any:
        async def make() -> Digest:
            digest = await self._parts.requests.digest(request.since_s)
            if request.speak:
                self._parts.requests.say(digest.summary, recorded=False)
            return digest

        if self._is_stale(request.time):
            return None
        making = self._parts.tasks.start(make())
        return None if request.speak else making  # A hook cannot wait for the model

    async def _status(self, _: Request) -> dict[str, object]:
        parts = self._parts
        await asyncio.gather(parts.conductor.sense(), *(check() for check in parts.before_status))
        return {
            "pid": os.getpid(),
            "speaking": [entry.briefing.id for entry in parts.ledger.speaking],
            "queued": len(parts.ledger.queue.entries),
            "microphone": parts.conductor.microphone_holder() or None,
            "problems": parts.problems(),
        }

    async def _try_output(self, _: Request) -> str:
        """Play silence, and say what went wrong."""
        silent = replace(self._parts.configuration.settings, volume=0)
        take = Take(Cue(mode="earcon", text="", earcon="done"), spoken.voice_for(silent), silent, {})
        await self._parts.performer.perform(take, 0)
        return "; ".join(take.notes)

    def _fate_of(self, entry: Entry) -> Any:
        closing = self._parts.ledger.fate_of(entry)

        async def closed() -> dict[str, object]:
            row = await closing
            return {"fate": row.fate, "reason": row.reason, "route": entry.route}

        return closed()

    def _is_stale(self, asked_at: float) -> bool:
        """A request from the spool may be from long ago."""
        return self._parts.ledger.clock() - asked_at > LATE_AFTER_S
