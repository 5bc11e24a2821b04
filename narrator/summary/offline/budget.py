"""Spends a limited number of words where they are worth most."""

from collections.abc import Sequence
from typing import NamedTuple

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS
from narrator.summary.offline.clauses import Wording
from narrator.summary.offline.context import Needs, needs_of, stems

# In units of weight
WORD_COST = 0.06  # A sentence must be worth the time that it takes to hear
LOST_COST = 3.5  # Of speaking of something that the listener has not heard of
REPEAT_COST = 12.0

REPEAT_SHARE = 0.65
LAST_RESORT = -2.0  # The quality of a wording that is only better than silence
_REQUIRED = 100
START = -1


class Slot(NamedTuple):
    """One thing to say, in one of its wordings or not at all."""

    wordings: Sequence[Wording]
    weight: float
    key: int
    after: int | None = None  # The key of an earlier slot without which this one makes no sense
    is_required: bool = False  # Said in some wording, whatever that crowds out
    follows: int | None = START  # The key of what it goes on from: `START` for nothing, None for what is never said
    jump_cost: float = 0  # Of saying it without that
    earlier: frozenset[str] = frozenset()  # The stems of the words before it in the message


class _Option(NamedTuple):
    text: str
    words: int
    worth: float
    stems: frozenset[str]
    needs: Needs


class _Plan(NamedTuple):
    worth: float = 0
    text: str = ""
    words: int = 0
    last_key: int = START
    stems: frozenset[str] = frozenset()


def fits(text: str, max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> bool:
    return len(text) <= max_chars and len(text.split()) <= max_words


def spend(slots: Sequence[Slot], max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> str:
    """A knapsack. The slots are said in the order given."""
    plans = [_Plan()]
    for slot in slots:
        options = [_option(wording, slot) for wording in slot.wordings if fits(wording.text, max_words, max_chars)]
        longer = [
            _extended(plan, option, slot)
            for plan in plans
            for option in options
            if slot.after in (None, plan.last_key)
            and plan.words + option.words <= max_words
            and len(plan.text) + len(option.text) + bool(plan.text) <= max_chars
        ]
        plans = _best_of_each_length(plans) + _best_of_each_length(longer)  # The next slot may need this one
    return " ".join(max(plans, key=lambda plan: plan.worth).text.split())


def _option(wording: Wording, slot: Slot) -> _Option:
    text, words = wording.text, len(wording.text.split())
    worth = slot.weight * wording.quality - WORD_COST * words + _REQUIRED * slot.is_required
    return _Option(text, words, worth, stems(text), needs_of(text, slot.earlier))


def _extended(plan: _Plan, option: _Option, slot: Slot) -> _Plan:
    is_jump = slot.follows not in (START, plan.last_key)
    is_lost = not option.needs.are_met(plan.stems, is_jump)
    is_repeat = len(option.stems) > 1 and len(option.stems & plan.stems) >= REPEAT_SHARE * len(option.stems)
    worth = plan.worth + option.worth - slot.jump_cost * is_jump - LOST_COST * is_lost - REPEAT_COST * is_repeat
    text = f"{plan.text} {option.text}".lstrip()
    return _Plan(worth, text, plan.words + option.words, slot.key, plan.stems | option.stems)


def _best_of_each_length(plans: list[_Plan]) -> list[_Plan]:
    """A plan that is longer than another, and worth no more, is dropped for speed, though it might go on better."""
    kept: list[_Plan] = []
    for plan in sorted(plans, key=lambda plan: (plan.words, -plan.worth)):
        if not kept or plan.worth > kept[-1].worth:
            kept.append(plan)
    return kept
