"""One queue for all sessions: what is said next, what is merged and what has grown too old."""

from collections.abc import Callable
from dataclasses import dataclass

from narrator.events import BAD_NEWS, Briefing, Voice
from narrator.policy.sessions import key_of

LATE_AFTER_S = 120
EXPIRES_AFTER_S = 3600
MAX_ENTRIES = 500
BACKLOG = 3  # This many routine briefings become a roll call

REQUEST, QUESTION, FAILURE, ROUTINE, NUDGE, AMBIENT = range(6)


@dataclass(eq=False)
class Entry:
    briefing: Briefing
    ready: bool = True  # False until its summary is made
    message: str = ""  # Redacted, for the pack's routes; never stored
    held: str = ""  # Why it waits now
    was_held: bool = False
    route: str = ""  # What the pack router chose, once it has been said
    # For what a user asked to hear, which is never held, merged or replaced:
    requested: bool = False
    recorded: bool = True  # A replay is not a new row of the history
    text: str = ""  # Said instead of the summary, since it may be longer
    voice: Voice | None = None
    shared: bool = False  # The room asked for it

    @property
    def is_news(self) -> bool:
        return self.briefing.event in ("turn_end", "decision", "error")

    @property
    def rank(self) -> int:
        briefing = self.briefing
        if self.requested:
            return REQUEST
        if briefing.event == "nudge":
            return NUDGE
        if not self.is_news:
            return AMBIENT
        if briefing.needs_user and briefing.event != "error":
            return QUESTION
        return FAILURE if briefing.outcome in BAD_NEWS else ROUTINE

    def is_late(self, now: float) -> bool:
        return not self.requested and (self.was_held or now - self.briefing.time > LATE_AFTER_S)


class Queue:
    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def of_session(self, key: str) -> list[Entry]:
        return [entry for entry in self.entries if not entry.requested and key_of(entry.briefing) == key]

    def next(self, now: float) -> list[Entry]:
        """One entry to say in full, several for a roll call, or none."""
        due = [entry for entry in self.entries if entry.ready and not entry.held]
        if not due:
            return []
        first = min(due, key=lambda entry: (entry.rank, 0 if entry.requested else entry.briefing.time))
        peers = sorted((entry for entry in due if entry.rank == first.rank), key=lambda entry: entry.briefing.time)
        is_backlog = len(peers) >= BACKLOG or any(entry.is_late(now) for entry in peers)
        return peers if first.rank in (ROUTINE, NUDGE) and is_backlog else [first]

    def expired(self, now: float, is_waiting: Callable[[Briefing], bool]) -> list[tuple[Entry, str]]:
        found = []
        for entry in self.entries:
            age_s = now - entry.briefing.time
            if entry.rank in (NUDGE, AMBIENT) and (entry.held or age_s > LATE_AFTER_S):
                found.append((entry, entry.held or "its moment passed"))
            elif age_s > EXPIRES_AFTER_S and not entry.requested and not is_waiting(entry.briefing):
                found.append((entry, f"unspoken after an hour: {entry.held}".removesuffix(": ")))
        if not found and len(self.entries) > MAX_ENTRIES:
            least_pressing = sorted(self.entries, key=lambda entry: (-entry.rank, entry.briefing.time))
            return [(entry, f"over {MAX_ENTRIES} briefings waited") for entry in least_pressing[:-MAX_ENTRIES]]
        return found
