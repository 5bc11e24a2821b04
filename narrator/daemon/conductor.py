"""Takes briefings from the queue to the speaker, one at a time."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from narrator.audio.surroundings import Surroundings
from narrator.daemon.configuration import Configuration
from narrator.daemon.ledger import Ledger
from narrator.daemon.nudger import Nudger
from narrator.daemon.performer import Performer
from narrator.daemon.renderer import Take
from narrator.daemon.spoken import voice_for
from narrator.events import Briefing
from narrator.policy import quiet, wording
from narrator.policy.queue import FAILURE, QUESTION, ROUTINE, Entry
from narrator.policy.sessions import Session
from narrator.speech.synthesizer import Samples

YIELDS_WITHIN_S = 2  # Routine news that has only just begun makes way for a question or a failure
_WATCH_SWITCH_EVERY_S = 0.04
_WATCH_MICROPHONE_EVERY_S = 0.5
_WATCH_HOURS_EVERY_S = 30
log = logging.getLogger(__name__)


class Audience(Protocol):
    """An open room."""

    def shares(self, briefing: Briefing) -> bool: ...

    def present(self, briefing: Briefing) -> Briefing:
        """The briefing as the room may hear it."""

    def begin(self, briefing: Briefing, take: Take) -> Callable[[Samples], None]:
        """Speech is starting. The function returned gets its samples, on another thread."""

    def end(self, whole: bool) -> None: ...


class Conductor:
    def __init__(self, ledger: Ledger, configuration: Configuration, nudger: Nudger, performer: Performer) -> None:
        self._ledger, self._configuration, self._nudger, self._performer = ledger, configuration, nudger, performer
        self.audience: Audience | None = None
        self.on_speech: list[Callable[[Briefing, Take], None]] = []  # Shared or not
        self._take: Take | None = None
        self._catching_up = False
        self._woken = asyncio.Event()
        self._surroundings = Surroundings()
        ledger.on_change.append(self.wake)
        configuration.on_change.append(self.wake)

    def wake(self) -> None:
        self._woken.set()
        if set(self._ledger.speaking).isdisjoint(self._ledger.queue.entries):
            self.silence()

    def skip(self) -> bool:
        entries = [entry for entry in self._ledger.speaking if entry in self._ledger.queue.entries]
        for entry in entries:
            self._ledger.close(entry, "spoken", "skipped")
        return bool(entries)

    def silence(self) -> None:
        """Cut the speech and leave it queued, for the next daemon."""
        if self._take:
            self._take.cancelled.set()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            try:
                if await self.step():
                    continue
            except Exception:
                log.exception("a briefing could not be spoken")
                await asyncio.sleep(0.1)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), self._sleep_s())

    async def step(self) -> bool:
        """Say the next thing, if there is one."""
        ledger = self._ledger
        self._configuration.refresh()
        if not self._configuration.is_remote and any(entry.ready for entry in ledger.queue.entries):
            await self.sense()
        ledger.obey_switch()
        self._nudger.look_for_failures()
        ledger.tidy()
        self._nudger.nudge_those_due()
        if self._configuration.is_remote:  # The forwarder empties the queue
            return False
        for entry in ledger.queue.entries:
            if entry.ready:
                ledger.hold(entry, self._reason_to_hold(entry))
        if not (entries := ledger.queue.next(ledger.clock())):
            self._catching_up = False
            return False
        ledger.speaking = entries
        try:
            await self._say(entries)
        except Exception:
            for entry in entries:
                ledger.close(entry, "failed", "a fault in narrator; see the log")
            raise
        finally:
            self.silence()
            ledger.speaking, self._take = [], None
        return True

    async def sense(self) -> None:
        self._surroundings = await self._performer.surroundings(self._configuration.settings.quiet.microphone)

    def microphone_holder(self) -> str:
        ignored = self._configuration.settings.quiet.microphone_ignore
        return next((each.name for each in self._surroundings.recorders if not each.is_among(ignored)), "")

    def _sleep_s(self) -> float | None:
        """With nothing queued and nobody to nudge, the daemon sleeps until the next event."""
        due = self._nudger.next_due()
        waits = [] if due is None else [max(due - self._ledger.clock(), 0.01)]
        if not self._configuration.is_remote and any(entry.held for entry in self._ledger.queue.entries):
            awaits_microphone = self.microphone_holder() and not self.audience
            waits.append(_WATCH_MICROPHONE_EVERY_S if awaits_microphone else _WATCH_HOURS_EVERY_S)
        return min(waits, default=None)

    def _is_shared(self, entry: Entry) -> bool:
        return self.audience is not None and (entry.shared if entry.requested else self.audience.shares(entry.briefing))

    def _reason_to_hold(self, entry: Entry) -> str:
        if entry.requested:
            return ""
        if self.audience and not self._is_shared(entry):
            return "a room is open, and this is not shared with it"
        if quiet.in_quiet_hours(self._configuration.settings.quiet.hours, self._ledger.clock()):
            return "quiet hours"
        if not self.audience and (holder := self.microphone_holder()):
            return f"{holder} is using the microphone"
        return ""

    async def _say(self, entries: list[Entry]) -> None:
        audience = self.audience if self._is_shared(entries[0]) else None
        briefing, take = self._script(entries, audience)
        if take.cue.mode == "silent":
            for entry in entries:
                self._ledger.close(entry, "muted", "the settings make this event silent")
            return
        self._take = take
        if audience:
            take.on_samples = audience.begin(briefing, take)
        for notify in self.on_speech:
            notify(briefing, take)
        lead_in_s = take.settings.audio.bluetooth_lead_in_ms / 1000 if self._surroundings.bluetooth else 0
        performance = asyncio.ensure_future(self._performer.perform(take, lead_in_s))
        try:
            is_put_back = await self._watch(performance, entries, take)
        finally:
            if audience:
                audience.end(whole=not take.cancelled.is_set())
        if not is_put_back:
            fate = "failed" if take.failed else "merged" if len(entries) > 1 else "spoken"
            for entry in entries:
                entry.route = take.cue.why
                self._ledger.close(entry, fate, "; ".join(take.notes))  # type: ignore[arg-type]

    async def _watch(self, performance: asyncio.Future[None], entries: list[Entry], take: Take) -> bool:
        """Wait for the speech to end. True if it was cut to be said again later."""
        loop = asyncio.get_running_loop()
        began = sensed = loop.time()
        is_put_back = False
        while not (await asyncio.wait([performance], timeout=_WATCH_SWITCH_EVERY_S))[0]:
            self._ledger.obey_switch()
            if loop.time() - sensed > _WATCH_MICROPHONE_EVERY_S and not entries[0].requested:
                sensed = loop.time()
                await self.sense()
            may_yield = entries[0].rank >= ROUTINE and loop.time() - began < YIELDS_WITHIN_S
            must_stop = self._reason_to_hold(entries[0]) or (may_yield and self._urgent_news_waits())
            if must_stop and not take.cancelled.is_set() and not performance.done():
                is_put_back = True
                take.cancelled.set()
        performance.result()
        return is_put_back

    def _urgent_news_waits(self) -> bool:
        urgent = (entry for entry in self._ledger.queue.entries if entry.rank in (QUESTION, FAILURE))
        return any(entry.ready and not self._reason_to_hold(entry) for entry in urgent)

    def _script(self, entries: list[Entry], audience: Audience | None) -> tuple[Briefing, Take]:
        settings, first, now = self._configuration.settings, entries[0], self._ledger.clock()
        briefings = [audience.present(entry.briefing) if audience else entry.briefing for entry in entries]
        briefing, others, openings = briefings[0], self._others(first.briefing), []
        is_room_replay = audience and first.requested and briefing.agent
        is_late = any(entry.is_late(now) for entry in entries)
        if is_late and not self._catching_up:
            openings.append(wording.CATCH_UP)
        self._catching_up = self._catching_up or is_late
        if len(entries) > 1:
            roll_call = wording.roll_call(briefings, others, with_agent=bool(audience))
            briefing = replace(briefing, event="brief", summary=roll_call, agent="", project="")
        elif is_room_replay or (first.is_news and (others or audience or briefing.host or is_late)):
            openings.append(wording.name(wording.who(briefing), others, with_agent=bool(audience)) + ".")
        briefing = replace(briefing, summary=first.text or briefing.summary)
        router, occasion = self._configuration.router, first.briefing.event
        cue = router.route_roll_call(briefing, occasion) if len(entries) > 1 else router.route(briefing, first.message)
        voice = first.voice or voice_for(settings, briefing.agent, briefing.project)
        return briefing, Take(cue, voice, settings, self._configuration.lexicon, tuple(openings))

    def _others(self, briefing: Briefing) -> list[wording.Who]:
        """The other sessions that a listener could take this one for."""
        settings, now = self._configuration.settings, self._ledger.clock()
        live = [session for session in self._ledger.sessions if session.matters(now)]
        queued = [entry.briefing for entry in self._ledger.queue.entries if entry.is_news]
        everyone: list[Session | Briefing] = [*live, *queued]
        return [
            (other.project, other.agent, other.host)
            for other in everyone
            if (other.session, other.agent, other.host) != (briefing.session, briefing.agent, briefing.host)
            and not quiet.muted_by_name(other.agent, other.project, settings)
        ]
