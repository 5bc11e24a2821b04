"""Gemini CLI's hooks and transcripts."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from narrator.agents import asks, failures
from narrator.agents.payloads import HookPayload, command_line, parse
from narrator.agents.transcript import (
    MAX_SCAN_BYTES,
    Record,
    Step,
    decode,
    mappings,
    opened,
    records_from_end,
    string,
    text_of,
    time_of,
)
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report

_NO_RESPONSE = "[no response text]"
_MAX_ECHO_CHARS = 10_000


class Payload(HookPayload, kw_only=True):
    timestamp: str = ""
    prompt_response: str | None = None
    notification_type: str = ""
    details: dict[str, Any] = {}


def interpret(report: Report) -> AgentEvent | None:
    payload = parse(report, Payload)
    event = payload.event(report)
    event = replace(event, turn=payload.timestamp, attended=_is_attended(event.pid))
    match payload.hook_event_name:
        case "SessionStart":
            return event
        case "BeforeAgent":
            return replace(event, kind="prompt")
        case "AfterAgent":
            return _turn_end(event, payload.prompt_response or "")
        case "BeforeTool" if payload.tool_name == "ask_user":
            return replace(event, kind="decision", text=asks.question("gemini", payload.arguments.get("questions")))
        case "Notification" if payload.notification_type == "ToolPermission":
            return _decision(replace(event, kind="decision"), payload.details)
        case "AfterTool":
            return replace(event, kind="resumed")
        case "SessionEnd" if not event.attended and _was_rolled_back(event.transcript):
            return replace(event, kind="error", text="Gemini stopped before it had answered.", turn="exit")
        case "SessionEnd":
            return replace(event, kind="session_end")
    return None


def _is_attended(pid: int | None) -> bool:
    """Only the process shows a headless run. A client that has already exited has nobody at it."""
    if pid is None:
        return True
    flags = {argument.partition("=")[0] for argument in command_line(pid)}
    if flags & {"--acp", "--experimental-acp"}:  # An editor is at the other end of its pipes
        return True
    return bool(flags) and not flags & {"-p", "--prompt"} and not _reads_from_a_script(pid)


def _reads_from_a_script(pid: int) -> bool:
    try:
        return not os.readlink(f"/proc/{pid}/fd/0").startswith(("/dev/pts/", "/dev/tty"))
    except OSError:  # Only Linux tells
        return False


def _was_rolled_back(transcript: str) -> bool:
    """All that a headless run leaves of an API error is a line that takes its last message back."""
    with suppress(NarratorError):
        return "$rewindTo" in next((each for each in records_from_end(transcript) if "$set" not in each), {})
    return False


def _turn_end(event: AgentEvent, response: str) -> AgentEvent:
    if os.path.isfile(event.transcript):
        return replace(event, kind="turn_end", text=None)
    if response == _NO_RESPONSE:
        return replace(event, kind="error", text=failures.sentence("gemini"))
    return replace(event, kind="turn_end", text=_without_echo(response))


def _without_echo(response: str) -> str:
    """The payload holds the reply and then, with spaces added, all but its first chunk again."""
    places = [index for index, character in enumerate(response) if not character.isspace()]
    letters = "".join(response.split())
    for size in range(min(len(letters) // 2, _MAX_ECHO_CHARS), 4, -1):
        if letters.endswith(letters[-2 * size : -size]):
            return response[: places[-size]].strip()
    return response.strip()


def _decision(event: AgentEvent, details: dict[str, Any]) -> AgentEvent:
    match details.get("type"):
        case "ask_user":  # The question itself came with BeforeTool
            return event
        case "exit_plan_mode":
            return replace(event, text=asks.plan("gemini"), awaits_approval=True)
        case "edit":
            text = asks.permission("gemini", "edit", {"file_path": details.get("filePath") or details.get("fileName")})
        case "mcp":
            tool = f"mcp__{string(details.get('serverName'))}__{string(details.get('toolName'))}"
            text = asks.permission("gemini", tool, {})
        case _:
            text = asks.permission("gemini", string(details.get("title")).removeprefix("Confirm "), details)
    return replace(event, text=text, answer_unseen=True)


def steps(path: str) -> Iterator[Step]:
    return filter(None, map(step, _messages_from_end(path)))


def _messages_from_end(path: str) -> Iterable[Record]:
    """Older versions keep one JSON document, which has to be read whole."""
    with opened(path) as file:
        if file.readline(16).decode("utf-8-sig", "replace").strip() != "{":
            return records_from_end(path)
        if file.seek(0, os.SEEK_END) > MAX_SCAN_BYTES:
            raise NarratorError(f"{path} is one JSON document of over {MAX_SCAN_BYTES >> 20} MB; update Gemini CLI")
        file.seek(0)
        return reversed(mappings(decode(file.read()).get("messages")))


def step(record: Record) -> Step | None:
    text, time = text_of(record.get("content")), time_of(record)
    match record.get("type"):
        case "user" if "content" in record:
            is_result = any("functionResponse" in part for part in mappings(record.get("content")))
            return Step(kind="work" if is_result else "prompt", time=time)
        case "gemini":
            return Step(kind="work" if record.get("toolCalls") else "text", time=time, text=text)
        case "error" if text.startswith("[API Error"):
            return Step(kind="error", time=time, text=failures.sentence("gemini", text))
        case "info" if text == "Request cancelled.":
            return Step(kind="cancel", time=time)
    return None
