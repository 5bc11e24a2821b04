"""The speaking token, which scripts use. It lasts until it is renewed, unlike a room's link."""

import fcntl
import os
import secrets
from pathlib import Path

from narrator import paths


def _path() -> Path:
    return Path(paths.state_file("api-token"))


def stored() -> str:
    """Empty until someone has asked for one."""
    try:
        return _path().read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError:
        return ""


def issue(renew: bool = False) -> str:
    folder = os.open(paths.private_dir(paths.state_dir()), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # Two scripts that both ask first must get the same one
        if renew or not stored():
            paths.write_atomically(str(_path()), f"{secrets.token_urlsafe(32)}\n".encode())
        return stored()
    finally:
        os.close(folder)


def matches(given: str, token: str) -> bool:
    return bool(token) and secrets.compare_digest(given.encode(errors="replace"), token.encode())
