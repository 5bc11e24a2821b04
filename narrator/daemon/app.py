"""The daemon's life: start the parts, serve, and stop them again."""

import asyncio
import logging
import os
import signal
import time

from narrator.daemon.operations import Operations
from narrator.daemon.parts import Parts
from narrator.daemon.performer import Performer
from narrator.daemon.remote.relays import Relays
from narrator.daemon.renderer import Renderer
from narrator.daemon.room.host import RoomHost
from narrator.daemon.server import Server
from narrator.errors import NarratorError
from narrator.speech.process import EngineProcess

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, lock: int, engine: EngineProcess | None) -> None:
        self._lock = lock
        self._parts = parts = Parts(Performer(Renderer(engine)), time.time)
        self._server = Server(parts.tasks, parts.catch_up_with_files, self._record_refusal)
        self._server.on_outdated = self._stop
        self._stopped = asyncio.Event()
        self._warming: asyncio.Task[str] | None = None
        Operations(parts, self._server, self._stop, self._warmed)
        self._room = RoomHost(parts, self._server)
        self._relays = Relays(parts)

    async def run(self) -> None:
        parts, loop = self._parts, asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._stop)
        parts.tasks.start(parts.conductor.run())
        await self._server.start()
        self._warm()
        parts.configuration.on_change.append(self._warm)
        parts.tasks.start(self._room.start())
        parts.tasks.start(self._relays.start())
        log.info("started")
        await self._stopped.wait()
        await asyncio.sleep(0.02)  # Lets the last reply out

    def _warm(self) -> None:
        async def warm() -> str:
            try:
                await self._parts.warm()
            except NarratorError as error:
                log.warning("no speech: %s", error)
                return str(error)
            return ""

        for problem in self._parts.problems():
            log.warning("%s", problem)
        if self._warming:
            self._warming.cancel()
        self._warming = self._parts.tasks.start(warm())

    async def _warmed(self) -> None:
        """Try again if it failed before, since the user may have mended the cause."""
        if not self._warming or self._warming.done():
            self._warm()
        while self._warming and not self._warming.done():
            await asyncio.wait([self._warming])
        if self._warming and (problem := self._warming.result()):
            raise NarratorError(problem)

    def _record_refusal(self, reason: str) -> None:
        self._parts.pipeline.refuse(os.urandom(8).hex(), "", reason)

    def _stop(self) -> None:
        """Lets go of everything at once, since a successor may start as soon as this returns."""
        if self._stopped.is_set():
            return
        self._stopped.set()
        log.info("stopping")
        self._server.close()
        self._relays.close()
        self._room.close()
        for task in list(self._parts.tasks.running):
            task.cancel()
        self._parts.conductor.silence()
        self._parts.performer.close()
        os.close(self._lock)
