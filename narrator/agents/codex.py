"""Codex's hooks, its older `notify` program, and its transcripts."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from narrator.agents import asks, failures
from narrator.agents.payloads import HookPayload, parse
from narrator.agents.transcript import Record, Step, ending, first_record, mapping, records_from_end, text_of, time_of
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report

_HEADLESS_CLIENT = "codex_exec"
_QUESTION_TOOL = "request_user_input"


class Payload(HookPayload, kw_only=True):
    turn_id: str | None = None
    agent_id: str | None = None
    last_assistant_message: str | None = None


class Notification(Struct, kw_only=True, rename="kebab"):
    type: str
    thread_id: str = ""
    turn_id: str = ""
    cwd: str = ""
    client: str | None = None
    input_messages: list[str] = []
    last_assistant_message: str | None = None


def interpret(report: Report) -> AgentEvent | None:
    if "type" in report.payload and "hook_event_name" not in report.payload:
        return _notified(report)
    payload = parse(report, Payload)
    event = replace(payload.event(report), turn=payload.turn_id or "")
    with suppress(NarratorError):  # An ephemeral session has no transcript
        originator = mapping(first_record(event.transcript).get("payload")).get("originator")
        event = replace(event, attended=originator != _HEADLESS_CLIENT)
    if payload.agent_id:  # A subagent's own transcript must not replace the session's
        event = replace(event, transcript="")
    match payload.hook_event_name:
        case "PermissionRequest":
            text = asks.permission("codex", payload.tool_name, payload.arguments)
            is_unseen = not asks.is_instant(payload.tool_name)
            return replace(event, kind="decision", text=text, topic=payload.topic, answer_unseen=is_unseen)
        case "PreToolUse" if payload.tool_name == _QUESTION_TOOL:
            text = asks.question("codex", payload.arguments.get("questions"))
            return replace(event, kind="decision", text=text, topic=payload.topic)
        case "PostToolUse":
            return replace(event, kind="resumed", topic=payload.topic)
        case "SubagentStart":
            return replace(event, kind="subagent_start", topic=payload.agent_id or "")
        case "SubagentStop":
            return replace(event, kind="subagent_end", topic=payload.agent_id or "")
        case _ if payload.agent_id:
            return None
        case "SessionStart" if payload.source != "compact":
            return event
        case "UserPromptSubmit":
            return replace(event, kind="prompt")
        case "Stop":
            text = payload.last_assistant_message or ""
            return replace(event, kind="turn_end", text=text, awaits_approval=_proposes_plan(event))
        case "Interrupt":
            return replace(event, kind="interrupt")
        case "SessionEnd":
            return replace(event, kind="session_end")
    return None


def _notified(report: Report) -> AgentEvent | None:
    notice = parse(report, Notification)
    is_subagent = bool(notice.thread_id) and not notice.client
    is_title = len(notice.input_messages) == 1 and notice.input_messages[0].startswith("Generate a concise, ")
    if notice.type != "agent-turn-complete" or is_subagent or is_title:
        return None
    return AgentEvent(
        agent="codex",
        session=notice.thread_id or notice.cwd or report.cwd,
        kind="turn_end",
        time=report.time,
        cwd=notice.cwd or report.cwd,
        text=notice.last_assistant_message or "",
        turn=notice.turn_id,
        attended=notice.client != _HEADLESS_CLIENT,
    )


def _proposes_plan(event: AgentEvent) -> bool:
    """Codex cuts the plan from the hook's text, and its "Implement this plan?" dialog fires nothing."""
    try:
        return ending(steps(event.transcript), event.time).has_plan
    except NarratorError:
        return False


def steps(path: str) -> Iterator[Step]:
    return filter(None, map(step, records_from_end(path)))


def step(record: Record) -> Step | None:
    item, time = mapping(record.get("payload")), time_of(record)
    match record.get("type"), item.get("type"):
        case "event_msg", "task_started" | "user_message" | "turn_aborted":
            return Step(kind="prompt", time=time)
        case "event_msg", "task_complete" if item.get("error"):
            return Step(kind="error", time=time, text=failures.sentence("codex", item["error"]))
        case "response_item", "message" if item.get("role") == "assistant" and item.get("phase") != "commentary":
            text = text_of(item.get("content"))
            untagged = text.replace("<proposed_plan>", "").replace("</proposed_plan>", "")
            return Step(kind="text", time=time, text=untagged, has_plan=untagged != text)
        case "response_item", str(kind) if kind.endswith(("_call", "_call_output")):
            return Step(kind="work", time=time)
    return None
