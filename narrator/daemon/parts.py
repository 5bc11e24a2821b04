"""The daemon's parts, put together."""

import asyncio
import gc
from collections.abc import Awaitable, Callable

from narrator.daemon.conductor import Conductor
from narrator.daemon.configuration import Configuration
from narrator.daemon.ledger import Ledger
from narrator.daemon.nudger import Nudger
from narrator.daemon.performer import Performer
from narrator.daemon.pipeline import Pipeline
from narrator.daemon.requests import Requests
from narrator.daemon.spoken import voice_for
from narrator.daemon.tasks import Tasks
from narrator.history import Recorder
from narrator.summary.offline.summarize import summarize
from narrator.text.speakable import speakable

# Goes through the summarizer and the pronunciation rules once, so that the first real message finds them compiled.
_REHEARSAL = "I fixed `src/app.py`, but **2 of 14** tests still fail.\n\n- The build takes 30s.\n\nShould I go on? " * 3


class Parts:
    def __init__(self, performer: Performer, clock: Callable[[], float]) -> None:
        self.performer = performer
        self.tasks = Tasks()
        self.configuration = Configuration()
        self.ledger = Ledger(Recorder(), clock)
        self.pipeline = Pipeline(self.ledger, self.configuration, self.tasks)
        nudger = Nudger(self.ledger, self.configuration, self.pipeline)
        self.conductor = Conductor(self.ledger, self.configuration, nudger, performer)
        self.requests = Requests(self.ledger, self.configuration, self.pipeline)
        self.problem_sources: list[Callable[[], str]] = []  # For `status` and `doctor`; empty when all is well
        self.before_status: list[Callable[[], Awaitable[None]]] = []
        self.ledger.restore()

    def catch_up_with_files(self) -> None:
        self.configuration.refresh()
        self.ledger.obey_switch()

    def problems(self) -> list[str]:
        faults = [*self.configuration.problems, *self.configuration.router.warnings, self.ledger.history.fault]
        return [fault for fault in (*faults, *(ask() for ask in self.problem_sources)) if fault]

    async def warm(self) -> None:
        """Load all that the first briefing would wait for. Raises NarratorError if there can be no speech."""
        speakable(summarize(_REHEARSAL).summary)
        loading = self.tasks.start(self.pipeline.summarizer.warm())
        try:
            while not self.configuration.is_remote and not await self._warm_speech():
                pass
        finally:
            await asyncio.wait([loading])
            gc.freeze()  # A full collection over the loaded libraries would be long enough to hear

    async def _warm_speech(self) -> bool:
        """A briefing goes first, and the warming is taken up again after it."""
        while self.ledger.speaking or self.ledger.queue.next(self.ledger.clock()):
            await asyncio.sleep(0.1)
        await self.conductor.sense()
        settings = self.configuration.settings
        heard_from = self.ledger.history.notes("last_event", float)
        agent = max(heard_from, key=heard_from.__getitem__, default="claude")
        return await self.performer.warm(voice_for(settings, agent), settings)
