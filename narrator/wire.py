"""The daemon's socket: a request is one line of JSON, and so is its reply."""

import _socket  # `socket` also imports enum and selectors, which the hook has no time for
import json
import os

from narrator import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
MAX_LINE_BYTES = 2 * MAX_PAYLOAD_BYTES


def socket_path() -> str:
    return paths.runtime_file("daemon.sock")


def installed_at() -> float:
    """Tells a daemon that an upgrade has replaced it."""
    return os.stat(__file__).st_ctime


def encode(op: str, **fields: object) -> bytes:
    request = {"op": op, "version": VERSION, "installed_at": installed_at(), **fields}
    # Half of a surrogate pair, which a client can leave by cutting text, becomes a question mark.
    return json.dumps(request, ensure_ascii=False).encode(errors="replace") + b"\n"


def exchange(line: bytes, timeout_s: float | None) -> "dict[str, Any]":
    """Send one request and return its reply. Raises OSError if no daemon answers in time."""
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(timeout_s)
        connection.connect(socket_path())
        connection.sendall(line)
        received = bytearray()
        while not received.endswith(b"\n"):
            if not (block := connection.recv(65536)):
                raise ConnectionResetError("the daemon closed the connection")
            received += block
    finally:
        connection.close()
    reply: dict[str, Any] = json.loads(received)
    if reply.get("retiring"):
        raise ConnectionRefusedError("the daemon has made way for a newer one")
    return reply
