"""Spends a limited number of words where they are worth most."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol, TypeVar

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS


class Option(Protocol):
    @property
    def text(self) -> str: ...


class Plan(NamedTuple):
    state: Any  # What the caller must know of it to value the next option
    kind: int = 0  # Plans of different kinds are not rivals
    worth: float = 0
    text: str = ""
    words: int = 0


class Step(NamedTuple):
    gain: float
    state: Any
    kind: int = 0


T = TypeVar("T", bound=Option)


def fits(text: str, max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> bool:
    return len(text) <= max_chars and len(text.split()) <= max_words


def spend(
    slots: Iterable[Iterable[T]],
    start: Plan,
    step: Callable[[Plan, T], Step | None],
    max_words: int = MAX_SUMMARY_WORDS,
    max_chars: int = MAX_SUMMARY_CHARS,
) -> list[Plan]:
    """A beam search. Each plan says at most one option of each slot, in the order given."""
    plans = [start]
    for options in slots:
        longer = []
        for option in options:
            text = " ".join(option.text.split())
            words = text.count(" ") + 1
            for plan in plans:
                has_room = plan.words + words <= max_words and len(plan.text) + len(text) + bool(plan.text) <= max_chars
                if has_room and (taken := step(plan, option)):
                    said = f"{plan.text} {text}".lstrip()
                    longer.append(Plan(taken.state, taken.kind, plan.worth + taken.gain, said, plan.words + words))
        plans = _promising(plans) + _promising(longer)  # The next slot may go on from this one
    return plans


def _promising(plans: list[Plan]) -> list[Plan]:
    """A plan that is longer than a rival, and worth no more, is dropped for speed, though it might go on better."""
    kept: dict[int, list[Plan]] = defaultdict(list)
    for plan in sorted(plans, key=lambda plan: (plan.words, -plan.worth)):
        rivals = kept[plan.kind]
        if not rivals or plan.worth > rivals[-1].worth:
            rivals.append(plan)
    return [plan for rivals in kept.values() for plan in rivals]
