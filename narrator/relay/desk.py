"""Both ends of the desk's socket: a line of messages in, a line of receipts out.

Unlike the daemon's own socket it is safe to forward, since it answers no question and takes no order.
"""

import asyncio
import contextlib
import logging
import os
import stat
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from narrator import paths
from narrator.errors import NarratorError
from narrator.relay import messages
from narrator.relay.messages import AnyMessage

MAX_BATCH = 200
MAX_LINE_BYTES = 8 * 1024 * 1024
MAX_CONNECTIONS = 32
READ_WITHIN_S = 10
_STALE_AFTER_S = 2  # A socket refuses connections for a moment after it is made
_RECONNECT = "run `narrator remote connect` at the desk"
Reason = Annotated[str, Meta(max_length=300)]
log = logging.getLogger(__name__)


class Receipt(Struct, frozen=True):
    fate: Literal["spoken", "muted", "expired", "failed"] = "spoken"
    reason: Reason = "handed to the desk"


class Reply(Struct, frozen=True, kw_only=True):
    receipts: list[Receipt] = []
    is_on: bool = True
    error: Reason = ""  # Nothing was taken


class _Batch(Struct):
    messages: Annotated[list[msgspec.Raw], Meta(max_length=MAX_BATCH)]  # Raw, so that a bad one spoils no other


def socket_path() -> str:
    """Alone in its folder, which a container can therefore mount."""
    return os.path.join(paths.private_dir(paths.runtime_file("desk")), "desk.sock")


class Listener:
    def __init__(self, before_each: Callable[[], bool], take: Callable[[AnyMessage], Receipt]) -> None:
        """`before_each` tells whether narration is on, or refuses the batch with a NarratorError."""
        self._before_each, self._take = before_each, take
        self._server: asyncio.Server | None = None
        self._connections = 0

    async def start(self) -> None:
        Path(socket_path()).unlink(missing_ok=True)
        self._server = await asyncio.start_unix_server(self._serve, socket_path(), limit=MAX_LINE_BYTES)

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
            Path(socket_path()).unlink(missing_ok=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections += 1
        try:
            async with asyncio.timeout(READ_WITHIN_S):
                reply = await self._answer(reader)
                writer.write(msgspec.json.encode(reply) + b"\n")
                await writer.drain()
        except (asyncio.IncompleteReadError, OSError):
            pass  # The sender keeps whatever has no receipt
        finally:
            self._connections -= 1
            writer.close()

    async def _answer(self, reader: asyncio.StreamReader) -> Reply:
        try:
            if self._connections > MAX_CONNECTIONS:
                raise NarratorError(f"{MAX_CONNECTIONS} other connections are open")
            try:
                line = await reader.readuntil(b"\n")
            except asyncio.LimitOverrunError:
                raise NarratorError(f"the request is over {MAX_LINE_BYTES >> 20} MB") from None
            if not self._server:
                raise ConnectionAbortedError  # The next daemon takes it
            batch = messages.decode_versioned(line, _Batch)
            return Reply(is_on=self._before_each(), receipts=[self._receipt(raw) for raw in batch.messages])
        except NarratorError as error:
            log.warning("refused a request from another machine: %s", error)
            return Reply(error=str(error))

    def _receipt(self, raw: msgspec.Raw) -> Receipt:
        try:
            return self._take(messages.decode(raw, AnyMessage))  # type: ignore[arg-type]
        except NarratorError as error:
            log.warning("skipped a message from another machine: %s", error)
            return Receipt("failed", f"the desk refused it: {error}")
        except Exception:
            log.exception("a message from another machine failed")
            return Receipt("failed", "a fault in narrator; see the desk's log")


async def send(path: str, batch: Sequence[AnyMessage], timeout_s: float) -> Reply:
    """A receipt for each message. Raises NarratorError, with the cause and its fix, if there are none."""
    path = os.path.expanduser(path)
    request = msgspec.json.encode({"version": messages.VERSION, "messages": batch}) + b"\n"
    try:
        _check_owner(path)
        async with asyncio.timeout(timeout_s):
            reader, writer = await asyncio.open_unix_connection(path, limit=MAX_LINE_BYTES)
            with contextlib.closing(writer):
                writer.write(request)
                reply = messages.decode(await reader.readuntil(b"\n"), Reply)
    except FileNotFoundError:
        raise NarratorError(
            f"there is no socket at {path}; {_RECONNECT}, or for a container `narrator daemon start`"
        ) from None
    except ConnectionRefusedError:
        _remove_if_stale(path)
        raise NarratorError(f"nothing listens on {path} any more; {_RECONNECT}") from None
    except TimeoutError:
        raise NarratorError(f"the desk does not answer on {path}, and may be asleep; {_RECONNECT}") from None
    except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError):
        raise NarratorError(
            "the tunnel is up, but the desk's daemon is not; run `narrator daemon start` there"
        ) from None
    except OSError as error:
        raise NarratorError(f"cannot open {path}: {error.strerror or error}") from None
    if reply.error or len(reply.receipts) != len(batch):
        raise NarratorError(
            f"the desk refused the events ({reply.error or 'no receipt'}); "
            "check that the socket forwarded is the one that `narrator remote socket` prints"
        )
    return reply


def _check_owner(path: str) -> None:
    """In a folder such as /tmp, anyone can take the name while the tunnel is down."""
    info = os.stat(path)
    if not stat.S_ISSOCK(info.st_mode):
        raise NarratorError(f"{path} is not a socket; correct remote.socket")
    if os.stat(os.path.dirname(path)).st_mode & stat.S_IWOTH and info.st_uid != os.getuid():
        raise NarratorError(f"{path} belongs to another user; keep the socket in a private folder")


def _remove_if_stale(path: str) -> None:
    """sshd leaves its socket behind, and by default will not forward to a name that exists."""
    with contextlib.suppress(OSError):
        if time.time() - os.stat(path).st_mtime > _STALE_AFTER_S:
            os.unlink(path)
