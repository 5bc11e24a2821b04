"""Every agent behind one interface: what a hook's report means, and what a transcript says."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from narrator.agents import claude, codex, cursor, gemini, opencode
from narrator.agents.transcript import FLUSH_WAIT_S, Ending, Step, ending, records_from_end
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report

ADAPTERS: dict[str, Callable[[Report], AgentEvent | None]] = {
    "claude": claude.interpret,
    "codex": codex.interpret,
    "gemini": gemini.interpret,
    "opencode": opencode.interpret,
    "cursor": cursor.interpret,
}
_READERS: dict[str, Callable[[str], Iterator[Step]]] = {
    "claude": claude.steps,
    "codex": codex.steps,
    "gemini": gemini.steps,
}
_POLL_S = 0.03


def interpret(report: Report) -> AgentEvent | None:
    """None for what stays silent. A turn's end whose `text` is None has to go through `read_final`."""
    if report.agent not in ADAPTERS:
        raise NarratorError(f"the hook names an unknown agent; use one of {', '.join(ADAPTERS)}, or `narrator notify`")
    return ADAPTERS[report.agent](report)


def read_final(event: AgentEvent, turn_started: float = 0) -> AgentEvent:
    """Fill in the text from the transcript. Blocks while the client may still be flushing it."""
    age_s = max(time.time() - event.time, 0)
    hook_ran = time.monotonic() - age_s
    while True:
        waited_s = time.monotonic() - hook_ran
        if not event.transcript or os.path.exists(event.transcript) or waited_s >= FLUSH_WAIT_S:
            found = ending(_READERS[event.agent](event.transcript), event.time, event.turn)
            if waited_s >= found.doubt_s:
                if found.doubt_s == FLUSH_WAIT_S and 0 < found.time < turn_started:
                    return replace(event, text="")  # Nothing of this turn was ever flushed
                return replace(event, text=found.text, kind="error" if found.kind == "error" else event.kind)
        time.sleep(_POLL_S)


def final_message(path: str | os.PathLike[str]) -> str:
    """The last turn's message in any agent's transcript, or the sentence for its API error."""
    path = os.fspath(path)
    readers = (agent.steps for line in records_from_end(path) for agent in (claude, codex, gemini) if agent.step(line))
    read = next(readers, gemini.steps)  # Whose older transcripts are one document, and not lines
    if text := ending(read(path)).text:
        return text
    if next(read(path), None):
        raise NarratorError(f"the last turn in {path} has no final message; it was interrupted or is still running")
    raise NarratorError(f"{path} holds no conversation; give a UTF-8 transcript of Claude Code, Codex or Gemini CLI")


def may_end_silently(agent: str, attended: bool) -> bool:
    """Codex has no hook for an API error, nor Gemini for a refusal. A headless Claude Code exits too soon."""
    return agent in ("codex", "gemini") or (agent == "claude" and not attended)


def silent_ending(agent: str, transcript: str, since: float) -> Ending | None:
    """The API error or the interrupt that ended the last turn, at `since` or later."""
    with suppress(NarratorError):
        last = ending(_READERS[agent](transcript))
        if last.kind != "turn_end" and last.time >= since:
            return last
    return None
