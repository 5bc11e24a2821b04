"""An engine in its child process, under a time limit. Used from one thread."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection, Pipe
from threading import Event
from typing import Literal

import msgspec

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech import engines
from narrator.speech.worker import Job, Result

LOAD_LIMIT_S = 180
DOWNLOAD_LIMIT_S = 3600
_SLICE_S = 0.05


class EngineProcess:
    def __init__(self, settings: SpeechSettings) -> None:
        self.settings = settings
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._loaded_by: float | None = None  # None once it has loaded
        self._jobs = 0

    def start(self) -> Connection:
        """Begin loading, unless that is done or under way."""
        if self._child and self._loaded_by is None and self._child[0].poll() is not None:
            self.stop()
        if not self._child:
            ours, theirs = Pipe()
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "narrator.speech.worker", str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,  # Engines print the text that they are given
                    start_new_session=True,
                )
            self._child = process, ours
            ours.send_bytes(msgspec.msgpack.encode(self.settings))
            limit_s = DOWNLOAD_LIMIT_S if engines.needs_download(self.settings) else LOAD_LIMIT_S
            self._loaded_by = time.monotonic() + limit_s
        return self._child[1]

    def stop(self) -> None:
        if self._child:
            process, connection = self._child
            self._child = None
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            connection.close()

    def warm(self, voice: str, cancelled: Event) -> None:
        list(self._run("warm", "", voice, 1.0, cancelled))

    def stream(self, text: str, voice: str, speed: float, cancelled: Event) -> Iterator[bytes]:
        """float32 samples. Raises NarratorError when the engine fails, dies or goes quiet for too long."""
        return self._run("speak", text, voice, speed, cancelled)

    def _run(
        self, action: Literal["speak", "warm"], text: str, voice: str, speed: float, cancelled: Event
    ) -> Iterator[bytes]:
        try:
            connection = self.start()
            if not self._await_load(connection, cancelled):
                return
            self._jobs += 1
            connection.send_bytes(msgspec.msgpack.encode(Job(self._jobs, action, text, voice, speed)))
            limit_s = self.settings.timeout_s if action == "speak" else LOAD_LIMIT_S
            while result := self._receive(connection, time.monotonic() + limit_s, cancelled):
                if result.number != self._jobs or result.is_buffering:  # Another number is a cancelled job's tail
                    continue
                if result.error:
                    raise NarratorError(result.error)
                if not result.samples:
                    return
                yield result.samples
            if action == "speak":
                connection.send_bytes(msgspec.msgpack.encode(Job(0, "cancel")))
        except TimeoutError:
            self.stop()
            raise NarratorError(f"the {self.settings.engine} engine was cut off at its time limit") from None
        except (EOFError, OSError):
            self.stop()
            raise NarratorError(f"the {self.settings.engine} engine crashed") from None

    def _await_load(self, connection: Connection, cancelled: Event) -> bool:
        if self._loaded_by is not None:
            if not (result := self._receive(connection, self._loaded_by, cancelled)):
                return False
            if result.error:
                self.stop()
                raise NarratorError(result.error)
            self._loaded_by = None
        return True

    def _receive(self, connection: Connection, deadline: float, cancelled: Event) -> Result | None:
        while not cancelled.is_set():
            if connection.poll(_SLICE_S):
                return msgspec.msgpack.decode(connection.recv_bytes(), type=Result)
            if time.monotonic() > deadline:
                raise TimeoutError
        return None
