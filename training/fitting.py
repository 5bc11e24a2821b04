"""Fits a linear model, and writes its weights as a table."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import torch

from narrator.summary.offline.tables import Features

STEPS = 200
MIN_MESSAGES = 4  # A feature must be in this many written messages, so that none is peculiar to a corpus project

Surprise = Callable[[torch.Tensor], torch.Tensor]  # From the scores of all rows to the loss


def common_features(messages: Iterable[Iterable[Features]], least: int = MIN_MESSAGES) -> list[str]:
    counts = Counter(name for rows in messages for name in set().union(*rows))
    return sorted(name for name, count in counts.items() if count >= least)


def fit(rows: Sequence[Features], names: Sequence[str], penalty: torch.Tensor, surprise: Surprise) -> torch.Tensor:
    """`penalty` has the shape of the weights, a row for each name, and holds the L2 penalty of each."""
    matrix = _matrix(rows, names)
    with warnings.catch_warnings(action="ignore"):  # That this layout is in beta
        matrix, transposed = matrix.to_sparse_csr(), matrix.t().to_sparse_csr()
    weights = torch.zeros(penalty.shape, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=STEPS, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        scores = (matrix @ weights.detach()).requires_grad_()
        total = surprise(scores)
        total.backward()
        weights.grad = transposed @ scores.grad + penalty * weights.detach()  # Far quicker than through autograd
        return total.detach() + (penalty * weights.detach() ** 2).sum() / 2

    optimizer.step(loss)
    return weights.detach()


def logistic_surprise(answers: Sequence, logits: Callable[[torch.Tensor], torch.Tensor]) -> Surprise:
    """`logits` takes the scores of all rows to the shape of the answers, which are true or false."""
    truth = torch.tensor(answers, dtype=torch.float64)
    return lambda scores: torch.nn.functional.binary_cross_entropy_with_logits(logits(scores), truth, reduction="sum")


def weighty(names: Sequence[str], weights: torch.Tensor, least: float) -> list[str]:
    return [name for name, row in zip(names, weights, strict=True) if row.abs().max() >= least]


def as_table(columns: Sequence[str], names: Sequence[str], weights: torch.Tensor) -> str:
    rows = ((name, *(f"{round(w, 2) + 0:g}" for w in row)) for name, row in zip(names, weights.tolist(), strict=True))
    return "".join("\t".join(row) + "\n" for row in (("feature", *columns), *rows))


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> torch.Tensor:
    column = {name: index for index, name in enumerate(names)}
    cells = [
        (row, column[name], float(value))
        for row, values in enumerate(rows)
        for name, value in values.items()
        if name in column
    ]
    *places, values = zip(*cells, strict=True)
    size = (len(rows), len(names))
    return torch.sparse_coo_tensor(places, values, size, dtype=torch.float64, check_invariants=True).coalesce()
