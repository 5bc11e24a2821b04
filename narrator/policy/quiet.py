"""Reasons not to speak."""

import re
import time

from narrator.config.settings import Settings, SpeakerSettings
from narrator.events import BAD_NEWS, Briefing


def in_quiet_hours(hours: str, now: float) -> bool:
    if not hours:
        return False
    start_hour, start_minute, end_hour, end_minute = map(int, re.findall(r"\d+", hours))
    start, end = start_hour * 60 + start_minute, end_hour * 60 + end_minute
    local = time.localtime(now)
    return (local.tm_hour * 60 + local.tm_min - start) % 1440 < (end - start) % 1440


def preferences(table: dict[str, SpeakerSettings], name: str) -> SpeakerSettings:
    """An agent's or a project's own settings, in any letter case."""
    return next((found for key, found in table.items() if key.casefold() == name.casefold()), SpeakerSettings())


def muted_by_name(agent: str, project: str, settings: Settings) -> str:
    if preferences(settings.projects, project).muted:
        return "this project is muted"
    return "this agent is muted" if preferences(settings.agents, agent).muted else ""


def reason_to_mute(briefing: Briefing, attended: bool, ran_s: float | None, settings: Settings) -> str:
    """Why a briefing is not for speaking, if it is not. `ran_s` is None when the turn's start was not seen."""
    if reason := muted_by_name(briefing.agent, briefing.project, settings):
        return reason
    if not attended and briefing.event not in ("turn_end", "error"):
        return "a script runs this agent, so nobody is asked"
    if briefing.event != "turn_end" or briefing.outcome in BAD_NEWS:
        return ""
    if not attended and (ran_s or 0) < settings.quiet.min_unattended_s:
        return f"a script's run that did not fail, shorter than {settings.quiet.min_unattended_s:g} s"
    if not briefing.needs_user and ran_s is not None and 0 <= ran_s < settings.quiet.min_turn_s:
        return f"a turn shorter than {settings.quiet.min_turn_s:g} s"
    return ""
