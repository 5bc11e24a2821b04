"""Fits `coverage.tsv`: whether a piece has one of the strings that the labels give for a part."""

from itertools import chain

import torch

from benchmarks.summaries.quality import hits
from narrator.summary.offline.chances import chances
from narrator.summary.offline.coverage import FEATURES, PARTS, Coverage
from narrator.summary.offline.outcome import verdict_on
from narrator.summary.offline.pieces import pieces, with_whole_asks
from training import fitting
from training.examples import Example

PENALTY = 1.0


def table(data: list[Example]) -> str:
    rows, answers = {part: [] for part in PARTS}, {part: [] for part in PARTS}
    for labels, reading, described, _ in data:
        likely = chances(reading.sentences, described)
        did_work, likely = verdict_on(reading, likely).did_work, with_whole_asks(reading, likely)
        coverage = Coverage(reading, likely)
        for piece in chain(*pieces(reading, likely, did_work)):
            by_part = dict(zip(PARTS, coverage.features(piece), strict=True))
            for group in labels["must_say"]:
                rows[group["kind"]].append(dict(zip(FEATURES, by_part[group["kind"]], strict=True)))
                answers[group["kind"]].append(hits(group, piece.text) > 0)
    return fitting.as_table(PARTS, FEATURES, torch.cat([_fit(rows[part], answers[part]) for part in PARTS], 1))


def _fit(rows: list[dict], answers: list[bool]) -> torch.Tensor:
    penalty = torch.full((len(FEATURES), 1), PENALTY)
    return fitting.fit(rows, FEATURES, penalty, fitting.logistic_surprise(answers, torch.flatten))
