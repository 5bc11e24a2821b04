"""An open room, and what it may learn."""

import secrets
from hashlib import blake2s

from msgspec import Struct, field

from narrator.events import Briefing

NOTE_TOPIC = "room"  # Where the history keeps it, so that it outlives the daemon
NOTE_KEY = "open"
OPEN_FOR_S = 4 * 3600
MAX_PROJECTS = 100
MAX_MEMBERS = 1000
MAX_RECENT = 20


class Project(Struct, frozen=True):
    """One that the user chose: by its folder, by its name, or by its name on one other machine."""

    name: str
    folder: str = ""
    host: str = ""

    def __str__(self) -> str:
        return f"{self.name}@{self.host}" if self.host else self.folder or self.name


class Address(Struct, frozen=True):
    port: int
    lan: bool = False


class Room(Struct, kw_only=True):
    projects: list[Project] | None  # None for all of them
    address: Address
    opened_at: float
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    folders: dict[str, str] = {}  # The one folder on this machine that each chosen name stands for
    members: dict[str, float] = {}  # The shared sessions, and since when each has been shared without a break
    recent: list[Briefing] = []  # Newest first, as the room may hear them

    @property
    def closes_at(self) -> float:
        return self.opened_at + OPEN_FOR_S

    def covers(self, name: str, folder: str = "", host: str = "") -> bool:
        """`folder` is known only on this machine. A name that stands for no folder yet takes the first to come."""
        if self.projects is None:
            return True
        named = [each for each in self.projects if each.name.casefold() == name.casefold()]
        if host:
            return any(not each.folder and each.host.casefold() in ("", host.casefold()) for each in named)
        local = [each for each in named if not each.host]
        if not folder:
            return bool(local)
        if any(each.folder == folder for each in self.projects):
            return True
        return any(not each.folder for each in local) and self.folders.setdefault(name.casefold(), folder) == folder

    def admit(self, session_key: str, moment: float) -> None:
        self.members[session_key] = self.members.pop(session_key, moment)
        if len(self.members) > MAX_MEMBERS:
            del self.members[next(iter(self.members))]

    def has_seen(self, session_key: str, moment: float) -> bool:
        return session_key in self.members and moment >= self.members[session_key]

    def remember(self, briefing: Briefing) -> None:
        self.recent = [briefing, *(each for each in self.recent if each.id != briefing.id)][:MAX_RECENT]

    def alias(self, identifier: str) -> str:
        """A session's own id may be a path, or lead to its transcript."""
        return blake2s(identifier.encode(errors="replace"), key=self.token.encode(), digest_size=8).hexdigest()

    def describe(self) -> dict[str, object]:
        """For its owner, without the token."""
        projects = None if self.projects is None else [str(each) for each in self.projects]
        return {"projects": projects, "port": self.address.port, "lan": self.address.lan, "closes_at": self.closes_at}
