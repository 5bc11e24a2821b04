"""What one machine tells another. Times travel as ages, since clocks differ."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from narrator.errors import NarratorError
from narrator.events import EventKind, Outcome

VERSION = 1
MAX_NAME_CHARS = 200
MAX_SUMMARY_CHARS = 1000
MAX_TEXT_CHARS = 20_000
MAX_AGE_S = 365 * 86_400

Name = Annotated[str, Meta(max_length=MAX_NAME_CHARS)]
T = TypeVar("T")


class Message(Struct, frozen=True, kw_only=True, tag_field="type"):
    id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,64}\Z")]
    host: Name
    age_s: Annotated[float, Meta(ge=0, le=MAX_AGE_S)] = 0


class AboutSession(Message, frozen=True, kw_only=True):
    agent: Name
    session: Name
    project: Name
    attended: bool = True


class Activity(AboutSession, frozen=True, kw_only=True, tag="activity"):
    """An event without its words."""

    kind: EventKind
    by_user: bool = True


class News(AboutSession, frozen=True, kw_only=True, tag="briefing"):
    event: Literal["turn_end", "decision", "error"]
    summary: Annotated[str, Meta(max_length=MAX_SUMMARY_CHARS)]
    outcome: Outcome
    needs_user: bool
    by: Name = "offline"
    is_current: bool = True  # False if the session ended or moved on while the summary was made
    answer_unseen: bool = False
    answered: bool = False  # Withdraws the briefing with this id; a team hears of no other activity


class Say(Message, frozen=True, kw_only=True, tag="say"):
    """A replay, a digest or other text that the user asked for."""

    text: Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
    agent: Name = ""
    project: Name = ""


class Switched(Message, frozen=True, kw_only=True, tag="switched"):
    """The sender's switch was flipped, so nothing that it sent before is to be said."""


AnyMessage = Activity | News | Say | Switched


class _Versioned(Struct):
    version: int


def decode(raw: bytes | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(raw, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise NarratorError("the message is malformed") from None  # The parser's own words may quote it


def decode_versioned(raw: bytes, kind: type[T]) -> T:
    if decode(raw, _Versioned).version != VERSION:
        raise NarratorError("the message is from another version of narrator; upgrade both machines")
    return decode(raw, kind)
