"""`narrator-hook AGENT [JSON]`: hands an agent's event to the daemon, and exits 0 whatever happens.

Every import here delays the agent and the first word, so only cheap standard modules are allowed.
"""

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, which are slow to build
import json
import os
import sys
import time

from narrator import launch, switch, wire

MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
READ_DEADLINE_S = 0.4
_ENVIRONMENT = ("CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_PID")
_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")
_PROMPT_FIELDS = ("prompt", "input-messages")


def main() -> None:
    try:
        _run(sys.argv[1], sys.argv[2:])
        sys.stdout.flush()
    finally:
        os._exit(0)  # Any other status blocks a prompt or makes the client retry a paid model call


def _run(agent: str, arguments: list[str]) -> None:
    payload, problem = _parse(os.fsencode(arguments[-1]) if arguments else _read_stdin())
    prompt = payload.get("prompt")
    if payload.get("hook_event_name") in _PROMPT_EVENTS and isinstance(prompt, str):
        name = prompt.strip().lstrip("/$").removeprefix("narrator:")
        if answer := _obey(name):
            print(json.dumps({"decision": "deny" if agent == "gemini" else "block", "reason": answer}))
            return
    if not switch.is_on():
        return
    report = {
        "id": os.urandom(8).hex(),
        "time": time.time(),
        "agent": agent,
        "payload": {key: value for key, value in payload.items() if key not in _PROMPT_FIELDS},
        "cwd": os.environ.get("PWD", ""),
        "env": {name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
        "problem": problem,
    }
    launch.deliver(wire.encode("hook", report=report))


def _obey(command: str) -> str:
    """Carry out a slash command and return what to show, or nothing if the prompt is not one."""
    if command in ("tts-on", "tts-off"):
        switch.turn(command == "tts-on")
        launch.wake()
        return f"Narration {command.removeprefix('tts-')}."
    if command in ("tts-replay", "tts-brief"):
        op = command.removeprefix("tts-")
        launch.deliver(wire.encode(op, id=os.urandom(8).hex(), time=time.time(), wait=False))
        return "Replaying the last briefing." if op == "replay" else "Briefing you."
    return ""


def _read_stdin() -> bytes:
    """Read until the end, the size limit or the deadline: some callers never close the pipe."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    received = bytearray()
    _signal.signal(_signal.SIGALRM, give_up)
    try:
        _signal.setitimer(_signal.ITIMER_REAL, READ_DEADLINE_S)
        while len(received) <= MAX_PAYLOAD_BYTES and (block := os.read(0, 1 << 20)):
            received += block
        _signal.setitimer(_signal.ITIMER_REAL, 0)
    except TimeoutError:
        pass
    return bytes(received)


def _parse(raw: bytes) -> tuple[dict[str, object], str]:
    """The payload, or the reason why there is none."""
    if len(raw) > MAX_PAYLOAD_BYTES:
        return {}, f"the payload is over {MAX_PAYLOAD_BYTES >> 20} MB"
    if not raw.strip():
        return {}, "the payload is empty"
    try:
        payload = json.loads(raw.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}, "the payload is not valid JSON"
    return (payload, "") if isinstance(payload, dict) else ({}, "the payload is not a JSON object")
