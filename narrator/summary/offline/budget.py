"""Spends a limited number of words where they are worth most."""

from collections.abc import Sequence
from typing import NamedTuple

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS
from narrator.summary.offline.clauses import Wording

WORD_COST = 0.06  # In units of weight: a sentence must be worth the time that it takes to hear
_REQUIRED = 100


class Slot(NamedTuple):
    """One thing to say, in one of its wordings or not at all."""

    wordings: Sequence[Wording]
    weight: float
    key: int
    after: int | None = None  # The key of an earlier slot without which this one makes no sense
    is_required: bool = False  # Said in some wording, whatever that crowds out


class _Plan(NamedTuple):
    worth: float
    text: str
    keys: tuple[int, ...]


def fits(text: str, max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> bool:
    return len(text) <= max_chars and len(text.split()) <= max_words


def spend(slots: Sequence[Slot], max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> str:
    """A knapsack: the best plan is kept for each number of words. The slots are said in the order given."""
    plans = {0: _Plan(0, "", ())}
    for slot in slots:
        sized = [(wording, len(wording.text.split())) for wording in slot.wordings]
        for used, plan in list(plans.items()):
            if slot.after is not None and slot.after not in plan.keys[-1:]:
                continue
            for wording, words in sized:
                total = used + words
                if total > max_words or len(plan.text) + len(wording.text) + bool(used) > max_chars:
                    continue
                worth = plan.worth + slot.weight * wording.quality - WORD_COST * words + _REQUIRED * slot.is_required
                if total not in plans or worth > plans[total].worth:
                    plans[total] = _Plan(worth, f"{plan.text} {wording.text}".lstrip(), (*plan.keys, slot.key))
    return " ".join(max(plans.values()).text.split())
