"""The sound of one caption: rendered once, and read by any number of listeners while it grows."""

import secrets
import struct
from collections.abc import AsyncGenerator

import numpy as np
from numpy.typing import NDArray

from narrator.events import SAMPLE_RATE
from narrator.room.feed import Signal

_UNKNOWN_SIZE = 0xFFFFFFFF
_BLOCK_BYTES = 64 * 1024


class Recording:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.is_finished = False
        self._pcm = bytearray()
        self._grown = Signal()

    def add(self, samples: NDArray[np.float32]) -> None:
        self._pcm += (samples.clip(-1, 1) * 32767).astype("<i2").tobytes()
        self._grown.send()

    def finish(self) -> None:
        self.is_finished = True
        self._grown.send()

    async def wav(self) -> AsyncGenerator[bytes, None]:
        yield _header(len(self._pcm) if self.is_finished else _UNKNOWN_SIZE)
        sent = 0
        while sent < len(self._pcm) or not self.is_finished:
            if block := bytes(self._pcm[sent : sent + _BLOCK_BYTES]):
                sent += len(block)
                yield block
            else:
                await self._grown.upcoming.wait()


def _header(size: int) -> bytes:
    """16-bit mono. The `wave` module cannot write one for sound that is still being made."""
    layout = struct.pack("<IHHIIHH", 16, 1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16)
    return b"RIFF%bWAVEfmt %bdata%b" % (
        struct.pack("<I", min(size + 36, _UNKNOWN_SIZE)),
        layout,
        struct.pack("<I", size),
    )
