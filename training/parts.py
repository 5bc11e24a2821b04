"""Fits `parts.tsv`: which sentence of a message plays each part."""

import torch

from narrator.summary.offline.chances import RIVALLED, Chances
from training import fitting
from training.examples import Example
from training.targets import MARKED_PARTS, targets

MIN_WEIGHT = 0.17
WORD_PENALTY = 4.0
FACT_PENALTY = 12.0  # Higher, since the rules were fitted to some of these messages, and seem better than they are
# How far every good choice must be likely, as against any one of them
EVENNESS = {"result": 1.0, "problem": 1.0, "ask": 0.5, "deed": 0.0, "setback": 0.0}


def table(written: list[Example], others: list[Example]) -> str:
    data = written + others
    rows = [values for each in data for values in (*each.described, {})]  # The empty one is "no sentence"
    of_rivals, of_marks = _surprise_at_choices(data), _surprise_at_marks(data)

    def surprise(scores: torch.Tensor) -> torch.Tensor:
        return of_rivals(scores[:, : len(RIVALLED)]) + of_marks(scores[:, len(RIVALLED) :])

    def fit(names: list[str]) -> torch.Tensor:
        penalty = torch.tensor([WORD_PENALTY if ": " in name else FACT_PENALTY for name in names])
        return fitting.fit(rows, names, penalty[:, None].expand(-1, len(Chances._fields)), surprise)

    names = fitting.common_features(each.described for each in written)
    names = fitting.weighty(names, fit(names), MIN_WEIGHT)
    return fitting.as_table(Chances._fields, names, fit(names))


def _surprise_at_choices(data: list[Example]) -> fitting.Surprise:
    """Least when the good choices of each message are given all the chance."""
    message = torch.tensor([number for number, each in enumerate(data) for _ in range(len(each.described) + 1)])
    by_part = map(targets, data)
    goodness = torch.DoubleTensor([row for each in by_part for row in zip(*map(each.get, RIVALLED), strict=True)])

    def by_message(values: torch.Tensor) -> torch.Tensor:
        return values.new_zeros(len(data), len(RIVALLED)).index_add(0, message, values)

    is_untaught = by_message(goodness) == 0
    share = goodness / (by_message(goodness) + is_untaught)[message]
    evenness = torch.tensor([EVENNESS[part] for part in RIVALLED])

    def surprise(scores: torch.Tensor) -> torch.Tensor:
        odds = scores.clamp(-60, 60).exp()
        chance = odds / by_message(odds)[message]
        of_each = -(share * chance.log()).sum(0)
        of_any = -(by_message(chance * share) + is_untaught).log().sum(0)
        return (evenness * of_each + (1 - evenness) * of_any).sum()

    return surprise


def _surprise_at_marks(data: list[Example]) -> fitting.Surprise:
    rows = [(each.marks, index) for each in data for index in (*range(len(each.described)), None)]
    is_taught = torch.tensor([bool(marks) and index is not None for marks, index in rows])
    answers = [[index in marks[part] for part in MARKED_PARTS] for marks, index in rows if marks and index is not None]
    return fitting.logistic_surprise(answers, lambda scores: scores[is_taught])
