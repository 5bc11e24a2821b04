"""What the adapters share: checking a payload's shape, and finding the client behind it."""

from hashlib import blake2s
from typing import Any, TypeVar

import msgspec
import psutil

from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report, agent_name

T = TypeVar("T")
# What a tool call is about. Its other fields differ between the request and the result.
_SUBJECT_FIELDS = ("command", "file_path", "notebook_path", "url")


class HookPayload(msgspec.Struct, kw_only=True):
    """The fields that Claude Code, Codex and Gemini have in common."""

    hook_event_name: str
    session_id: str | None = None
    transcript_path: str | None = None
    cwd: str | None = None
    source: str | None = None
    tool_name: str = ""
    tool_input: Any = None

    @property
    def arguments(self) -> dict[str, Any]:
        return self.tool_input if isinstance(self.tool_input, dict) else {}

    @property
    def topic(self) -> str:
        """Equal for a tool's permission request and its result. Hashed, because sessions are saved to disk."""
        subject = repr([self.tool_name, *map(self.arguments.get, _SUBJECT_FIELDS)])
        return blake2s(subject.encode(), digest_size=8).hexdigest()

    def event(self, report: Report) -> AgentEvent:
        """A session's start, which adapters turn into the other kinds."""
        return AgentEvent(
            agent=report.agent,
            session=self.session_id or self.cwd or report.cwd,
            kind="session_start",
            time=report.time,
            cwd=self.cwd or report.cwd,
            transcript=self.transcript_path or "",
            pid=client_pid(report),
        )


def parse(report: Report, shape: type[T]) -> T:
    try:
        return msgspec.convert(report.payload, shape)
    except msgspec.ValidationError as error:  # Names fields and types, never their values
        raise NarratorError(f"{agent_name(report.agent)}'s payload has the wrong shape: {error}") from None


def client_pid(report: Report) -> int | None:
    """None also where a wrapper or a container makes the number stand for some other program."""
    number = report.env.get("NARRATOR_CLIENT_PID", "")
    if not (number.isdecimal() and len(number) < 9 and int(number) > 1):
        return None
    argv = command_line(int(number))
    return int(number) if not argv or report.agent in " ".join(argv).lower() else None


def command_line(pid: int) -> list[str]:
    """Empty once the process has ended."""
    try:
        return psutil.Process(pid).cmdline()
    except psutil.Error:
        return []
