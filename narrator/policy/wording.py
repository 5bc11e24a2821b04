"""narrator's own words: names, roll calls, nudges, and stand-ins for a missing message."""

import re
from collections.abc import Iterable, Sequence

from narrator.events import AgentEvent, Briefing, agent_name

CATCH_UP = "Catching up."
AWAITS_APPROVAL = "The plan awaits your approval."
MAX_ROLL_CALL_NAMES = 8

Who = tuple[str, str, str]  # Project, agent, host


def who(briefing: Briefing) -> Who:
    return briefing.project, briefing.agent, briefing.host


def name(speaker: Who, others: Iterable[Who], with_agent: bool = False) -> str:
    """The project, with the agent where the project alone would be ambiguous, and any other machine."""
    project, agent, host = speaker
    is_shared = any(other[0] == project and other[1] != agent for other in others)
    called = f"{agent_name(agent)} in {project}" if with_agent or is_shared else project
    return (called if project else agent_name(agent)) + (f" on {host}" if host else "")


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > MAX_ROLL_CALL_NAMES:
        kept = MAX_ROLL_CALL_NAMES - 1
        distinct = [*distinct[:kept], f"{len(distinct) - kept} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), distinct[-1]]))


def roll_call(briefings: Sequence[Briefing], others: Sequence[Who], with_agent: bool = False) -> str:
    groups: dict[str, list[str]] = {}
    for briefing in briefings:
        heading = {"done": "Finished", "plan": "With a plan"}.get(briefing.outcome, "Replied")
        if briefing.event == "nudge":
            heading = "May be waiting" if "may be waiting" in briefing.summary else "Still waiting"
        groups.setdefault(heading, []).append(name(who(briefing), others, with_agent))
    return " ".join(f"{heading}: {listed(names)}." for heading, names in groups.items())


def nudge(briefing: Briefing, answer_unseen: bool) -> tuple[str, str]:
    """Who waits, and for what."""
    waiter = name(who(briefing), (), with_agent=True)
    if not briefing.needs_user:
        return f"{waiter} is waiting for your next prompt.", ""
    opening = f"{waiter} may be waiting." if answer_unseen else f"{waiter} is still waiting."
    return opening, briefing.summary if briefing.event != "turn_end" else ask_of(briefing.summary)


def ask_of(summary: str) -> str:
    """A summary puts its ask last: from the first question on, or else the last sentence."""
    sentences = re.split(r"(?<=[.!?])\s+(?=[^a-z])", summary)
    start = next((index for index, sentence in enumerate(sentences) if "?" in sentence), -1)
    # "Should I fix it?" means nothing without the sentence before it.
    return " ".join(
        sentences[max(start - 1, 0) :] if start > 0 and len(sentences[start].split()) < 6 else sentences[start:]
    )


def background(tasks: int) -> str:
    return "A background task is still running." if tasks == 1 else f"{tasks} background tasks are still running."


def without_message(event: AgentEvent) -> str:
    agent = agent_name(event.agent)
    if event.kind == "decision":
        return f"{agent} has a plan that awaits your approval." if event.awaits_approval else f"{agent} needs you."
    return {"turn_end": f"{agent} ended its turn.", "error": f"{agent} hit an error."}.get(event.kind, "")


def duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // size)) >= (1 if unit == "minute" else 2):
            return f"{count} {unit}{'s' * (count > 1)}"
    return "less than a minute"
