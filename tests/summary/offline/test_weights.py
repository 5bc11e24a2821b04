"""The learned weights, and the program that fits them."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.summaries import quality
from benchmarks.summaries.corpus import rows
from narrator.summary.offline import chances
from narrator.summary.offline.features import features
from narrator.summary.offline.reading import reading_of
from narrator.summary.offline.summarize import summarize
from tests.support import machine

DATA = Path(quality.__file__).parent


def shares(labelled):
    marks = Counter(mark for row in labelled for mark in quality.marks(row, summarize(row["text"])))
    return {measure: marks[measure, True] / (marks[measure, True] + marks[measure, False]) for measure, _ in marks}


def test_messages_that_the_weights_never_saw_are_summarized_well():
    share = shares(rows(DATA / "held_out.jsonl"))
    assert share["all groups"] >= 0.78
    assert share["needs_user"] >= 0.9
    assert share["false done"] <= 0.08
    assert share["too long"] == 0


def test_no_held_out_message_is_trained_on():
    held_out, written = ({row["text"] for row in rows(DATA / f"{name}.jsonl")} for name in ("held_out", "written"))
    assert held_out.isdisjoint(written)


@pytest.mark.slow
def test_the_weights_were_fitted_to_today_s_features():
    readings = (reading_of(row["text"]) for row in rows(DATA / "written.jsonl"))
    names = {name for reading in readings for sentence in features(reading) for name in sentence}
    assert chances.weights().keys() - names == set()


@pytest.mark.slow
def test_training_gives_weights_that_tell_an_ask_from_an_offer(monkeypatch, tmp_path):
    machine.module("torch")
    from training import train

    table = tmp_path / "weights.tsv"
    table.write_text(train.table(train.examples(rows(DATA / "written.jsonl")[::4]), []), encoding="utf-8")
    monkeypatch.setattr(chances, "WEIGHTS", table)
    monkeypatch.setattr(chances, "weights", chances.functools.cache(chances.weights.__wrapped__))
    held_out = rows(DATA / "held_out.jsonl")
    right = [
        (chances.total(chances.chances(reading_of(row["text"])).ask) > 0.5) == row["needs_user"] for row in held_out
    ]
    assert sum(right) >= 0.85 * len(held_out)
