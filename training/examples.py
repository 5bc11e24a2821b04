"""Labelled messages as the summarizer reads them."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.summaries.corpus import rows as read_rows
from narrator.summary.offline.features import features
from narrator.summary.offline.reading import Reading, reading_of
from narrator.summary.offline.service_errors import service_error
from narrator.summary.offline.tables import Features

MARKED = Path(__file__).with_name("marked.jsonl")


class Example(NamedTuple):
    labels: dict
    reading: Reading
    described: list[Features]  # For each sentence
    marks: dict[str, list[int]] | None  # For each part, the indexes of all the sentences that play it, best first


def examples(rows: list[dict]) -> list[Example]:
    readings = ((row, reading_of(row["text"])) for row in rows if not service_error(row["text"]))
    # Marks are void if the message now splits into another number of sentences.
    marked = {(marks["id"], marks["sentences"]): marks for marks in read_rows(MARKED)}
    return [
        Example(row, reading, features(reading), marked.get((row["id"], len(reading.sentences))))
        for row, reading in readings
        if reading.sentences
    ]
