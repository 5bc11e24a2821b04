"""Changes to other programs' files: worked out first, so that they can be shown, and then made."""

import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from narrator import paths
from narrator.errors import NarratorError

# The files that narrator writes whole have this line. Without it a file is the user's.
OWNED_MARK = "Installed by narrator. Delete this line to keep your own edits."
BACKUP_SUFFIX = ".narrator-backup"
MAX_FILE_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None  # None for no file
    after: str | None

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "remove" if self.after is None else "change"


@dataclass
class Plan:
    root: Path  # Folders below this one are removed once they are empty
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def put(self, path: Path, content: str | None) -> None:
        """Plan for `path` to hold `content`, or for None to be gone."""
        if (before := read(path)) == content:
            return
        if before is not None and not os.access(path, os.W_OK):
            raise NarratorError(f"{path} is read-only; make it writable, and run this again")
        if re.search("[\ud800-\udfff]", content or ""):
            raise NarratorError(f"{path} cannot hold a path that is not UTF-8; rename narrator's folders")
        self.changes.append(Change(path, before, content))

    def put_unless_users(self, path: Path, content: str | None) -> None:
        if is_owned(path) or not os.path.lexists(path):
            self.put(path, content)
        elif content is not None:
            self.notes.append(f"{path} is your own file, and stays as it is.")

    def apply(self) -> None:
        for change in self.changes:
            if read(change.path) != change.before:
                raise NarratorError(f"{change.path} has changed in the meantime; run this again")
        for change in self.changes:
            try:
                if change.after is None:
                    self._delete(change.path)
                else:
                    _write(change.path, change.after)
            except OSError as error:
                raise NarratorError(f"cannot {change.verb} {change.path}: {error.strerror}") from None

    def _delete(self, path: Path) -> None:
        path.unlink()
        with suppress(OSError):
            for folder in path.parents[: len(path.parents) - len(self.root.parents) - 1]:
                folder.rmdir()


def read(path: Path) -> str | None:
    """The text with any byte-order mark and line ends as they are, since all of it is written back."""
    raw = _read_bytes(path)
    try:
        return None if raw is None else raw.decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NarratorError(f"{path}, line {line}: this is not UTF-8; save the file as UTF-8") from None


def is_owned(path: Path) -> bool:
    return OWNED_MARK.encode() in (_read_bytes(path) or b"")


def _read_bytes(path: Path) -> bytes | None:
    try:
        info = path.stat()
        if not stat.S_ISREG(info.st_mode) or info.st_size > MAX_FILE_BYTES:
            raise NarratorError(f"{path} must be a file of at most {MAX_FILE_BYTES >> 20} MB; move it away")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None


def _write(path: Path, content: str) -> None:
    """A file keeps its mode. A new one is private, since settings often hold keys."""
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600
    paths.write_atomically(str(path), content.encode(), mode)
