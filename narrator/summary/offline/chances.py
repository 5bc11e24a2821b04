"""How likely each sentence is to play each part in a briefing, by a linear model of its features."""

import functools
import math
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import NamedTuple

from narrator.summary.offline.features import Features, features
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence

WEIGHTS = Path(__file__).with_name("weights.tsv")

Chance = dict[Sentence, float]  # The likeliest first. What its sum lacks of 1 is the chance that no sentence does


class Chances(NamedTuple):
    result: Chance  # Says what came of the turn
    problem: Chance  # Is bad news, or a caveat that must be heard
    ask: Chance  # Holds up the work until the user answers or acts
    deed: Chance  # Shows that work was done, and stands
    setback: Chance  # Shows that the work asked for is not all done


def chances(reading: Reading) -> Chances:
    scores = [_scores(each) for each in features(reading)]
    parts = range(len(Chances._fields))
    return Chances(*(_shares(reading.sentences, [score[part] for score in scores]) for part in parts))


def total(chance: Chance) -> float:
    return sum(chance.values())


def likeliest_first(chance: Chance) -> Chance:
    return dict(sorted(chance.items(), key=lambda pair: -pair[1]))


@functools.cache
def weights() -> dict[str, list[float]]:
    rows = (line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines()[1:])
    return {feature: list(map(float, row)) for feature, *row in rows}


def _scores(sentence: Features) -> list[float]:
    table = weights()
    known = sorted(sentence.keys() & table.keys())  # A sum of floats depends on its order
    values = [sentence[name] for name in known]
    return [sum(map(mul, values, column)) for column in zip(*map(table.get, known), strict=True)]


def _shares(sentences: Sequence[Sentence], scores: Sequence[float]) -> Chance:
    """A softmax, in which "no sentence" scores 0."""
    odds = list(map(math.exp, scores))
    whole = 1 + sum(odds)
    return likeliest_first({sentence: each / whole for sentence, each in zip(sentences, odds, strict=True)})
