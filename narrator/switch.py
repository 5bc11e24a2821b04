"""The state file `tts-state`: `on`, `off`, or `off until <Unix time>` for a snooze. A missing file means on."""

import os
import time

from narrator import paths
from narrator.errors import NarratorError

FILE_NAME = "tts-state"


def path() -> str:
    return paths.state_file(FILE_NAME)


def off_until() -> float:
    """When narration resumes: 0 if it is on, infinity if it is off for good."""
    try:
        with open(path(), encoding="utf-8-sig", errors="replace") as file:
            words = file.read(200).lower().split()
    except (FileNotFoundError, NotADirectoryError):
        return 0
    match words:
        case [] | ["on"]:
            return 0
        case ["off"]:
            return float("inf")
        case ["off", "until", moment] if moment.isdecimal():
            return float(moment) if float(moment) > time.time() else 0
    raise NarratorError(f"{path()} must hold `on` or `off`, as UTF-8 text; run `narrator on` or `narrator off`")


def is_on() -> bool:
    """A file that cannot be understood counts as off: someone wrote it, most likely to get silence."""
    try:
        return not off_until()
    except (NarratorError, OSError):
        return False


def revision() -> int:
    """Changes with every flip, so the daemon notices an off and on that it slept through."""
    try:
        return os.stat(path()).st_mtime_ns
    except OSError:
        return 0


def turn(on: bool) -> None:
    if not (on and is_on()):
        _write("on" if on else "off")
    elif not os.path.exists(path()):
        _write("on")
        os.utime(path(), ns=(0, 0))  # It was on already, so this is no new revision


def snooze(seconds: float) -> None:
    _write(f"off until {round(time.time() + seconds)}")


def _write(state: str) -> None:
    paths.private_dir(paths.state_dir())
    paths.write_atomically(path(), f"{state}\n".encode())
