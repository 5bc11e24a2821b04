"""Claude Code's hooks and transcripts."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from narrator.agents import asks, failures
from narrator.agents.payloads import HookPayload, parse
from narrator.agents.transcript import Record, Step, mapping, mappings, records_from_end, string, text_of, time_of
from narrator.events import AgentEvent, Report

_DIALOG_TOOLS = ("AskUserQuestion", "ExitPlanMode")
# Built-in commands, which start no turn. A custom command's line starts with <command-message>.
_LOCAL_COMMAND_TAGS = ("<command-name>", "<local-command-")


class Payload(HookPayload, kw_only=True):
    prompt_id: str | None = None
    prompt: str = ""
    agent_id: str | None = None
    last_assistant_message: str | None = None
    background_tasks: list[dict[str, Any]] | None = None
    error: Any = None
    notification_type: str = ""
    message: str = ""


def interpret(report: Report) -> AgentEvent | None:
    payload = parse(report, Payload)
    event = replace(payload.event(report), turn=payload.prompt_id or "", attended=_is_attended(report.env))
    match payload.hook_event_name:
        case "PermissionRequest":
            return _decision(event, payload)
        case "PreToolUse" if payload.tool_name in _DIALOG_TOOLS:
            return _decision(event, payload)
        case "PostToolUse" | "PostToolUseFailure":
            return replace(event, kind="resumed", topic=payload.topic)
        case "Notification" if _is_about_a_dialog(payload):
            return replace(event, kind="decision", answer_unseen=True, awaits_approval="the plan" in payload.message)
        case _ if payload.agent_id:  # A subagent matters only when it needs the user
            return None
        case "SessionStart" if payload.source != "compact":
            return event
        case "UserPromptSubmit":
            return replace(event, kind="prompt", by_user=not payload.prompt.startswith("<task-notification>"))
        case "Stop":
            running = sum(task.get("status", "running") == "running" for task in payload.background_tasks or [])
            return replace(
                event, kind="turn_end", text=payload.last_assistant_message or None, background_tasks=running
            )
        case "StopFailure":
            text = failures.sentence("claude", payload.error, payload.last_assistant_message)
            return replace(event, kind="error", text=text, turn="")  # No turn, to equal what `silent_ending` finds
        case "Interrupt":
            return replace(event, kind="interrupt")
        case "SessionEnd":
            return replace(event, kind="session_end")
    return None


def _is_attended(env: dict[str, str]) -> bool:
    if attended := env.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return attended != "0"
    return not env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")


def _is_about_a_dialog(payload: Payload) -> bool:
    if payload.notification_type:
        return payload.notification_type in ("permission_prompt", "elicitation_dialog")
    return "permission" in payload.message


def _decision(event: AgentEvent, payload: Payload) -> AgentEvent:
    event = replace(event, kind="decision", topic=payload.topic)
    if payload.tool_name == "AskUserQuestion":
        return replace(event, text=asks.question("claude", payload.arguments.get("questions")))
    if payload.tool_name == "ExitPlanMode":
        return replace(event, text=asks.plan("claude", payload.arguments.get("plan")), awaits_approval=True)
    text = asks.permission("claude", payload.tool_name, payload.arguments)
    return replace(event, text=text, answer_unseen=not asks.is_instant(payload.tool_name))


def steps(path: str) -> Iterator[Step]:
    return filter(None, map(step, records_from_end(path)))


def step(record: Record) -> Step | None:
    if record.get("isSidechain"):
        return None
    message = mapping(record.get("message"))
    text, time = text_of(message.get("content")), time_of(record)
    has_tool = any(block.get("type") in ("tool_use", "tool_result") for block in mappings(message.get("content")))
    match record.get("type"):
        case "system" if record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            return Step(kind="close", time=time)
        case "user" if message and not record.get("isCompactSummary") and not text.startswith(_LOCAL_COMMAND_TAGS):
            return Step(kind="work" if has_tool else "prompt", time=time, turn=string(record.get("promptId")))
        case "assistant" if record.get("isApiErrorMessage"):
            return Step(kind="error", time=time, text=failures.sentence("claude", record.get("error"), text))
        case "assistant" if has_tool or message.get("stop_reason") == "tool_use":
            return Step(kind="work", time=time)
        case "assistant":
            is_unmarked = not message.get("stop_reason")
            return Step(kind="text", time=time, text=text, message=string(message.get("id")), maybe_interim=is_unmarked)
    return None
