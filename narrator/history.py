"""The record of briefings and their fates, in SQLite. It is also the queue's memory across a restart."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

from narrator import paths
from narrator.errors import NarratorError
from narrator.events import REPLAYABLE, Briefing

FORMAT_VERSION = 1
KEEP_S = 30 * 86_400
MAX_ROWS = 200_000
_PRUNE_EVERY_S = 3600
_COLUMNS = Briefing.__struct_fields__
_NAMES = ", ".join(f'"{name}"' for name in _COLUMNS)
_UNSPOKEN = "fate IN ('queued', 'held')"
_SCHEMA = f"""
BEGIN;
CREATE TABLE briefings (
    id TEXT PRIMARY KEY, time REAL, agent TEXT, session TEXT, project TEXT, event TEXT, summary TEXT,
    outcome TEXT, needs_user INTEGER, "by" TEXT, fate TEXT, reason TEXT, host TEXT
);
CREATE INDEX by_time ON briefings (time);
CREATE INDEX unspoken ON briefings (time) WHERE {_UNSPOKEN};
CREATE TABLE notes (topic TEXT, key TEXT, value TEXT, PRIMARY KEY (topic, key));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
T = TypeVar("T")
log = logging.getLogger(__name__)


class Usage(msgspec.Struct, frozen=True):
    """What one summary model has cost so far."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0


def path() -> str:
    return paths.state_file("history.db")


class History:
    """Reading, for commands: a fault is an error."""

    def __init__(self) -> None:
        self._connection: sqlite3.Connection | None = None

    def recent(self, limit: int) -> list[Briefing]:
        return self._briefings("ORDER BY time DESC, rowid DESC LIMIT ?", limit)

    def latest_of_each_session(self, since: float) -> list[Briefing]:
        """How each session's last turn ended, oldest first."""
        ends = "briefings WHERE time > ? AND event IN ('turn_end', 'error') AND summary != ''"
        latest = f"SELECT rowid AS latest, max(time) FROM {ends} GROUP BY host, agent, session"
        return self._briefings(f"WHERE rowid IN (SELECT latest FROM ({latest})) ORDER BY time", since)

    def unspoken(self) -> list[Briefing]:
        return self._briefings(f"WHERE {_UNSPOKEN} ORDER BY time")

    def get(self, briefing_id: str) -> Briefing | None:
        return next(iter(self._briefings("WHERE id = ?", briefing_id)), None)

    def replayable(self, nth_last: int) -> Briefing | None:
        query = f"WHERE event IN {REPLAYABLE} AND summary != ''"
        rows = self._briefings(f"{query} ORDER BY time DESC, rowid DESC LIMIT 1 OFFSET ?", nth_last - 1)
        return next(iter(rows), None)

    def notes(self, topic: str, kind: type[T]) -> dict[str, T]:
        """Small things that must outlive the daemon: sessions, spending, when the last digest was."""
        found = {}
        for key, value in self._run("SELECT key, value FROM notes WHERE topic = ?", (topic,)):
            try:
                found[key] = msgspec.json.decode(value, type=kind)
            except msgspec.DecodeError:
                log.warning("skipped a damaged note on %s", topic)
        return found

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _briefings(self, clause: str, *values: object) -> list[Briefing]:
        rows = self._run(f"SELECT {_NAMES} FROM briefings {clause}", values)
        tables = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
        try:
            return msgspec.convert(tables, list[Briefing], strict=False)
        except msgspec.ValidationError:
            return self._on_fault(sqlite3.DatabaseError("a row is damaged"))

    def _run(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            self._connection = self._connection or self._connect()
            return self._connection.execute(query, values).fetchall() if self._connection else []
        except (sqlite3.Error, OSError, NarratorError) as error:
            return self._on_fault(error)

    def _connect(self) -> sqlite3.Connection | None:
        if not os.path.exists(path()):
            return None
        connection = sqlite3.connect(f"file:{quote(os.fsencode(path()))}?mode=rw", uri=True)
        return connection if _checked_version(connection) else None

    def _on_fault(self, error: Exception) -> list[Any]:
        if isinstance(error, NarratorError):
            raise error
        fix = "; the daemon sets it aside and starts a new one" if _is_damage(error) else ""
        raise NarratorError(f"cannot read {path()}: {error}{fix}")


class Recorder(History):
    """Reading and writing, for the daemon: a fault is logged, since it must not stop the speech."""

    def __init__(self) -> None:
        super().__init__()
        self.fault = ""
        self._pruned_at = 0.0

    def save(self, briefing: Briefing) -> None:
        slots = ", ".join("?" * len(_COLUMNS))
        updates = ", ".join(f'"{name}" = excluded."{name}"' for name in _COLUMNS[1:])
        self._write(
            f"INSERT INTO briefings ({_NAMES}) VALUES ({slots}) ON CONFLICT (id) DO UPDATE SET {updates}",
            msgspec.structs.astuple(briefing),
        )

    def note(self, topic: str, key: str, value: object) -> None:
        self._write("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (topic, key, msgspec.json.encode(value).decode()))

    def count_usage(self, model: str, input_tokens: int, output_tokens: int, dollars: float) -> None:
        before = msgspec.structs.astuple(self.notes("usage", Usage).get(model, Usage()))
        added = (1, input_tokens, output_tokens, dollars)
        self.note("usage", model, Usage(*(old + new for old, new in zip(before, added, strict=True))))

    def forget(self, topic: str, keys: Iterable[str]) -> None:
        for key in keys:
            self._write("DELETE FROM notes WHERE topic = ? AND key = ?", (topic, key))

    def prune(self, now: float) -> None:
        if abs(now - self._pruned_at) < _PRUNE_EVERY_S:
            return
        self._pruned_at = now
        oldest_kept = "SELECT time FROM briefings ORDER BY time DESC LIMIT 1 OFFSET ?"
        self._run(
            f"DELETE FROM briefings WHERE time < max(?, coalesce(({oldest_kept}), 0))", (now - KEEP_S, MAX_ROWS - 1)
        )

    def _write(self, query: str, values: Sequence[object]) -> None:
        self.fault = ""
        self._run(query, values)
        if self.fault and not self._connection:  # A damaged file was set aside, so a new one can take this
            self._run(query, values)

    def _connect(self) -> sqlite3.Connection:
        paths.private_dir(paths.state_dir())
        os.close(os.open(path(), os.O_CREAT | os.O_RDWR, 0o600))
        connection = sqlite3.connect(path(), isolation_level=None, timeout=0.2)
        is_new = not _checked_version(connection)
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if is_new:
            connection.executescript(_SCHEMA)
        return connection

    def _on_fault(self, error: Exception) -> list[Any]:
        self.fault = f"the history cannot be kept: {error}"
        if _is_damage(error):
            self.close()
            self.fault = f"the history was damaged ({error}), and is now {path()}.damaged"
            for suffix in ("", "-wal", "-shm"):
                if os.path.exists(path() + suffix):
                    os.replace(path() + suffix, f"{path()}.damaged{suffix}")
        log.error("%s", self.fault)
        return []


def _checked_version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        connection.close()
        raise NarratorError(f"{path()} was written by a newer narrator; upgrade, or move the file away")
    return version


def _is_damage(error: Exception) -> bool:
    # A full disk or a lock is an OperationalError, which is a subclass.
    return type(error) is sqlite3.DatabaseError
