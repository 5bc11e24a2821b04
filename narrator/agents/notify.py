"""`narrator notify`: an event from any script, or from a hook that was written for agent-chime."""

from typing import Any

from msgspec.structs import replace

from narrator.agents import registry
from narrator.agents.transcript import mapping, mappings, string
from narrator.errors import NarratorError
from narrator.events import AgentEvent, EventKind, Report

KINDS: dict[str, EventKind] = {
    "done": "turn_end",
    "decision": "decision",
    "error": "error",
    "start": "session_start",
    "prompt": "prompt",
    "resumed": "resumed",
    "interrupt": "interrupt",
    "end": "session_end",
}
_SPELLINGS: dict[str, EventKind] = {
    **KINDS,
    **{kind: kind for kind in KINDS.values()},
    "agent_yield": "turn_end",
    "decision_required": "decision",
    "error_retry": "error",
}
_SOURCE_ALIASES = {"open-code": "opencode", "claude-code": "claude"}
_TEXT_FIELDS = (
    "last_assistant_message", "last-assistant-message",
    "summary", "message", "text", "prompt", "question", "last_message",
)  # fmt: skip


def from_arguments(
    source: str, event: str | None, summary: str | None, payload: dict[str, Any] | None, cwd: str, now: float
) -> AgentEvent | None:
    """None for a payload that calls for no sound. `event` and `summary` overrule the payload."""
    agent = source.strip()
    if agent.lower() in (*registry.ADAPTERS, *_SOURCE_ALIASES):
        agent = _SOURCE_ALIASES.get(agent.lower(), agent.lower())
    payload = payload or {}
    summary = (summary or "").strip()
    if not event and agent in registry.ADAPTERS and payload.keys() & {"hook_event_name", "type"}:
        found = _from_hook(Report(id="", time=now, agent=agent, payload=payload, cwd=cwd))
        return replace(found, text=summary) if found and summary else found
    text = summary or _text_in(payload)
    if not event and not text:
        return None
    cwd = string(payload.get("cwd")) or string(payload.get("working_dir")) or cwd
    session = string(payload.get("session_id")) or cwd
    return AgentEvent(agent=agent, session=session, kind=_kind(event or "done"), time=now, cwd=cwd, text=text)


def _kind(event: str) -> EventKind:
    try:
        return _SPELLINGS[event.strip().lower().replace("-", "_")]
    except KeyError:
        raise NarratorError(f"unknown event `{event}`; use one of {', '.join(KINDS)}") from None


def _from_hook(report: Report) -> AgentEvent | None:
    """The agent's own adapter decides, and agent-chime's looser fields fill what it leaves empty."""
    payload, text = report.payload, _text_in(report.payload)
    tool = payload.get("tool_name") or mapping(payload.get("tool")).get("name") or payload.get("tool")
    strict = {**payload, "tool_name": string(tool), "message": string(payload.get("message"))}
    if text and not mapping(payload.get("tool_input")).get("questions"):
        strict["tool_input"] = {**mapping(payload.get("tool_input")), "questions": [{"question": text}]}
    if payload.get("hook_event_name") == "Notification" and "notification_type" not in payload:
        strict["hook_event_name"] = "Notification" if "permission" in text else "Stop"
    found = registry.interpret(replace(report, payload=payload if report.agent == "opencode" else strict))
    if found is None or found.kind != "turn_end" or found.text:
        return found
    return found if found.text is None and found.transcript and not text else replace(found, text=text)


def _text_in(payload: dict[str, Any]) -> str:
    arguments = mapping(payload.get("tool_input"))
    is_users = payload.get("hook_event_name") in ("UserPromptSubmit", "BeforeAgent", "AfterAgent")
    candidates = [
        *(payload.get(field) for field in _TEXT_FIELDS if not (field == "prompt" and is_users)),
        *(item.get(field) for item in mappings(payload.get("content")) for field in ("text", "content")),
        *(item.get("question") for item in mappings(arguments.get("questions"))),
        arguments.get("question"),
        arguments.get("prompt"),
        mapping(payload.get("message")).get("content"),
        payload.get("output"),
    ]
    return next(filter(None, (string(candidate).strip() for candidate in candidates)), "")
