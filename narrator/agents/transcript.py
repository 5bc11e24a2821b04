"""Finds how a turn ended, reading a JSONL transcript from its end."""

import json
import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, BinaryIO, Literal

from msgspec import Struct

from narrator.errors import NarratorError
from narrator.events import EventKind

MAX_SCAN_BYTES = 64 * 1024 * 1024
MAX_LINE_BYTES = 16 * 1024 * 1024
FLUSH_WAIT_S = 2.0
_SETTLE_S = 0.3  # Clients flush about every tenth of a second
_BLOCK_BYTES = 64 * 1024

Record = dict[str, Any]
_EARLY_ENDS: dict[str, EventKind] = {"error": "error", "cancel": "interrupt"}


class Step(Struct, frozen=True, kw_only=True):
    """One line of a transcript, in terms that fit every client."""

    # `work` is a tool's call or result. `close` is bookkeeping that follows a turn's hooks.
    kind: Literal["prompt", "work", "text", "error", "cancel", "close"]
    time: float = 0
    text: str = ""
    message: str = ""  # Equal on the blocks of one message
    turn: str = ""
    maybe_interim: bool = False  # Nothing says whether a tool call follows this text
    has_plan: bool = False


class Ending(Struct, frozen=True, kw_only=True):
    text: str = ""
    kind: EventKind = "turn_end"
    has_plan: bool = False
    time: float = 0
    doubt_s: float = 0  # How long after the turn's hook lines that are not yet flushed could change this


def ending(steps: Iterable[Step], until: float = float("inf"), turn: str = "") -> Ending:
    """How the turn that was under way at `until` ended. `steps` come newest first."""
    blocks: list[Step] = []
    doubt_s = 0.0
    for step in _without_later_turns(steps, until):
        if turn and step.turn not in ("", turn):
            return Ending(doubt_s=FLUSH_WAIT_S)
        if step.kind == "close":
            if step.time < until and not blocks:  # Closed before the hook ran, so likely the turn before
                doubt_s = FLUSH_WAIT_S
        elif not blocks and step.kind in ("prompt", "work"):
            return Ending(doubt_s=FLUSH_WAIT_S)
        elif not blocks or (step.kind == "text" and step.message and step.message == blocks[0].message):
            blocks.append(step)
        else:
            break
    if not blocks:
        return Ending(doubt_s=FLUSH_WAIT_S)
    last = blocks[0]
    text = "\n\n".join(block.text for block in reversed(blocks) if block.text.strip())
    doubt_s = max(doubt_s, _SETTLE_S * last.maybe_interim) if text else FLUSH_WAIT_S
    kind = _EARLY_ENDS.get(last.kind, "turn_end")
    return Ending(text=text, kind=kind, has_plan=last.has_plan, time=last.time, doubt_s=doubt_s)


def _without_later_turns(steps: Iterable[Step], until: float) -> Iterator[Step]:
    """An event that waited in the spool is read after newer turns were appended."""
    later: list[Step] = []
    for step in steps:
        if step.time <= until:
            yield from later
            later.clear()
            yield step
        elif step.kind == "prompt":
            later.clear()
        else:
            later.append(step)
    yield from later


def records_from_end(path: str) -> Iterator[Record]:
    """Newest first. Lines that are torn, oversized or not JSON objects are passed over."""
    with opened(path) as file:
        for line in _lines_from_end(file):
            if record := decode(line):
                yield record


def first_record(path: str) -> Record:
    with opened(path) as file:
        return decode(file.readline(MAX_LINE_BYTES))


def opened(path: str) -> BinaryIO:
    if not os.path.isfile(path):  # Opening a named pipe would block
        raise NarratorError(f"there is no transcript at {path}" if path else "the agent named no transcript")
    try:
        return open(path, "rb")
    except OSError as error:
        raise NarratorError(f"cannot read the transcript {path}: {error.strerror}") from None


def _lines_from_end(file: BinaryIO) -> Iterator[bytes]:
    position = file.seek(0, os.SEEK_END)
    floor = position - MAX_SCAN_BYTES
    pieces: list[bytes] = []  # Of the line that is being read, its end first
    while position > max(floor, 0):
        start = file.seek(max(position - _BLOCK_BYTES, 0))
        head, *lines = file.read(position - start).split(b"\n")
        position = start
        for line in reversed(lines):
            yield b"".join([line, *reversed(pieces)])
            pieces = []
        if len(pieces) * _BLOCK_BYTES < MAX_LINE_BYTES:
            pieces.append(head)
        else:
            pieces[0] = b"\0"  # No longer JSON
    yield b"".join(reversed(pieces))


def decode(raw: bytes) -> Record:
    try:
        return mapping(json.loads(raw.decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return {}


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    """Half of a surrogate pair, which JSON allows and UTF-8 does not, becomes a question mark."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def text_of(content: object) -> str:
    """A message's text, whether it is a string or a list of blocks."""
    shown = (string(block.get("text")) for block in mappings(content) if not block.get("thought"))
    return string(content) or "\n\n".join(filter(None, shown))


def time_of(record: Record) -> float:
    try:
        return datetime.fromisoformat(string(record.get("timestamp"))).timestamp()
    except (ValueError, OverflowError):
        return 0
