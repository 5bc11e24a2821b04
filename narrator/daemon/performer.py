"""The daemon's three threads of sound: one renders, one owns the device, one asks the sound server."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from threading import Event

from narrator.audio.outputs import INSTALL_HINT, OutputError
from narrator.audio.speaker import Speaker
from narrator.audio.surroundings import Sensor, Surroundings
from narrator.config.settings import Settings
from narrator.daemon.renderer import Renderer, Take
from narrator.errors import NarratorError
from narrator.events import Voice
from narrator.speech.synthesizer import Samples

RELEASE_DEVICE_AFTER_S = 5
_SENSE_WITHIN_S = 0.3
_SLICE_S = 0.05
log = logging.getLogger(__name__)


class Performer:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer, self._speaker, self._sensor = renderer, Speaker(), Sensor()
        self._rendering = ThreadPoolExecutor(1, "render")
        self._playing = ThreadPoolExecutor(1, "play")
        self._sensing = ThreadPoolExecutor(1, "sense")
        self._stop_warming = Event()
        self._release: asyncio.TimerHandle | None = None
        self._reading: asyncio.Future[Surroundings] | None = None

    async def warm(self, voice: Voice, settings: Settings) -> bool:
        """False if a briefing came first. Raises NarratorError if the engine cannot load."""
        self._stop_warming.set()
        self._stop_warming = stop = Event()
        self._playing.submit(self._speaker.warm)
        await asyncio.wrap_future(self._rendering.submit(self._renderer.warm, voice, settings, stop))
        return not stop.is_set()

    async def surroundings(self, microphone: bool) -> Surroundings:
        """A frozen sound server must not hold up the queue, nor pile up questions."""
        if not self._reading or self._reading.done():
            self._reading = asyncio.wrap_future(self._sensing.submit(self._sensor.read, microphone))
        answered, _ = await asyncio.wait([self._reading], timeout=_SENSE_WITHIN_S)
        return answered.pop().result() if answered else Surroundings()

    async def perform(self, take: Take, lead_in_s: float) -> None:
        """Returns once the take has been heard or cancelled; its notes say what went wrong."""
        self._stop_warming.set()
        if self._release:
            self._release.cancel()
        chunks: SimpleQueue[Samples | None] = SimpleQueue()
        self._rendering.submit(self._render, take, chunks)
        try:
            await asyncio.wrap_future(self._playing.submit(self._play, take, chunks, lead_in_s))
        finally:
            loop = asyncio.get_running_loop()
            self._release = loop.call_later(RELEASE_DEVICE_AFTER_S, self._playing.submit, self._speaker.release)

    async def render(self, take: Take) -> Samples:
        self._stop_warming.set()
        return await asyncio.wrap_future(self._rendering.submit(self._renderer.whole, take))

    def close(self) -> None:
        self._stop_warming.set()
        self._renderer.close()

    def _render(self, take: Take, chunks: SimpleQueue[Samples | None]) -> None:
        try:
            for chunk in self._renderer.render(take):
                chunks.put(chunk * take.settings.volume)
                if take.on_samples:
                    take.on_samples(chunk)
        except Exception as error:
            log.exception("rendering failed")
            take.notes.append(str(error) if isinstance(error, NarratorError) else "rendering failed; see the log")
            take.failed = True
        finally:
            chunks.put(None)

    def _play(self, take: Take, chunks: SimpleQueue[Samples | None], lead_in_s: float) -> None:
        def arriving() -> Iterator[Samples]:
            while not take.cancelled.is_set():
                with contextlib.suppress(Empty):
                    if (chunk := chunks.get(timeout=_SLICE_S)) is None:
                        return
                    yield chunk

        try:
            self._speaker.play(arriving(), take.cancelled, lead_in_s, or_nowhere=take.on_samples is not None)
        except OutputError as error:
            take.notes.append(f"{error}; {INSTALL_HINT}")
            take.failed = True
            take.cancelled.set()
