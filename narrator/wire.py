"""The daemon's socket: a request is one line of JSON, and so is its reply."""

# The C halves of `json` and `socket`, whose Python halves would nearly double the time that the hook takes.
import _json
import _socket
import os

from narrator import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
MAX_LINE_BYTES = 2 * MAX_PAYLOAD_BYTES


class _JsonRules:
    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


def from_json(text: str) -> "Any":
    """Like `json.loads`."""
    text = text.strip()
    try:
        value, end = _json.make_scanner(_JsonRules)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError):  # What it raises for want of `json.JSONDecodeError`
        end = -1
    if end != len(text):
        raise ValueError("not valid JSON")
    return value


def to_json(value: object) -> bytes:
    """One line. Half of a surrogate pair, which a client can leave by cutting text, becomes a question mark."""
    encoder = _json.make_encoder(None, str, _json.encode_basestring, None, ": ", ", ", False, False, False)
    return "".join(encoder(value, 0)).encode(errors="replace") + b"\n"


def socket_path() -> str:
    return paths.runtime_file("daemon.sock")


def installed_at() -> float:
    """Tells a daemon that an upgrade has replaced it."""
    return os.stat(__file__).st_ctime


def encode(op: str, **fields: object) -> bytes:
    return to_json({"op": op, "version": VERSION, "installed_at": installed_at(), **fields})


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
    reply: dict[str, Any] = from_json(received.decode())
    if reply.get("retiring"):
        raise ConnectionRefusedError("the daemon has made way for a newer one")
    return reply
