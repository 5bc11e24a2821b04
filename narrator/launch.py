"""Getting a request to the daemon without ever waiting long, and starting exactly one daemon if none runs."""

import fcntl
import os
import sys
import time

from narrator import paths, spool, wire

LOCK_FD = 3  # Where a started daemon finds the lock that its starter took
ACK_TIMEOUT_S = 0.3
_WAKE_TIMEOUT_S = 0.05
_CARRY_FOR_S = 60


def deliver(line: bytes) -> None:
    """A request may arrive both ways, so the daemon drops those whose id it has seen."""
    try:
        wire.exchange(line, ACK_TIMEOUT_S)
    except OSError:
        paths.runtime_file("")  # Raises if there is nowhere for a daemon to listen
        try:
            spool.add(line)
        except OSError:
            _carry(line)
        # A daemon that came up a moment ago may have read the spool just before this entry was in it.
        # One that is going down may have held the lock a moment longer than the socket.
        if not start_daemon() and not wake():
            start_daemon()


def _carry(line: bytes) -> None:
    """With no room on the disk, a process of its own holds the request until a daemon listens."""
    if os.fork():
        return
    try:
        _detach(keep=2)
        deadline = time.monotonic() + _CARRY_FOR_S
        while not wake() and time.monotonic() < deadline:
            time.sleep(0.05)
        wire.exchange(line, _CARRY_FOR_S)
    finally:
        os._exit(0)


def wake() -> bool:
    """Have a running daemon look at the switch and the spool."""
    try:
        wire.exchange(wire.encode("wake"), _WAKE_TIMEOUT_S)
    except OSError:
        return False
    return True


def take_lock() -> int | None:
    """The lock's file descriptor, or None while a daemon holds it. The kernel frees it when its holder dies."""
    lock = os.open(paths.runtime_file("daemon.lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


def start_daemon() -> bool:
    """Start one, detached, unless one is running or starting."""
    lock = take_lock()
    if lock is None:
        return False
    os.ftruncate(lock, 0)  # It holds the last daemon's process id
    if os.fork() == 0:
        try:
            _become_daemon(lock)
        finally:
            os._exit(1)
    os.close(lock)
    return True


def _detach(keep: int) -> None:
    """Close every file descriptor above `keep`: clients wait for whoever holds the hook's pipes open."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.closerange(keep + 1, 1024)


def _become_daemon(lock: int) -> None:
    os.dup2(lock, LOCK_FD)
    os.set_inheritable(LOCK_FD, True)
    _detach(keep=LOCK_FD)
    for name in ("NARRATOR_HOME", "NARRATOR_MODELS"):
        if os.environ.get(name):
            os.environ[name] = os.path.abspath(os.path.expanduser(os.environ[name]))
    os.chdir("/")
    os.execv(sys.executable, [sys.executable, "-P", "-m", "narrator.daemon"])
