"""Fits the offline summarizer's weights: `python -m training.train CORPUS`."""

import argparse
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks.summaries.quality import labelled_sets
from narrator.summary.offline.chances import WEIGHTS, Chances
from narrator.summary.offline.features import Features, features
from narrator.summary.offline.reading import reading_of
from narrator.summary.offline.service_errors import service_error
from training.targets import Target, targets

PARTS = Chances._fields
MIN_MESSAGES = 4  # A feature must be in this many written messages, so that none is peculiar to a corpus project
MIN_WEIGHT = 0.15
WORD_PENALTY = 3.0
FACT_PENALTY = 12.0  # Higher, since the rules were fitted to some of these messages, and seem better than they are
# How far every good choice must be likely, as against any one of them
EVENNESS = {"result": 1.0, "problem": 1.0, "ask": 0.5, "deed": 0.0, "setback": 0.0}
STEPS = 200


class Example(NamedTuple):
    sentences: list[Features]
    targets: dict[str, Target]


def examples(rows: list[dict]) -> list[Example]:
    readings = ((row, reading_of(row["text"])) for row in rows if not service_error(row["text"]))
    return [Example(features(reading), targets(row, reading)) for row, reading in readings if reading.sentences]


def common_features(written: list[Example]) -> list[str]:
    counts = Counter(name for each in written for name in set().union(*each.sentences))
    return sorted(name for name, count in counts.items() if count >= MIN_MESSAGES)


def fit(data: list[Example], names: list[str]) -> torch.Tensor:
    """Maximizes the chance given to the good choices of each message. One row of weights for each name."""
    matrix = _matrix(data, names)
    with warnings.catch_warnings(action="ignore"):  # That this layout is in beta
        matrix, transposed = matrix.to_sparse_csr(), matrix.t().to_sparse_csr()
    message = torch.tensor([number for number, each in enumerate(data) for _ in range(len(each.sentences) + 1)])
    goodness = torch.DoubleTensor([row for each in data for row in zip(*map(each.targets.get, PARTS), strict=True)])
    is_word = torch.tensor([": " in name for name in names])
    penalty = torch.where(is_word, WORD_PENALTY, FACT_PENALTY)[:, None]
    weights = goodness.new_zeros(len(names), len(PARTS), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=STEPS, history_size=10, line_search_fn="strong_wolfe")

    def by_message(values: torch.Tensor) -> torch.Tensor:
        return values.new_zeros(len(data), len(PARTS)).index_add(0, message, values)

    is_untaught = by_message(goodness) == 0
    share = goodness / (by_message(goodness) + is_untaught)[message]
    evenness = torch.tensor([EVENNESS[part] for part in PARTS])

    def loss() -> torch.Tensor:
        scores = (matrix @ weights.detach()).requires_grad_()
        odds = scores.clamp(-60, 60).exp()
        chance = odds / by_message(odds)[message]
        of_each = -(share * chance.log()).sum(0)
        of_any = -(by_message(chance * share) + is_untaught).log().sum(0)
        surprise = (evenness * of_each + (1 - evenness) * of_any).sum()
        surprise.backward()
        weights.grad = transposed @ scores.grad + penalty * weights.detach()  # Far quicker than through autograd
        return surprise.detach() + (penalty * weights.detach() ** 2).sum() / 2

    optimizer.step(loss)
    return weights.detach()


def _matrix(data: list[Example], names: list[str]) -> torch.Tensor:
    """One row for each sentence, and after each message an empty one for "no sentence"."""
    column = {name: index for index, name in enumerate(names)}
    rows = [values for each in data for values in (*each.sentences, {})]
    cells = [
        (row, column[name], value)
        for row, values in enumerate(rows)
        for name, value in values.items()
        if name in column
    ]
    *places, values = zip(*cells, strict=True)
    size = (len(rows), len(names))
    return torch.sparse_coo_tensor(places, values, size, dtype=torch.float64, check_invariants=True).coalesce()


def table(written: list[Example], others: list[Example]) -> str:
    data, names = written + others, common_features(written)
    names = [name for name, row in zip(names, fit(data, names), strict=True) if row.abs().max() >= MIN_WEIGHT]
    rows = (
        (name, *(f"{round(w, 2) + 0:g}" for w in row))
        for name, row in zip(names, fit(data, names).tolist(), strict=True)
    )
    return "".join("\t".join(row) + "\n" for row in (("feature", *PARTS), *rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with labelled.jsonl and unlabelled.jsonl")
    sets = dict(labelled_sets(parser.parse_args().corpus))
    WEIGHTS.write_text(table(examples(sets["written"]), examples(sets["corpus"] + sets["more"])), encoding="utf-8")


if __name__ == "__main__":
    main()
