"""What passes between the summarizer and the process that calls the model."""

import asyncio
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
CUT = "\n[...]\n"  # Stands for the middle of a long message
MAX_CHARS_PER_TOKEN = 8


class Call(Struct, frozen=True, kw_only=True):
    instructions: str
    text: str  # Redacted
    max_tokens: int
    key: str | None
    limit_s: float


class Reply(Struct, frozen=True, kw_only=True):
    sent: str  # The text as the model got it
    text: str
    is_cut_off: bool
    input_tokens: int
    output_tokens: int
    dollars: float


class Loaded(Struct, frozen=True, kw_only=True):
    provider: str = ""
    error: str = ""


def too_late(deadline_s: float) -> str:
    return f"the model did not reply within {deadline_s:g} s"


def send(writer: asyncio.StreamWriter, value: object) -> None:
    body = msgspec.msgpack.encode(value)
    writer.write(len(body).to_bytes(4) + body)


async def receive(reader: asyncio.StreamReader, kind: type[T]) -> T:
    """Raises EOFError or OSError once the other side has gone."""
    size = int.from_bytes(await reader.readexactly(4))
    return msgspec.msgpack.decode(await reader.readexactly(size), type=kind)
