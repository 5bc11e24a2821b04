"""Synthesized speech on disk: a file per hash, and the least recently used go first."""

import contextlib
import hashlib
import logging
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from narrator import paths
from narrator.config.settings import CacheSettings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The version is part of the key, so a change in format or in sound never reads older entries.
FORMAT_VERSION = 1
_SUFFIX = ".pcm"  # 16-bit samples, then their CRC-32
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Usage:
    entries: int
    megabytes: float


def key(*everything_that_changes_the_sound: object) -> str:
    return hashlib.sha256(msgspec.json.encode([FORMAT_VERSION, *everything_that_changes_the_sound])).hexdigest()[:32]


def get(name: str) -> "NDArray[np.float32] | None":
    import numpy as np

    try:
        content = _path(name).read_bytes()
        os.utime(_path(name))
    except OSError:
        return None
    if len(content) <= 4 or content[-4:] != _checksum(content[:-4]):
        log.warning("a damaged cache entry is being made again")
        return None
    samples: NDArray[np.float32] = np.frombuffer(content[:-4], "<i2") / np.float32(32767)
    return samples


def put(name: str, samples: "NDArray[np.float32]", limits: CacheSettings) -> None:
    content = (samples.clip(-1, 1) * 32767).round().astype("<i2").tobytes()
    try:
        paths.private_dir(paths.audio_cache_dir())
        paths.write_atomically(str(_path(name)), content + _checksum(content))
        _evict(limits)
    except OSError as error:
        log.warning("cannot cache audio: %s", error.strerror)


def usage() -> Usage:
    files = _files()
    return Usage(len(files), round(sum(size for _, size, _ in files) / 2**20, 2))


def clear() -> None:
    for _, _, file in _files():
        Path(file).unlink(missing_ok=True)


def _evict(limits: CacheSettings) -> None:
    kept_bytes = 0
    for count, (_, size, file) in enumerate(sorted(_files(), reverse=True), 1):
        kept_bytes += size
        if count > limits.max_entries or kept_bytes > limits.max_mb * 2**20:
            Path(file).unlink(missing_ok=True)


def _files() -> list[tuple[int, int, str]]:
    """Each file's last use, size and path."""
    found = []
    with contextlib.suppress(FileNotFoundError):
        for entry in os.scandir(paths.audio_cache_dir()):
            with contextlib.suppress(FileNotFoundError):
                found.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    return found


def _path(name: str) -> Path:
    return Path(paths.audio_cache_dir(), name + _SUFFIX)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")
