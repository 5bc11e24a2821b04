"""The values that pass between stages."""

from typing import Any, Literal

from msgspec import Struct

MAX_SUMMARY_WORDS = 35
MAX_SUMMARY_CHARS = 300
SAMPLE_RATE = 24_000

# `resumed`: the agent works again, so whatever it asked has been answered.
# `subagent_start`, `subagent_end`: from a client that does not count its background tasks. `topic` names the subagent.
EventKind = Literal[
    "session_start", "prompt", "turn_end", "decision", "resumed", "error", "interrupt", "session_end",
    "subagent_start", "subagent_end",
]  # fmt: skip
# What a briefing is about: an agent's event, or something that narrator says of its own accord or on request.
Occasion = Literal["session_start", "prompt", "turn_end", "decision", "error", "session_end", "nudge", "say", "brief"]
Outcome = Literal["done", "partial", "failed", "blocked", "answer", "plan"]
Fate = Literal["queued", "held", "spoken", "merged", "superseded", "answered", "muted", "expired", "failed"]
Earcon = Literal["done", "decision", "error"]

BAD_NEWS: frozenset[Outcome] = frozenset({"partial", "failed", "blocked"})
REPLAYABLE: tuple[Occasion, ...] = ("turn_end", "decision", "error", "say")
AGENT_NAMES = {"claude": "Claude", "codex": "Codex", "gemini": "Gemini", "opencode": "OpenCode", "cursor": "Cursor"}


class Report(Struct, frozen=True, kw_only=True):
    """What a hook hands over: the client's payload, less the user's prompt."""

    id: str
    time: float
    agent: str
    payload: dict[str, Any]
    cwd: str = ""
    env: dict[str, str] = {}  # The few variables that tell who runs the client
    problem: str = ""  # Why the hook could not read the payload


class AgentEvent(Struct, frozen=True, kw_only=True):
    agent: str
    session: str
    kind: EventKind
    time: float
    cwd: str = ""
    # The turn's final message, or for a decision or an error the sentence to say. Not yet redacted.
    # None on a turn's end means that it has to be read from `transcript`.
    text: str | None = ""
    transcript: str = ""
    turn: str = ""  # Equal on duplicate reports of one turn
    pid: int | None = None  # The client's process
    attended: bool = True  # False when a script runs the agent
    by_user: bool = True  # False on a prompt that the client sent to itself
    background_tasks: int = 0  # Still running as the turn ends
    answer_unseen: bool = False  # A decision whose approval the client does not report
    awaits_approval: bool = False  # The decision or the turn's end is a plan
    topic: str = ""  # Pairs a decision with the `resumed` that answers it; empty matches any
    host: str = ""  # Empty for this machine


class Summary(Struct, frozen=True, kw_only=True):
    summary: str
    outcome: Outcome
    needs_user: bool
    by: str  # "offline", "verbatim" or the model's name
    reason: str = ""  # Why the model's words were not used


class Briefing(Struct, frozen=True, kw_only=True):
    """One row of the history."""

    id: str
    time: float
    agent: str
    session: str
    project: str
    event: Occasion
    summary: str
    outcome: Outcome
    needs_user: bool
    by: str
    fate: Fate = "queued"
    reason: str = ""
    host: str = ""  # Empty for this machine

    @property
    def is_replayable(self) -> bool:
        return self.event in REPLAYABLE and bool(self.summary)


class Voice(Struct, frozen=True, kw_only=True):
    engine: str
    name: str  # Empty for the engine's default
    speed: float = 1.0
    instruct: str = ""  # In place of speech.instruct
    language: str = ""  # speech.language, for a voice whose name does not tell


class Cue(Struct, frozen=True, kw_only=True):
    """What to play for a briefing. When a step fails the next one stands in: clip, speech, earcon."""

    mode: Literal["speech", "clip", "clip_then_speech", "earcon", "silent"]
    text: str
    earcon: Earcon
    clips: tuple[str, ...] = ()  # Candidate files; the first that decodes is played
    why: str = ""  # The route, phrase and file chosen


def agent_name(agent: str) -> str:
    return AGENT_NAMES.get(agent, agent)
