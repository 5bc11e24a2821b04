"""What the HTTP API needs of the daemon."""

from typing import Protocol

from msgspec import Struct

from narrator.room.feed import Feed
from narrator.room.recording import Recording


class Speech(Struct, frozen=True, forbid_unknown_fields=True):
    """The body of POST /v1/speak."""

    text: str
    summarize: bool = False
    project: str = ""
    source: str = "script"


class Link(Protocol):
    """All that the holder of a room's link can reach."""

    feed: Feed

    def recording(self, recording_id: str) -> Recording | None: ...

    def replay(self, alias: str) -> None: ...

    def brief(self) -> str: ...


class Owner(Protocol):
    """The holder of the speaking token."""

    @property
    def feed(self) -> Feed: ...

    def speak(self, speech: Speech) -> str:
        """The id of its row in the history."""


class Service(Protocol):
    def link_for(self, token: str) -> Link | None: ...

    def owner_for(self, token: str) -> Owner | None: ...
