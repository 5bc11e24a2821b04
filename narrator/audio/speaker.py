"""Plays one stream of audio at a time, on the first output that works. One thread owns it."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from threading import Event

import numpy as np

from narrator.audio import outputs
from narrator.audio.outputs import Output, OutputError, Samples
from narrator.events import SAMPLE_RATE


class Speaker:
    def __init__(self) -> None:
        self._open: Output | None = None

    def play(self, chunks: Iterator[Samples], cancelled: Event, lead_in_s: float = 0, or_nowhere: bool = False) -> None:
        """Returns when the sound has been heard or cut. If an output fails, the next one starts it again."""
        taken: list[Samples] = []

        def remembered() -> Iterator[Samples]:
            for chunk in chunks:
                taken.append(chunk)
                yield chunk

        faults = []
        rest = remembered()
        still_open: list[Callable[[], Output]] = [lambda output=self._open: output] if self._open else []  # type: ignore[misc]
        for open_output in itertools.chain(still_open, outputs.candidates(), [outputs.Nowhere] * or_nowhere):
            try:
                self._open = open_output()
                # A Bluetooth link wakes on the first samples, and loses them.
                self._open.write(np.zeros(int(lead_in_s * SAMPLE_RATE), np.float32), cancelled)
                for chunk in itertools.chain(list(taken), rest):
                    self._open.write(chunk, cancelled)
                    if cancelled.is_set():
                        break
                if cancelled.is_set() or not self._open.finish(cancelled) or cancelled.is_set():
                    self.release()
                return
            except OutputError as error:
                faults.append(str(error))
                self.release()
        raise OutputError(f"no audio output works ({'; '.join(dict.fromkeys(faults))})")

    def warm(self) -> None:
        """Load PortAudio and have it list its devices before they are needed."""
        with contextlib.suppress(Exception):
            import sounddevice  # noqa: F401

    def release(self) -> None:
        if self._open:
            self._open.close()
            self._open = None
