"""The ways to get samples to a loudspeaker."""

import contextlib
import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from threading import Event
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from narrator.events import SAMPLE_RATE

Samples = NDArray[np.float32]

BUFFER_S = 0.12  # Outlasts a busy moment, and is short enough to cut speech at once
STALLED_AFTER_S = 3
_SLICE_S = 0.02
_PLAYERS = {
    "paplay": ["--raw", "--format=s16le", f"--rate={SAMPLE_RATE}", "--channels=1", "--latency-msec=80"],
    "pw-play": ["--format=s16", f"--rate={SAMPLE_RATE}", "--channels=1", "-"],
    "aplay": ["-q", "-t", "raw", "-f", "S16_LE", "-r", str(SAMPLE_RATE), "-c", "1"],
}
INSTALL_HINT = (
    "check the output in System Settings > Sound"
    if sys.platform == "darwin"
    else "install PortAudio (`apt install libportaudio2`) or a player (`apt install pulseaudio-utils`), "
    "and check that a sound server is running"
)


class OutputError(Exception):
    pass


class Output(Protocol):
    def write(self, samples: Samples, cancelled: Event) -> None:
        """Returns once the samples are handed over, or soon after `cancelled` is set."""

    def finish(self, cancelled: Event) -> bool:
        """Wait until all has been heard. True if the output can take more."""

    def close(self) -> None:
        """Stop at once."""


def candidates() -> Iterator[Callable[[], Output]]:
    yield PortAudio
    for name, options in _PLAYERS.items():
        if program := shutil.which(name):
            yield lambda command=[program, *options]: SystemPlayer(command)  # type: ignore[misc]


def _pcm(samples: Samples) -> bytes:
    return bytes((samples.clip(-1, 1) * 32767).astype("<i2"))


class PortAudio:
    _devices_are_stale = False

    def __init__(self) -> None:
        with self._translating_errors():
            import sounddevice

            # PortAudio lists devices once. ALSA's default follows the sound server, but macOS's does not.
            if PortAudio._devices_are_stale:
                sounddevice._terminate()
                sounddevice._initialize()
            PortAudio._devices_are_stale = sys.platform == "darwin"
            self._stream: Any = sounddevice.RawOutputStream(SAMPLE_RATE, channels=1, dtype="int16", latency=BUFFER_S)
            self._stream.start()
        self._heard_by = 0.0

    def write(self, samples: Samples, cancelled: Event) -> None:
        # Writing only what fits never blocks, so a frozen sound server cannot hold this thread.
        progressed_at = time.monotonic()
        while len(samples) and not cancelled.is_set():
            with self._translating_errors():
                if room := min(self._stream.write_available, len(samples)):
                    self._stream.write(_pcm(samples[:room]))
                    samples, progressed_at = samples[room:], time.monotonic()
                    self._heard_by = max(self._heard_by, progressed_at) + room / SAMPLE_RATE
            if time.monotonic() - progressed_at > STALLED_AFTER_S:
                raise OutputError("the audio device stalled")
            if len(samples):
                cancelled.wait(_SLICE_S)

    def finish(self, cancelled: Event) -> bool:
        # Silence pushes the last word through, and starts a device that waits for a full buffer.
        remaining_s = min(self._heard_by - time.monotonic(), self._stream.latency)
        heard_by = time.monotonic() + remaining_s
        self.write(np.zeros(int(BUFFER_S * SAMPLE_RATE), np.float32), cancelled)
        cancelled.wait(heard_by - time.monotonic())
        return True

    def close(self) -> None:
        self._stream.close(ignore_errors=True)

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # OSError for a missing library, or sounddevice's own, which needs it
            PortAudio._devices_are_stale = "sounddevice" in sys.modules
            raise OutputError(f"PortAudio: {error}") from None


class SystemPlayer:
    def __init__(self, command: list[str]) -> None:
        self._name = os.path.basename(command[0])
        quiet = subprocess.DEVNULL
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, bufsize=0)
        except OSError as error:
            raise OutputError(f"{self._name}: {error.strerror}") from None
        assert self._process.stdin
        self._pipe = self._process.stdin
        os.set_blocking(self._pipe.fileno(), False)

    def write(self, samples: Samples, cancelled: Event) -> None:
        content, progressed_at = memoryview(_pcm(samples)), time.monotonic()
        while content and not cancelled.is_set():
            if select.select([], [self._pipe], [], _SLICE_S)[1]:
                try:
                    content, progressed_at = content[self._pipe.write(content) or 0 :], time.monotonic()
                except BrokenPipeError:
                    raise OutputError(f"{self._name} found no output") from None
            elif time.monotonic() - progressed_at > STALLED_AFTER_S:
                raise OutputError(f"{self._name} stalled")

    def finish(self, cancelled: Event) -> bool:
        self._pipe.close()
        deadline = time.monotonic() + 2 * STALLED_AFTER_S
        while self._process.poll() is None and not cancelled.wait(_SLICE_S):
            if time.monotonic() > deadline:
                raise OutputError(f"{self._name} stalled")
        if self._process.returncode:
            raise OutputError(f"{self._name} found no output")
        return False

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()


class Nowhere:
    """Takes as long as a loudspeaker would, for a machine that only serves a room's page."""

    def write(self, samples: Samples, cancelled: Event) -> None:
        cancelled.wait(len(samples) / SAMPLE_RATE)

    def finish(self, cancelled: Event) -> bool:
        return False

    def close(self) -> None:
        pass
