"""The learned weights, and the program that fits them."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.summaries import quality
from benchmarks.summaries.corpus import rows
from narrator.summary.offline import tables
from narrator.summary.offline.confusion import Confusion, Heard, Place
from narrator.summary.offline.context import stems
from narrator.summary.offline.features import features
from narrator.summary.offline.reading import reading_of
from narrator.summary.offline.sentences import read
from narrator.summary.offline.summarize import summarize
from tests.support import machine

DATA = Path(quality.__file__).parent
TRAINING = DATA.parents[1] / "training"


def shares(labelled):
    marks = Counter(mark for row in labelled for mark in quality.marks(row, summarize(row["text"])))
    return {measure: marks[measure, True] / (marks[measure, True] + marks[measure, False]) for measure, _ in marks}


def test_messages_that_the_weights_never_saw_are_summarized_well():
    share = shares(rows(DATA / "held_out.jsonl"))
    assert share["all groups"] >= 0.78
    assert share["needs_user"] >= 0.9
    assert share["false done"] <= 0.08
    assert share["too long"] == 0


def chances_of_losing_the_listener():
    reading = reading_of("Split the importer.\n\nThe writer had a lock. That lock is gone now.")
    described = features(reading)
    opening, subject, reference = (
        Confusion(s.plain, Place(s, reading.sentences, described[s.index])) for s in reading.sentences
    )
    return reference.loses(subject.added_to(opening.added_to(Heard()))), reference.loses(opening.added_to(Heard()))


def test_a_reference_is_risky_only_after_a_jump():
    after_its_subject, after_a_jump = chances_of_losing_the_listener()
    assert after_its_subject < 0.2 < 0.5 < after_a_jump


def test_no_held_out_message_is_trained_on():
    held_out, written = ({row["text"] for row in rows(DATA / f"{name}.jsonl")} for name in ("held_out", "written"))
    assert held_out.isdisjoint(written)


@pytest.mark.slow
def test_the_weights_were_fitted_to_today_s_features():
    readings = (reading_of(row["text"]) for row in rows(DATA / "written.jsonl"))
    names = {name for reading in readings for sentence in features(reading) for name in sentence}
    assert tables.table("parts").keys() - names == set()


@pytest.mark.slow
def test_the_marks_and_judgements_still_fit_the_sentences():
    """They name sentences by number, so a change to the splitting voids them."""
    sentences = {row["id"]: read(row["text"]) for row in rows(DATA / "written.jsonl")}
    marked = [row for row in rows(TRAINING / "marked.jsonl") if row["id"] in sentences]
    assert sum(row["sentences"] == len(sentences[row["id"]]) for row in marked) >= 0.98 * len(marked)
    judged = [(row["id"], piece) for row in rows(TRAINING / "judged.jsonl") for b in row["briefings"] for piece in b]
    fitting = [any(stems(text) & s.stems for s in sentences[name][index:][:1]) for name, (index, text, _) in judged]
    assert sum(fitting) >= 0.97 * len(judged)


@pytest.fixture
def empty_tables(monkeypatch, tmp_path):
    monkeypatch.setattr(tables, "FOLDER", tmp_path)
    yield
    tables.table.cache_clear()
    tables.columns.cache_clear()


@pytest.mark.slow
def test_training_from_nothing_gives_weights_that_summarize_well(empty_tables):
    machine.module("torch")
    from training.examples import examples
    from training.train import train

    train(examples(rows(DATA / "written.jsonl")[::4]), [])
    share = shares(rows(DATA / "held_out.jsonl"))
    assert share["all groups"] >= 0.78
    assert share["needs_user"] >= 0.85
    after_its_subject, after_a_jump = chances_of_losing_the_listener()
    assert after_a_jump > 2 * after_its_subject
