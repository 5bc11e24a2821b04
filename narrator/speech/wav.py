"""Turns a WAV into samples while it is still arriving."""

import itertools
import struct
from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE
from narrator.speech.synthesizer import Samples

MAX_HEADER_BYTES = 64 * 1024
_INTEGER, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# A writer that streams cannot know the length, and puts nought or something huge in its place.
_UNKNOWN_LENGTH_FROM = 0x7FFF0000


def decode(blocks: Iterable[bytes], source: str) -> Iterator[Samples]:
    blocks = iter(blocks)
    layout, length, first = _header(blocks, source)
    kind, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", layout)
    kind = int.from_bytes(layout[24:26], "little") if kind == _EXTENSIBLE else kind
    is_known = (kind == _INTEGER and bits in (8, 16, 24, 32)) or (kind == _FLOAT and bits in (32, 64))
    if not (is_known and 1 <= channels <= 8 and 4000 <= rate <= 384_000):
        raise NarratorError(f"{source} sent a kind of WAV that narrator cannot read; have it send 16-bit PCM")
    resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1, dtype="float32")
    remaining = length if 0 < length < _UNKNOWN_LENGTH_FROM else 2**63
    pending = b""
    for block in itertools.chain([first], blocks):
        pending += block[:remaining]
        remaining = max(0, remaining - len(block))
        whole = len(pending) - len(pending) % (channels * bits // 8)
        mono = _numbers(pending[:whole], kind, bits // 8).reshape(-1, channels).mean(axis=1)
        pending = pending[whole:]
        if (samples := resampler.resample_chunk(mono)).size:
            yield samples.clip(-1, 1)
    if (samples := resampler.resample_chunk(np.zeros(0, np.float32), last=True)).size:
        yield samples.clip(-1, 1)


def _header(blocks: Iterator[bytes], source: str) -> tuple[bytes, int, bytes]:
    """The format chunk, the stated length of the samples, and those of them that have been read."""
    head = b""
    for block in blocks:
        head += block
        if not b"RIFF".startswith(head[:4]):
            break
        layout, at = b"", 12
        while at + 8 <= len(head):
            name, length = struct.unpack_from("<4sI", head, at)
            if name == b"data" and len(layout) >= 16:
                return layout, length, head[at + 8 :]
            if name == b"fmt ":
                layout = head[at + 8 : at + 8 + length]
            at += 8 + length + length % 2
        if len(head) > MAX_HEADER_BYTES:
            break
    raise NarratorError(f"{source} did not send WAV audio; check that it can")


def _numbers(content: bytes, kind: int, width: int) -> Samples:
    if kind == _FLOAT:
        return np.asarray(np.nan_to_num(np.frombuffer(content, f"<f{width}")).clip(-1, 1), np.float32)
    if width == 1:
        return (np.frombuffer(content, np.uint8).astype(np.float32) - 128) / np.float32(128)
    top_two_bytes = np.frombuffer(content, np.uint8).reshape(-1, width)[:, -2:]
    return np.frombuffer(top_two_bytes.tobytes(), "<i2").astype(np.float32) / np.float32(32768)
