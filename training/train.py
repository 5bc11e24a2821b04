"""Fits the offline summarizer's weights: `python -m training.train CORPUS`."""

import argparse
from pathlib import Path

from benchmarks.summaries.corpus import rows
from benchmarks.summaries.quality import labelled_sets
from narrator.summary.offline import tables
from training import confusion, coverage, parts
from training.examples import Example, examples

JUDGED = Path(__file__).with_name("judged.jsonl")


def train(written: list[Example], others: list[Example]) -> None:
    _save("parts", parts.table(written, others))
    _save("coverage", coverage.table(written + others))  # Its features come from the table before
    _save("confusion", confusion.table(written, rows(JUDGED)))


def _save(name: str, table: str) -> None:
    (tables.FOLDER / f"{name}.tsv").write_text(table, encoding="utf-8")
    tables.table.cache_clear()
    tables.columns.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with labelled.jsonl and unlabelled.jsonl")
    sets = dict(labelled_sets(parser.parse_args().corpus))
    train(examples(sets["written"]), examples(sets["corpus"] + sets["more"]))


if __name__ == "__main__":
    main()
