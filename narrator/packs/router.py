"""Decides what a briefing sounds like: speech, a clip, both, an earcon or nothing."""

import os
import random
import re
from collections import deque
from pathlib import Path

from msgspec.structs import replace

from narrator import paths
from narrator.config.settings import Settings
from narrator.config.sound import EventSettings, Mode
from narrator.errors import NarratorError
from narrator.events import BAD_NEWS, Briefing, Cue, Earcon, Occasion, agent_name
from narrator.packs import library, manifest
from narrator.packs.chooser import Chooser

# These events have no summary. The words are for a user who asks for speech and sets no template.
QUIET_EVENTS = {"session_start": "{agent} is ready.", "prompt": "On it.", "session_end": "{agent} has left."}
MAX_NUDGED_SESSIONS = 256
_LIMIT = re.compile(r"\b(rate|usage|token|context|spend\w*)[ _-]limit|\bquota\b", re.IGNORECASE)


class Router:
    def __init__(self, settings: Settings, rng: random.Random) -> None:
        self._pack_settings = settings.pack
        self._events: dict[str, EventSettings] = {str(name): event for name, event in settings.events.items()}
        self._rng = rng
        self._nudged: deque[tuple[str, str, str]] = deque(maxlen=MAX_NUDGED_SESSIONS)
        self._chooser: Chooser | None = None
        self._manifest_version: tuple[int, int] | None = None
        self.warnings: list[str] = []
        self._refresh()

    def is_silent(self, occasion: Occasion) -> bool:
        event = self._events.get(occasion, EventSettings())
        if not event.enabled or event.mode == "silent":
            return True
        if occasion not in QUIET_EVENTS or event.template or event.mode not in (None, "clip"):
            return False
        return not (self._chooser and self._chooser.voices(occasion) and self._mode(occasion) != "speech")

    def route(self, briefing: Briefing, message: str = "") -> Cue:
        earcon = _earcon(briefing)
        if briefing.event in ("say", "brief"):
            return Cue(mode="speech", text=briefing.summary, earcon=earcon)
        self._refresh()
        moments = self._moments(briefing, earcon)
        if self.is_silent(briefing.event):
            return Cue(mode="silent", text="", earcon=earcon, why=f"{briefing.event} is off or has no sound")
        mode, text = self._mode(briefing.event), self._text(briefing, earcon)
        if mode in ("speech", "earcon"):
            return Cue(mode=mode, text=text, earcon=earcon)
        choice = self._chooser and self._chooser.choose(briefing, message or briefing.summary, moments)
        if not choice:
            is_unvoiced = not text and briefing.event in QUIET_EVENTS
            why = f"the pack has no clip for {moments[-1]}" if self._chooser else ""
            return Cue(mode="silent" if is_unvoiced else "speech", text=text, earcon=earcon, why=why)
        return Cue(
            mode=mode if text else "clip",
            text=text or choice.clips[0].text,
            earcon=earcon,
            clips=tuple(str(clip.path) for clip in choice.clips),
            why=choice.why,
        )

    def route_roll_call(self, roll_call: Briefing, occasion: Occasion) -> Cue:
        """For several briefings merged into one. A user who chose a sound in place of words still gets the sound."""
        if self._mode(occasion) not in ("earcon", "clip"):
            return self.route(roll_call)
        return replace(self.route(replace(roll_call, event=occasion)), text=roll_call.summary)

    def _mode(self, occasion: Occasion) -> Mode:
        return self._events.get(occasion, EventSettings()).mode or self._pack_settings.mode

    def _text(self, briefing: Briefing, earcon: Earcon) -> str:
        event = self._events.get(briefing.event, EventSettings())
        template = event.template
        if not template and not briefing.summary and event.mode in ("speech", "clip_then_speech"):
            template = QUIET_EVENTS.get(briefing.event, "")
        # A fixed "All done." must not stand in for a failure or a question.
        hides_news = briefing.event == "turn_end" and earcon != "done" and "{summary}" not in template.lower()
        if not template or hides_news:
            return briefing.summary
        values = {
            "summary": briefing.summary,
            "agent": agent_name(briefing.agent),
            "project": briefing.project,
            "outcome": briefing.outcome,
        }
        return re.sub(r"\{(\w+)\}", lambda name: values.get(name[1].lower(), name[0]), template).strip()

    def _moments(self, briefing: Briefing, earcon: Earcon) -> list[str]:
        """The pack's lists that suit a briefing, best first."""
        session = (briefing.host, briefing.agent, briefing.session)
        if was_nudged := session in self._nudged:
            self._nudged.remove(session)
        if briefing.event == "nudge":
            self._nudged.append(session)
            return [*(["nudge.again"] if was_nudged else []), "nudge", "decision"]
        event = briefing.event if earcon == "done" else earcon
        at_limit = briefing.event == "error" and _LIMIT.search(briefing.summary)
        return [*(["error.limit"] if at_limit else []), f"{event}.{briefing.agent.lower()}", event]

    def _refresh(self) -> None:
        """Load the pack if it is new, rebuilt or was missing."""
        if not self._pack_settings.path:
            return
        try:
            path = self._chooser.pack.manifest if self._chooser else self._locate()
            info = os.stat(manifest.find(path) or path)
            if not self._chooser or (info.st_ino, info.st_mtime_ns) != self._manifest_version:
                self._chooser = Chooser(manifest.load(path), self._pack_settings.routes, self._rng)
                self._manifest_version = info.st_ino, info.st_mtime_ns
                self.warnings = self._chooser.warnings
        except (NarratorError, OSError) as error:
            self._chooser = None
            self.warnings = [f"the pack is not in use: {error}"]

    def _locate(self) -> Path:
        return library.locate(self._pack_settings.path, Path(paths.config_dir()))


def _earcon(briefing: Briefing) -> Earcon:
    if briefing.event in QUIET_EVENTS:
        return "done"
    if briefing.event in ("decision", "nudge"):
        return "decision"
    awaits_help = briefing.outcome == "blocked" and briefing.needs_user
    if briefing.event == "error" or (briefing.outcome in BAD_NEWS and not awaits_help):
        return "error"
    return "decision" if briefing.needs_user else "done"
