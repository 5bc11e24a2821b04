"""How likely each sentence is to play each part in a briefing, by a linear model of its features."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.tables import Features, chance_of, scores

Chance = dict[Sentence, float]  # The likeliest first. What its sum lacks of 1 is the chance that no sentence does


class Chances(NamedTuple):
    result: Chance  # Says what came of the turn
    problem: Chance  # Is bad news, or a caveat that must be heard
    ask: Chance  # Holds up the work until the user answers or acts
    deed: Chance  # Shows that work was done, and stands
    setback: Chance  # Shows that the work asked for is not all done
    # Each of these is a chance of its own, since many sentences may be so.
    any_result: Chance
    any_problem: Chance
    any_ask: Chance


RIVALLED = Chances._fields[:5]


def chances(sentences: Sequence[Sentence], described: Sequence[Features]) -> Chances:
    rows = [scores("parts", each) for each in described]
    columns = ([row[column] for row in rows] for column in range(len(Chances._fields)))
    shares = (
        _shares(column) if part in RIVALLED else map(chance_of, column)
        for part, column in zip(Chances._fields, columns, strict=True)
    )
    return Chances(*(likeliest_first(dict(zip(sentences, each, strict=True))) for each in shares))


def likeliest_first(chance: Chance) -> Chance:
    return dict(sorted(chance.items(), key=lambda pair: -pair[1]))


def total(chance: Chance) -> float:
    return sum(chance.values())


def _shares(column: Sequence[float]) -> list[float]:
    """A softmax, in which "no sentence" scores 0."""
    odds = list(map(math.exp, column))
    whole = 1 + sum(odds)
    return [each / whole for each in odds]
