"""Cursor's hooks. Written from its documentation, and not run against Cursor."""

from msgspec import Struct
from msgspec.structs import replace

from narrator.agents.payloads import parse
from narrator.events import AgentEvent, Report


class Payload(Struct, kw_only=True):
    hook_event_name: str
    conversation_id: str = ""
    generation_id: str = ""
    workspace_roots: list[str] = []
    text: str = ""
    status: str = ""


def interpret(report: Report) -> AgentEvent | None:
    payload = parse(report, Payload)
    cwd = next(iter(payload.workspace_roots), report.cwd)
    event = AgentEvent(
        agent="cursor",
        session=payload.conversation_id or cwd,
        kind="session_start",
        time=report.time,
        cwd=cwd,
        turn=payload.generation_id,
    )
    match payload.hook_event_name, payload.status:
        case "sessionStart", _:
            return event
        case "beforeSubmitPrompt", _:
            return replace(event, kind="prompt")
        case "afterAgentResponse", _:  # `stop` follows, but has no text
            return replace(event, kind="turn_end", text=payload.text)
        case "stop", "aborted":
            return replace(event, kind="interrupt")
        case "stop", "error":
            return replace(event, kind="error", text="Cursor stopped on an error.")
        case "sessionEnd", _:
            return replace(event, kind="session_end")
    return None
