"""`narrator-hook AGENT [JSON]`: hands an agent's event to the daemon, and exits 0 whatever happens.

Every import here delays the agent and the first word, so only cheap standard modules are allowed.
"""

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, which are slow to build
import os
import sys
import time

from narrator import launch, switch, wire

READ_DEADLINE_S = 0.5
_ENVIRONMENT = ("CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "NARRATOR_CLIENT_PID")
# What the adapters read. The rest, such as the user's prompt and a tool's output, goes no further.
_FORWARDED = (
    "hook_event_name", "session_id", "transcript_path", "cwd", "source", "agent_id", "tool_name", "tool_input",
    "prompt_id", "turn_id", "last_assistant_message", "background_tasks", "error", "notification_type", "message",
    "type", "thread-id", "turn-id", "client", "last-assistant-message",
    "timestamp", "prompt_response", "details",
    "id", "properties", "directory", "attended",
    "conversation_id", "generation_id", "workspace_roots", "text", "status",
)  # fmt: skip
# Of a prompt only these openings are kept, which show that the client wrote it and not the user.
_CLIENTS_OWN_PROMPTS = ("<task-notification>", "Generate a concise, ")
_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt", "command")
_COMMANDS = ("tts-on", "tts-off", "tts-replay", "tts-brief")
_NOT_JSON = "the payload is not valid JSON"


def main() -> None:
    try:
        _run(sys.argv[1], sys.argv[2:])
    finally:
        os._exit(0)  # Any other status blocks a prompt or makes the client retry a paid model call


def _run(agent: str, arguments: list[str]) -> None:
    payload, problem = _parse(os.fsencode(arguments[-1]) if arguments else _read_stdin())
    if agent == "claude" and "cursor_version" in payload:  # Cursor runs Claude Code's hooks as well as its own
        return
    if command := command_in(payload):
        os.write(1, _refusal(agent, _obey(*command)))
    elif switch.is_on():
        try:
            request = _request(agent, forwarded(payload), problem)
        except (ValueError, RecursionError):  # It has a NaN, or nests to the very limit
            request = _request(agent, {}, _NOT_JSON)
        launch.deliver(request)


def _request(agent: str, payload: dict[str, object], problem: str) -> bytes:
    report = {
        "id": os.urandom(8).hex(),
        "time": time.time(),
        "agent": agent,
        "payload": payload,
        "cwd": os.environ.get("PWD", ""),
        "env": {name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
        "problem": problem,
    }
    return wire.encode("hook", report=report)


def forwarded(payload: dict[str, object]) -> dict[str, object]:
    def opening(prompt: object) -> str:
        return next((known for known in _CLIENTS_OWN_PROMPTS if str(prompt).startswith(known)), "")

    kept = {name: payload[name] for name in _FORWARDED if name in payload}
    if "prompt" in payload:
        kept["prompt"] = opening(payload["prompt"])
    if isinstance(prompts := payload.get("input-messages"), list):
        kept["input-messages"] = [opening(prompt) for prompt in prompts]
    return kept


def command_in(payload: dict[str, object]) -> tuple[str, str] | None:
    """The slash command that a prompt is, and its argument. A prompt that merely mentions one is left alone."""
    prompt, event = payload.get("prompt"), payload.get("hook_event_name", payload.get("type"))
    if event not in _PROMPT_EVENTS or not isinstance(prompt, str) or payload.get("agent_id"):
        return None
    word, *rest = prompt.split(maxsplit=1) or [""]
    name = word.lower().removeprefix("/").removeprefix("$").removeprefix("narrator:")
    # Gemini and Cursor expand a command to its file, and Gemini adds what was typed as the last line.
    argument = "".join(rest).strip().rpartition("\n")[2].removeprefix(f"/{name}").strip()
    is_command = word.startswith(("/", "narrator:")) or not rest or rest[0].strip().isdecimal()
    return (name, argument) if name in _COMMANDS and is_command else None


def _obey(command: str, argument: str) -> str:
    """Carry out a slash command, and return what to show."""
    action = command.removeprefix("tts-")
    try:
        if action in ("on", "off"):
            switch.turn(action == "on")
            launch.wake()
            return f"Narration {action}."
        nth = {"nth_last": int(argument)} if action == "replay" and argument.isdecimal() and len(argument) < 6 else {}
        launch.deliver(wire.encode(action, id=os.urandom(8).hex(), time=time.time(), wait=False, **nth))
    except OSError as error:
        return f"narrator could not do that: {error}"
    return "Replaying." if action == "replay" else "Briefing you."


def _refusal(agent: str, answer: str) -> bytes:
    """The output that shows `answer` and keeps the prompt from the model."""
    if agent == "opencode":
        return answer.encode(errors="replace")
    if agent == "cursor":
        return wire.to_json({"continue": False, "user_message": answer})
    return wire.to_json({"decision": "deny" if agent == "gemini" else "block", "reason": answer})


def _read_stdin() -> bytes:
    """Read until the end, the size limit or the deadline: some callers never close the pipe."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    received = bytearray()
    _signal.signal(_signal.SIGALRM, give_up)
    try:
        _signal.setitimer(_signal.ITIMER_REAL, READ_DEADLINE_S)
        while len(received) <= wire.MAX_PAYLOAD_BYTES and (block := os.read(0, 1 << 20)):
            received += block
        _signal.setitimer(_signal.ITIMER_REAL, 0)
    except TimeoutError:
        pass
    return bytes(received)


def _parse(raw: bytes) -> tuple[dict[str, object], str]:
    """The payload, or the reason why there is none."""
    if len(raw) > wire.MAX_PAYLOAD_BYTES:
        return {}, f"the payload is over {wire.MAX_PAYLOAD_BYTES >> 20} MB"
    if not raw.strip():
        return {}, "the payload is empty"
    try:
        payload = wire.from_json(raw.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}, _NOT_JSON
    return (payload, "") if isinstance(payload, dict) else ({}, "the payload is not a JSON object")
