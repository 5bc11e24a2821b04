"""Requests that no daemon took, kept until one does. The only place where unredacted text rests."""

import os
import time

from narrator import paths

MAX_ENTRIES = 1000
MAX_BYTES = 128 * 1024 * 1024
_SUFFIX = ".request"
_OVERFLOW_MARK = "overflowed"
_ABANDONED_AFTER_S = 60


def _folder() -> str:
    return paths.private_dir(paths.runtime_file("spool"))


def waiting() -> list[str]:
    """The entries' paths, oldest first."""
    folder = _folder()
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(_SUFFIX)]


def add(line: bytes) -> None:
    """When the spool is full the oldest entries go, since the newest say how things stand."""
    entries = waiting()
    total_bytes = len(line) + sum(map(_size, entries))
    while entries and (len(entries) >= MAX_ENTRIES or total_bytes > MAX_BYTES):
        total_bytes -= _size(entries[0])
        remove(entries.pop(0))
        paths.write_atomically(os.path.join(_folder(), _OVERFLOW_MARK), b"")
    name = f"{time.time_ns():020}-{os.getpid()}-{len(line)}{_SUFFIX}"
    paths.write_atomically(os.path.join(_folder(), name), line)


def _size(entry: str) -> int:
    size = entry.removesuffix(_SUFFIX).rpartition("-")[2]
    return int(size) if size.isdecimal() else 0


def remove(entry: str) -> bool:
    try:
        os.unlink(entry)
    except FileNotFoundError:
        return False
    return True


def take_overflow() -> bool:
    """Whether entries were dropped since this was last asked."""
    return remove(os.path.join(_folder(), _OVERFLOW_MARK))


def sweep_drafts() -> None:
    """Delete what a hook that was killed in mid-write left behind."""
    for entry in os.scandir(_folder()):
        written_ns = entry.name.partition("-")[0]
        is_fresh = written_ns.isdecimal() and time.time() - int(written_ns) / 1e9 < _ABANDONED_AFTER_S
        if entry.name.endswith(".tmp") and not is_fresh:
            remove(entry.path)
