"""OpenCode's events, as narrator's plugin forwards them.

The plugin adds `directory`, `attended` and, to `session.idle`, the session's last `message`. It drops a subagent's
events, except requests to the user, which it files under the parent session.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from narrator.agents import asks, failures
from narrator.agents.payloads import client_pid, parse
from narrator.agents.transcript import Record, mapping, mappings, string, text_of
from narrator.events import AgentEvent, Report

_LONG_RETRY_S = 15


class Payload(Struct, kw_only=True):
    type: str
    id: str = ""
    properties: dict[str, Any] = {}
    directory: str = ""
    attended: bool = True
    message: dict[str, Any] | None = None


def interpret(report: Report) -> AgentEvent | None:
    payload = parse(report, Payload)
    fields = payload.properties
    info = mapping(fields.get("info"))
    event = AgentEvent(
        agent="opencode",
        session=string(fields.get("sessionID")) or payload.directory or report.cwd,
        kind="session_start",
        time=report.time,
        cwd=payload.directory or string(info.get("directory")) or report.cwd,
        pid=client_pid(report),
        attended=payload.attended,
    )
    match payload.type:
        case "session.created" if not info.get("parentID"):
            return event
        case "chat.message":
            return replace(event, kind="prompt")
        case "session.idle":
            return _idle(event, payload.message)
        case "permission.asked":
            return replace(event, kind="decision", text=_permission(fields), topic=string(fields.get("id")))
        case "question.asked":
            text = asks.question("opencode", fields.get("questions"))
            return replace(event, kind="decision", text=text, topic=string(fields.get("id")))
        case "permission.replied" | "question.replied" | "question.rejected":
            return replace(event, kind="resumed", topic=string(fields.get("requestID")))
        case "session.error":
            return _error(replace(event, turn=payload.id), mapping(fields.get("error")))
        case "session.status":
            return _retry(event, mapping(fields.get("status")))
        case "session.deleted":
            return replace(event, kind="session_end")
    return None


def _idle(event: AgentEvent, message: Record | None) -> AgentEvent | None:
    if message is None:  # The plugin could not fetch it
        return replace(event, kind="turn_end")
    info = mapping(message.get("info"))
    if info.get("error"):
        return _error(replace(event, turn=string(info.get("id"))), mapping(info["error"]))
    if info.get("summary"):  # Compaction
        return None
    if info.get("finish") in (None, "tool-calls"):  # The user pressed Esc, or refused a request
        return replace(event, kind="interrupt")
    text = text_of([part for part in mappings(message.get("parts")) if part.get("type") == "text"])
    return replace(event, kind="turn_end", text=text, turn=string(info.get("id")))


def _permission(fields: Record) -> str:
    details = mapping(fields.get("metadata"))
    path = details.get("filepath") or details.get("filePath")
    match fields:
        case {"permission": "bash", "patterns": [*patterns]} if "command" not in details:
            details = {"command": "; ".join(map(string, patterns))}
        case {"permission": "read" | "edit", "patterns": [first, *_]}:
            path = path or first
    return asks.permission("opencode", string(fields.get("permission")), {**details, "file_path": path})


def _error(event: AgentEvent, error: Record) -> AgentEvent:
    if error.get("name") == "MessageAbortedError":
        return replace(event, kind="interrupt")
    details = mapping(error.get("data"))
    text = failures.sentence("opencode", error.get("name"), details.get("statusCode"), details.get("message"))
    return replace(event, kind="error", text=text)


def _retry(event: AgentEvent, status: Record) -> AgentEvent | None:
    """OpenCode retries a rate limit without end and reports no error, so a long pause is announced."""
    match status:
        case {"type": "retry", "next": int(next_ms) | float(next_ms)} if next_ms >= (event.time + _LONG_RETRY_S) * 1000:
            text = failures.sentence("opencode", status.get("message"), verb="is held up")
            return replace(event, kind="error", text=text, turn="retry")
    return None
