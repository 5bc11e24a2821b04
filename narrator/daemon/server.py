"""The socket and the spool: two ways in for the same requests."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from narrator import spool, wire
from narrator.daemon.tasks import Tasks
from narrator.errors import NarratorError

READ_WITHIN_S = 10
_REMEMBERED_IDS = 5000
log = logging.getLogger(__name__)


class Request(msgspec.Struct, frozen=True, kw_only=True):
    """The fields of every request. An operation's own fields are in the subclass that its handler takes."""

    op: str
    version: int
    installed_at: float = 0
    id: str = ""


Handler = Callable[[Any], Any]


class Server:
    def __init__(self, tasks: Tasks, before_each: Callable[[], None], on_refusal: Callable[[str], None]) -> None:
        self._tasks, self._before_each, self._on_refusal = tasks, before_each, on_refusal
        self._handlers: dict[str, tuple[type[Request], Handler]] = {}
        self._seen: dict[str, None] = {}
        self._installed_at = wire.installed_at()
        self._listener: asyncio.Server | None = None
        self.on_outdated: Callable[[], None] = lambda: None

    def handle(self, op: str, kind: type[Request], handler: Handler) -> None:
        """A handler returns the reply's `result`, or an awaitable of it."""
        self._handlers[op] = kind, handler

    def is_new(self, event_id: str) -> bool:
        """A hook that waited in vain for its reply also spools its request."""
        if event_id in self._seen:
            return False
        self._seen[event_id] = None
        if len(self._seen) > _REMEMBERED_IDS:
            del self._seen[next(iter(self._seen))]
        return True

    async def start(self) -> None:
        Path(wire.socket_path()).unlink(missing_ok=True)  # Stale, since this process holds the lock
        self._listener = await asyncio.start_unix_server(
            self._serve, wire.socket_path(), limit=wire.MAX_LINE_BYTES, backlog=512
        )
        spool.sweep_drafts()
        self.read_spool()

    def close(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None
            Path(wire.socket_path()).unlink(missing_ok=True)

    def read_spool(self) -> None:
        for entry in spool.waiting():
            try:
                result = self._dispatch(Path(entry).read_bytes())
                if inspect.iscoroutine(result):
                    self._tasks.start(result)
            except FileNotFoundError:
                continue  # A hook made room
            except (NarratorError, OSError) as error:
                self._on_refusal(f"a spooled event was refused: {error}")
            except Exception:
                log.exception("a spooled event failed")
            spool.remove(entry)
        if spool.take_overflow():
            self._on_refusal(f"the spool was full ({spool.MAX_ENTRIES} events), and the oldest were dropped")

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            async with asyncio.timeout(READ_WITHIN_S):
                line = await reader.readuntil(b"\n")
            writer.write(msgspec.json.encode(await self._answer(line)) + b"\n")
            await writer.drain()
        except asyncio.LimitOverrunError:
            self._on_refusal(f"a request was over {wire.MAX_LINE_BYTES >> 20} MB")
            writer.write(b'{"error": "the request is too large"}\n')
        except (asyncio.IncompleteReadError, OSError):
            pass  # A hook that gave up has spooled its request
        finally:
            writer.close()
        if self._listener:
            self.read_spool()

    async def _answer(self, line: bytes) -> dict[str, object]:
        try:
            if not self._listener or self._is_outdated_by(line):
                self.on_outdated()
                return {"retiring": True}
            self.read_spool()  # What is there happened first
            result = self._dispatch(line)
            return {"result": await result if inspect.isawaitable(result) else result}
        except NarratorError as error:
            return {"error": str(error)}
        except Exception:
            log.exception("a request failed")
            return {"error": "a fault in narrator; see the daemon's log"}

    def _is_outdated_by(self, line: bytes) -> bool:
        request = _decode(line, Request)
        return request.installed_at > self._installed_at or request.version > wire.VERSION

    def _dispatch(self, line: bytes) -> Any:
        op = _decode(line, Request).op
        if op not in self._handlers:
            raise NarratorError("the request names no known operation")
        kind, handler = self._handlers[op]
        request = _decode(line, kind)
        if request.id and not self.is_new(request.id):
            return None
        self._before_each()
        return handler(request)


def _decode(line: bytes, kind: type[Request]) -> Request:
    try:
        return msgspec.json.decode(line, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        log.warning("a request was malformed (%s)", type(error).__name__)
        raise NarratorError("the request is malformed") from None
