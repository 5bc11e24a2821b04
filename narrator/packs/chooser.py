"""Picks a pack's clip for a briefing: by the first route that fits, or else from the event's own phrases."""

import itertools
import random
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from narrator.config.sound import Route
from narrator.errors import NarratorError
from narrator.events import BAD_NEWS, Briefing
from narrator.packs.manifest import Clip, Pack
from narrator.packs.patterns import Pattern

MAX_CANDIDATES = 8
ALERTS = ("decision", "error", "nudge")
_ALERT_WORDS = re.compile(
    r"(?<![a-z])(?<!no.)(?<!\b0 )(?<!zero.)(?<!without.)"
    r"(fail|error|broke|crash|panic|fatal|exception|traceback|time.{0,2}out|denied|reject|conflict|block|stuck|abort"
    r"|warn|wrong|problem|unable|cannot|limit|approval|permission|question|input|decision|attention|waiting)",
    re.IGNORECASE,
)
Option = TypeVar("Option", bound=Hashable)


@dataclass(frozen=True)
class Choice:
    clips: list[Clip]  # The chosen one, then stand-ins
    why: str


class Chooser:
    def __init__(self, pack: Pack, routes: Sequence[Route], rng: random.Random) -> None:
        self.pack = pack
        self.warnings = list(pack.warnings)
        self._rng = rng
        self._ticks = itertools.count(1)
        self._last_used: dict[Hashable, int] = {}
        self._routes: list[tuple[int, Route, Pattern | None]] = []
        # Whether the pack means each file for trouble. One that belongs to no event is absent.
        self._is_alert = {
            clip.path: moment.startswith(ALERTS)
            for moment in sorted(pack.moments, key=lambda moment: moment.startswith(ALERTS))
            for key in pack.moments[moment]
            for clip in pack.phrases[key]
        }
        for number, route in enumerate(routes, 1):
            self._add(number, route)

    def voices(self, event: str) -> bool:
        """Whether this event could get a clip."""
        listed = (keys for moment, keys in self.pack.moments.items() if moment.partition(".")[0] == event)
        routed = (route.phrases for _, route, _ in self._routes if event in route.events)
        return any(self.pack.phrases.get(key) for keys in (*listed, *routed) for key in keys)

    def choose(self, briefing: Briefing, text: str, moments: Sequence[str]) -> Choice | None:
        """`moments` are the pack's lists that suit the briefing, best first."""
        is_alert = moments[0].startswith(ALERTS)
        for number, route, pattern in self._routes:
            if _selects(route, briefing) and (not pattern or self._matches(number, route, pattern, text)):
                phrases = {key: self.pack.phrases.get(key, []) for key in route.phrases}
                if is_alert:
                    phrases = {
                        key: [clip for clip in clips if self._suits_alert(key, clip, route, briefing)]
                        for key, clips in phrases.items()
                    }
                if choice := self._pick(phrases, f"route {number}"):
                    return choice
        for moment in moments:
            phrases = {key: self.pack.phrases[key] for key in self.pack.moments.get(moment, ())}
            if choice := self._pick(phrases, f"the pack's list for {moment}"):
                return choice
        return None

    def _add(self, number: int, route: Route) -> None:
        for key in route.phrases:
            if key not in self.pack.phrases:
                self.warnings.append(f"route {number} names the phrase {key!r}, which the pack lacks")
        try:
            pattern = Pattern(route.pattern, route.case_sensitive) if route.pattern else None
        except NarratorError as error:
            self._warn_of_pattern(number, route, error)
        else:
            self._routes.append((number, route, pattern))

    def _matches(self, number: int, route: Route, pattern: Pattern, text: str) -> bool:
        try:
            return pattern.matches(text)
        except NarratorError as error:
            self._warn_of_pattern(number, route, error)
            return False

    def _warn_of_pattern(self, number: int, route: Route, error: NarratorError) -> None:
        if (warning := f"route {number}: the pattern {route.pattern[:80]!r} {error}") not in self.warnings:
            self.warnings.append(warning)

    def _suits_alert(self, key: str, clip: Clip, route: Route, briefing: Briefing) -> bool:
        """A clip counts as cheerful unless the pack, the route or its own words show otherwise."""
        if clip.path in self._is_alert:
            return self._is_alert[clip.path]
        names_outcome = briefing.outcome in route.outcomes and (briefing.outcome in BAD_NEWS | {"plan"})
        names_event = briefing.event in route.events and briefing.event in ALERTS
        return names_outcome or names_event or bool(_ALERT_WORDS.search(f"{key} {clip.text} {route.pattern}"))

    def _pick(self, phrases: dict[str, list[Clip]], source: str) -> Choice | None:
        if not (playable := [key for key, clips in phrases.items() if clips]):
            return None
        first, *others = self._shuffled(playable)
        variants = {clip.path: clip for clip in phrases[first]}
        clips = [variants[path] for path in self._shuffled(list(variants))]
        clips += [clip for key in others for clip in phrases[key]]
        file = clips[0].path.relative_to(self.pack.root)
        return Choice(clips[:MAX_CANDIDATES], f"{source}, phrase {first}, file {file}")

    def _shuffled(self, options: list[Option]) -> list[Option]:
        """A random order, in which the option used most recently comes last."""
        order = self._rng.sample(options, len(options))
        latest = max(self._last_used.get(option, 0) for option in order)
        order.sort(key=lambda option: self._last_used.get(option) == latest)
        self._last_used[order[0]] = next(self._ticks)
        return order


def _selects(route: Route, briefing: Briefing) -> bool:
    # A route that names no event is for those that carry a message; a catch-all must not voice every prompt.
    return (
        briefing.event in (route.events or ("turn_end", "decision", "error"))
        and (not route.agents or briefing.agent.lower() in map(str.lower, route.agents))
        and (not route.outcomes or briefing.outcome in route.outcomes)
    )
