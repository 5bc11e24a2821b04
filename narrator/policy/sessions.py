"""What each agent session is doing, and whom to nudge."""

from collections.abc import Callable, Iterator
from hashlib import blake2s
from typing import Literal

from msgspec import Struct

from narrator.config.settings import NudgeSettings
from narrator.events import AgentEvent, Briefing

LIVE_FOR_S = 30 * 60
WAITS_FOR_S = 24 * 3600
MAX_SESSIONS = 1000
_DUPLICATE_WITHIN_S = 2  # For clients that give their turns no id


def key_of(source: AgentEvent | Briefing) -> str:
    return f"{source.host}/{source.agent}/{source.session}"


class Session(Struct, kw_only=True):
    agent: str
    session: str
    project: str
    host: str = ""
    cwd: str = ""  # Where it began, which tells two projects of one name apart
    state: Literal["idle", "working", "waiting", "done"] = "idle"
    since: float
    last_seen: float
    pid: int | None = None
    transcript: str = ""
    attended: bool = True
    turn_started: float | None = None
    latest: Briefing | None = None
    open_decision: str | None = None  # Its topic
    answer_unseen: bool = False
    subagents: set[str] = set()  # Started since the last prompt, and still running
    nudges_given: int = 0
    nudge_at: float | None = None
    last_report: str = ""
    last_report_time: float = 0

    def is_live(self, now: float) -> bool:
        return now - self.last_seen < LIVE_FOR_S

    def matters(self, now: float) -> bool:
        return self.is_live(now) or self.state == "waiting"

    def card(self) -> dict[str, object]:
        """What `status` shows of it."""
        latest = self.latest if self.state in ("waiting", "done") else None
        known = {name: getattr(self, name) for name in ("agent", "session", "project", "host", "state", "since")}
        return known | {"summary": latest.summary if latest else "", "outcome": latest.outcome if latest else None}

    def repeats(self, event: AgentEvent) -> bool:
        if event.kind == "decision" and not event.text:  # A client's reminder of a dialog that is still open
            return self.open_decision is not None
        just_now = abs(event.time - self.last_report_time) < _DUPLICATE_WITHIN_S
        same_turn = bool(event.turn) and event.kind != "decision"
        return _fingerprint(event) == self.last_report and (same_turn or just_now)

    def is_answered_by(self, event: AgentEvent) -> bool:
        if event.kind == "resumed":
            return self.open_decision is not None and (self.open_decision in ("", event.topic) or not event.topic)
        return event.kind == "interrupt" or (event.kind == "prompt" and event.by_user)

    def observe(self, event: AgentEvent) -> None:
        self.last_seen = max(self.last_seen, event.time)
        self.pid = event.pid or self.pid
        self.transcript = event.transcript or self.transcript
        self.attended = event.attended
        if event.kind == "subagent_start":
            self.subagents.add(event.topic)
        elif event.kind == "subagent_end":
            self.subagents.discard(event.topic)
        elif event.kind == "prompt":  # One that failed may never report its end
            self.subagents.clear()
        if event.kind in ("turn_end", "decision", "error"):
            self.last_report, self.last_report_time = _fingerprint(event), event.time
            self._enter("done", event.time)
            if event.kind == "decision":
                self.open_decision, self.answer_unseen = event.topic, event.answer_unseen
        elif self.is_answered_by(event) or (event.kind == "prompt" and self.state != "waiting"):
            # A prompt typed in mid-turn does not start the turn again.
            if event.kind == "prompt" and (self.state != "working" or self.turn_started is None):
                self.turn_started = event.time
            self.last_report_time = 0
            self._enter("idle" if event.kind == "interrupt" else "working", event.time)

    def settle(self, briefing: Briefing, nudges: NudgeSettings) -> None:
        """Take in the summary of the latest event, which tells whether the user is needed."""
        self.latest = briefing
        if self.state != "done" or self.since != briefing.time or not self.attended:
            return
        if briefing.needs_user:
            self.state = "waiting"
        if briefing.fate != "muted" and (briefing.needs_user or nudges.after == "every_turn"):
            self.nudge_at = briefing.time + nudges.first_s

    def take_nudge(self, now: float, nudges: NudgeSettings) -> None:
        """Count a nudge as given, and plan the next."""
        self.nudges_given += 1
        limit = 1 if self.answer_unseen else nudges.limit
        self.nudge_at = None if 0 < limit <= self.nudges_given else now + nudges.every_s

    def _enter(self, state: Literal["idle", "working", "done"], moment: float) -> None:
        if state != "working" or self.state != "working":
            self.since = moment
        self.state = state
        self.open_decision, self.answer_unseen = None, False
        self.nudges_given, self.nudge_at = 0, None


class Sessions:
    def __init__(self, known: dict[str, Session] | None = None) -> None:
        self.by_key = known or {}

    def __iter__(self) -> Iterator[Session]:
        return iter(self.by_key.values())

    def of(self, event: AgentEvent, project: str) -> Session:
        """A session keeps its first project's name, wherever the agent then changes folder to."""
        if (key := key_of(event)) not in self.by_key:
            self.by_key[key] = Session(
                agent=event.agent,
                session=event.session,
                project=project,
                host=event.host,
                cwd=event.cwd,
                since=event.time,
                last_seen=event.time,
            )
        return self.by_key[key]

    def is_waiting(self, briefing: Briefing) -> bool:
        session = self.by_key.get(key_of(briefing))
        return session is not None and session.state == "waiting" and session.since == briefing.time

    def over(self, now: float, is_running: Callable[[int], bool]) -> list[str]:
        """The keys of sessions whose process has ended, or that have been idle too long."""

        def is_over(session: Session) -> bool:
            still_matters = session.state in ("waiting", "working") or session.nudge_at is not None
            if now - session.last_seen >= (WAITS_FOR_S if still_matters else LIVE_FOR_S):
                return True
            return session.pid is not None and not is_running(session.pid)

        ended = [key for key, session in self.by_key.items() if is_over(session)]
        if not ended and len(self.by_key) > MAX_SESSIONS:
            return [min(self.by_key, key=lambda key: self.by_key[key].last_seen)]
        return ended


def _fingerprint(event: AgentEvent) -> str:
    text = (event.text or "").strip()
    return blake2s(f"{event.kind}\0{event.turn}\0{text}".encode(errors="replace"), digest_size=8).hexdigest()
