"""Commands' side of the socket."""

import contextlib
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from narrator import launch, paths, wire
from narrator.errors import NarratorError

START_WITHIN_S = 30
ANSWER_WITHIN_S = 2


def ask(op: str, timeout_s: float | None = ANSWER_WITHIN_S, **fields: object) -> Any:
    """The daemon's answer. Raises OSError if none comes."""
    reply = wire.exchange(wire.encode(op, **msgspec.to_builtins(fields)), timeout_s)
    if "error" in reply:
        raise NarratorError(reply["error"])
    return reply["result"]


def request(op: str, **fields: object) -> Any:
    """Ask, starting a daemon if need be, and wait as long as the answer takes."""
    ensure_daemon()
    try:
        return ask(op, None, **fields)
    except OSError:
        raise NarratorError(f"the daemon stopped before it answered; see {paths.log_file()}") from None


def is_answering() -> bool:
    try:
        ask("wake")
    except OSError:
        return False
    return True


def ensure_daemon() -> None:
    starts = 0
    deadline = time.monotonic() + START_WITHIN_S
    while True:
        try:
            ask("wake", 5)
            return
        except TimeoutError:
            raise NarratorError("the daemon does not answer; run `narrator daemon stop`, then try again") from None
        except OSError:
            starts += launch.start_daemon()
        if starts > 2 or time.monotonic() > deadline:
            raise NarratorError(f"the daemon did not start; see {paths.log_file()}, or run `narrator daemon run`")
        time.sleep(0.01)


def daemon_pid() -> int | None:
    """Of the process that holds the lock, whether or not it answers. 0 while it is starting."""
    if not _is_locked():
        return None
    written = Path(paths.runtime_file("daemon.lock")).read_text(errors="replace").strip()
    return int(written) if written.isdecimal() else 0


def stop_daemon() -> bool:
    """False if none was running."""
    if not _is_locked():
        return False
    for _ in range(50):  # One that is starting does not listen yet
        try:
            ask("stop")
        except TimeoutError:
            break
        except OSError:
            pass
        if _within(0.1, lambda: not _is_locked()):
            return True
    if pid := daemon_pid():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    if not _within(5, lambda: not _is_locked()):
        raise NarratorError(f"the daemon would not stop; end whatever holds {paths.runtime_file('daemon.lock')}")
    return True


def _is_locked() -> bool:
    lock = launch.take_lock()
    if lock is not None:
        os.close(lock)
    return lock is None


def _within(seconds: float, condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
