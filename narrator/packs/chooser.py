"""Picks a pack's clip for a briefing: by the first route that fits, or else from the event's own phrases."""

import itertools
import random
import re
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from narrator.config.sound import Route
from narrator.errors import NarratorError
from narrator.events import BAD_NEWS, Briefing
from narrator.packs.manifest import Clip, Pack
from narrator.packs.patterns import Pattern

MAX_CANDIDATES = 8
MAX_MATCHING_S = 0.2  # For all the patterns together, as the daemon does nothing else meanwhile
ALERTS = ("decision", "error", "nudge")
_ALERT_WORDS = re.compile(
    r"(?<![a-z])(?<!no.)(?<!\b0 )(?<!zero.)(?<!without.)"
    r"(fail|error|broke|crash|panic|fatal|exception|traceback|time.{0,2}out|denied|reject|conflict|block|stuck|abort"
    r"|warn|wrong|problem|unable|cannot|limit|approval|permission|question|input|decision|attention|waiting)",
    re.IGNORECASE,
)
_CHEERFUL_WORDS = re.compile(
    r"(?<![a-z])(?<!not.)(complete|done|finished|succe|pass(ed|ing)|green|ready|fixed|all.set|no.(error|problem|fail))",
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
        passed_over = ""
        for number, route, matched in self._fitting_routes(briefing, text):
            named = phrases = {key: self.pack.phrases.get(key, []) for key in route.phrases}
            if moments[0].startswith(ALERTS):
                expects_trouble = _names_trouble(route, briefing) or bool(_ALERT_WORDS.search(matched))
                phrases = {
                    key: [clip for clip in clips if self._suits_alert(key, clip, expects_trouble)]
                    for key, clips in named.items()
                }
            if choice := self._pick(phrases, f"{passed_over}route {number}"):
                return choice
            if any(named.values()):
                passed_over += f"route {number} has only cheerful clips; "
        for moment in moments:
            phrases = {key: self.pack.phrases[key] for key in self.pack.moments.get(moment, ())}
            if choice := self._pick(phrases, f"{passed_over}the pack's list for {moment}"):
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

    def _fitting_routes(self, briefing: Briefing, text: str) -> Iterator[tuple[int, Route, str]]:
        """Each with its number, and the text that its pattern matched."""
        deadline = time.thread_time() + MAX_MATCHING_S
        for number, route, pattern in self._routes:
            if not _selects(route, briefing) or (pattern and time.thread_time() > deadline):
                continue
            try:
                if (matched := pattern.search(text) if pattern else "") is not None:
                    yield number, route, matched
            except NarratorError as error:
                self._warn_of_pattern(number, route, error)

    def _warn_of_pattern(self, number: int, route: Route, error: NarratorError) -> None:
        if (warning := f"route {number}: the pattern {route.pattern[:80]!r} {error}") not in self.warnings:
            self.warnings.append(warning)

    def _suits_alert(self, key: str, clip: Clip, route_expects_trouble: bool) -> bool:
        """The pack's own lists say best what a clip is for, then its words, then the route."""
        if clip.path in self._is_alert:
            return self._is_alert[clip.path]
        words = f"{key} {clip.text}"
        return bool(_ALERT_WORDS.search(words)) or (route_expects_trouble and not _CHEERFUL_WORDS.search(words))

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


def _names_trouble(route: Route, briefing: Briefing) -> bool:
    names_outcome = briefing.outcome in route.outcomes and briefing.outcome in BAD_NEWS | {"plan"}
    return names_outcome or (briefing.event in route.events and briefing.event in ALERTS)


def _selects(route: Route, briefing: Briefing) -> bool:
    # A route that names no event is for those that carry a message; a catch-all must not voice every prompt.
    return (
        briefing.event in (route.events or ("turn_end", "decision", "error"))
        and (not route.agents or briefing.agent.lower() in map(str.lower, route.agents))
        and (not route.outcomes or briefing.outcome in route.outcomes)
    )
