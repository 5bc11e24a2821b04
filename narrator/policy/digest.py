"""One spoken digest of all sessions: who waits, then failures, then finished work."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from narrator.events import BAD_NEWS, Briefing
from narrator.policy import wording
from narrator.policy.sessions import Session, key_of

MAX_WORDS = 80  # About 30 seconds
_Group = Literal["waiting", "failed", "finished"]
_HEADINGS: dict[_Group, str] = {"waiting": "Waiting for you", "failed": "Problems", "finished": "Other news"}
# Words of detail for a waiting, a failed and a finished session. The first that fits is used.
_DETAIL = ((35, 35, 35), (25, 25, 14), (25, 25, 0), (14, 14, 0), (10, 10, 0), (10, 0, 0), (0, 0, 0))


class Item(Struct, frozen=True):
    project: str
    agent: str
    host: str
    summary: str
    outcome: str
    waiting_s: int | None = None


class Digest(Struct, frozen=True):
    summary: str
    waiting: list[Item]
    failed: list[Item]
    finished: list[Item]
    by: str = "offline"


def compose(
    latest: Iterable[Briefing],
    sessions: Iterable[Session],
    now: float,
    shorten: Callable[[str, int], str],
    with_agent: bool = False,
) -> Digest:
    """Only a session's latest news counts, since a later turn may have mended a failure."""
    sessions = list(sessions)
    waits = {key_of(each.latest): each.latest for each in sessions if each.state == "waiting" and each.latest}
    rest = sorted((each for each in latest if key_of(each) not in waits), key=lambda each: each.project.casefold())
    groups: dict[_Group, list[Item]] = {
        "waiting": [_item(each, now - each.time) for each in sorted(waits.values(), key=lambda each: each.time)],
        "failed": [_item(each) for each in rest if each.outcome in BAD_NEWS],
        "finished": [_item(each) for each in rest if each.outcome not in BAD_NEWS],
    }
    everyone = {(item.project, item.agent, item.host) for items in groups.values() for item in items}

    def name(item: Item) -> str:
        return wording.name((item.project, item.agent, item.host), everyone, with_agent)

    for detail in _DETAIL:
        parts = [
            _say(group, items, name, words, shorten)
            for (group, items), words in zip(groups.items(), detail, strict=True)
            if items
        ]
        if len((summary := " ".join(parts)).split()) <= MAX_WORDS:
            break
    working = sum(each.state == "working" and each.is_live(now) for each in sessions)
    still = f" {'One agent is' if working == 1 else f'{working} agents are'} still working." if working else ""
    return Digest((summary or "Nothing new, and nobody is waiting.") + still, **groups)  # type: ignore[arg-type]


def _item(briefing: Briefing, waiting_s: float | None = None) -> Item:
    waited = None if waiting_s is None else max(0, int(waiting_s))
    return Item(briefing.project, briefing.agent, briefing.host, briefing.summary, briefing.outcome, waited)


def _say(
    group: _Group, items: list[Item], name: Callable[[Item], str], words: int, shorten: Callable[[str, int], str]
) -> str:
    is_all_done = all(item.outcome == "done" for item in items)
    heading = "Finished" if group == "finished" and is_all_done else _HEADINGS[group]
    if not words or len(items) > wording.MAX_ROLL_CALL_NAMES:
        longest = f" The longest wait is {wording.duration(items[0].waiting_s or 0)}." if group == "waiting" else ""
        return f"{heading}: {wording.listed(map(name, items))}.{longest}"
    sentences, previous = [f"{heading}."], ""
    for item in items:
        is_short = len(item.summary.split()) <= words
        detail = shorten(item.summary if is_short or group != "waiting" else wording.ask_of(item.summary), words)
        waited = "" if item.waiting_s is None else f", for {wording.duration(item.waiting_s)}"
        sentences.append(detail if name(item) == previous and not waited else f"{name(item)}{waited}: {detail}")
        previous = name(item)
    return " ".join(sentences)
