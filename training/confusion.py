"""Fits `confusion.tsv`: whether a piece was judged to confuse or mislead, after the pieces before it."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from narrator.summary.offline.confusion import SITUATION, Confusion, Heard, Place
from narrator.summary.offline.tables import Features
from training import fitting
from training.examples import Example

COLUMNS = ("garbles", "loses", "loses after a jump")
GARBLES = ("cut", "false")
LOSES = ("ref", "order")
MIN_MESSAGES = 6
MIN_WEIGHT = 0.05
WORD_PENALTY = 12.0
FACT_PENALTY = 10.0


class Judged(NamedTuple):
    features: Features
    jumps: bool
    fault: str


def table(written: list[Example], judged: list[dict]) -> str:
    by_id = {each.labels["id"]: each for each in written if each.marks}  # What voids marks voids judgements
    messages = [list(judged_pieces(by_id[row["id"]], row["briefings"])) for row in judged if row["id"] in by_id]
    rows, jumps, faults = zip(*(piece for message in messages for piece in message), strict=True)
    jumped = torch.tensor(jumps)
    surprise = fitting.logistic_surprise(
        [(fault in GARBLES, fault in LOSES) for fault in faults],
        lambda scores: torch.stack((scores[:, 0], scores[:, 1] + jumped * scores[:, 2]), 1),
    )

    def fit(names: list[str]) -> torch.Tensor:
        penalty = torch.tensor([[WORD_PENALTY if ": " in name else FACT_PENALTY] * len(COLUMNS) for name in names])
        penalty[[name in SITUATION for name in names], 0] = 1e4  # Whether it is garbled does not depend on them
        return fitting.fit(rows, names, penalty, surprise)

    names = fitting.common_features(([piece.features for piece in message] for message in messages), MIN_MESSAGES)
    names = sorted({*fitting.weighty(names, fit(names), MIN_WEIGHT), *SITUATION})
    return fitting.as_table(COLUMNS, names, fit(names))


def judged_pieces(example: Example, briefings: list[list]) -> Iterator[Judged]:
    sentences, seen = example.reading.sentences, set()
    for briefing in briefings:
        heard, said = Heard(), ""
        for index, text, fault in briefing:
            place = Place(sentences[index], sentences, example.described[index])
            confusion, said = Confusion(text, place), f"{said} {text}"
            if said not in seen:  # Briefings of one message often open alike
                situation = dict(zip(SITUATION, confusion.situation(heard), strict=True))
                yield Judged(place.features | confusion.features | situation, confusion.jumps(heard), fault)
            seen.add(said)
            heard = confusion.added_to(heard)
