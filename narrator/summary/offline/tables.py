"""The learned weights: text tables with a line for each feature, which `python -m training.train` writes."""

import functools
import math
from operator import mul
from pathlib import Path

FOLDER = Path(__file__).with_name("weights")

Features = dict[str, float]


@functools.cache
def table(name: str) -> dict[str, list[float]]:
    rows = (line.split("\t") for line in (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:])
    return {feature: list(map(float, row)) for feature, *row in rows}


@functools.cache
def columns(name: str, features: tuple[str, ...]) -> list[tuple[float, ...]]:
    """For features that always have a value: their weights in that order, for each column."""
    return list(zip(*(table(name)[feature] for feature in features), strict=True))


def scores(name: str, features: Features) -> list[float]:
    """The weighted sum of the features, for each column of the table."""
    rows = table(name)
    known = sorted(features.keys() & rows.keys())  # A sum of floats depends on its order
    values = [features[feature] for feature in known]
    return [sum(map(mul, values, column)) for column in zip(*map(rows.get, known), strict=True)]


def chance_of(score: float) -> float:
    return 1 / (1 + math.exp(-score))


def holding(**facts: object) -> list[str]:
    """The names of those that hold."""
    return [name.replace("_", " ") for name, holds in facts.items() if holds]


def up_to(value: float, *steps: float) -> str:
    """Names a range, so that each range can have a weight of its own."""
    for step in steps:
        if value <= step:
            return f"up to {step}"
    return f"over {steps[-1]}"
