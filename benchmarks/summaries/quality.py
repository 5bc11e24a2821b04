"""Scores the offline summarizer on labelled messages: `python -m benchmarks.summaries.quality [CORPUS]`."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.summaries.corpus import messages, rows
from narrator.events import BAD_NEWS, Summary
from narrator.summary.offline.budget import fits
from narrator.summary.offline.summarize import summarize

MEASURES = ("all groups", "result", "problem", "ask", "needs_user", "false done", "false alarm", "done", "too long")


def hits(group: dict, text: str) -> int:
    """How many of the group's strings the text has."""
    summary, *phrases = (re.sub(r"[\s_-]+", " ", each.lower().replace("’", "'")) for each in (text, *group["any"]))
    return sum(phrase in summary for phrase in phrases)


def marks(row: dict, briefing: Summary) -> Iterator[tuple[str, bool]]:
    """Each measure that applies to a message, and whether it holds."""
    groups = [(group["kind"], hits(group, briefing.summary) > 0) for group in row["must_say"]]
    yield from groups
    yield "all groups", all(is_said for _, is_said in groups)
    yield "needs_user", briefing.needs_user == row["needs_user"]
    yield "too long", not fits(briefing.summary)
    if row["outcome"] in BAD_NEWS:
        yield "false done", briefing.outcome == "done"
    if row["outcome"] == "done" and "problem" not in dict(groups):
        yield "false alarm", briefing.outcome in BAD_NEWS
        yield "done", briefing.outcome == "done"


def report(name: str, labelled: list[dict], show: bool) -> None:
    counts = defaultdict(list)
    for row in labelled:
        briefing = summarize(row["text"])
        for measure, holds in marks(row, briefing):
            counts[measure].append(holds)
        if show:
            print(row["id"], briefing.outcome, briefing.summary)
    print(f"{name}:", ", ".join(f"{measure} {sum(counts[measure])}/{len(counts[measure])}" for measure in MEASURES))


def labelled_sets(corpus: Path | None) -> Iterator[tuple[str, list[dict]]]:
    here = Path(__file__).parent
    if corpus:
        known = messages(corpus)
        yield "corpus", [row for row in known.values() if "must_say" in row and "non_english" not in row["tags"]]
        yield "more", [known[labels["id"]] | labels for labels in rows(here / "more.jsonl")]
    yield from ((name, rows(here / f"{name}.jsonl")) for name in ("written", "held_out"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="the folder with labelled.jsonl and unlabelled.jsonl")
    parser.add_argument("--file", type=Path, help="score only this file of labelled messages")
    parser.add_argument("--show", action="store_true", help="print each briefing")
    options = parser.parse_args()
    sets = {options.file.stem: rows(options.file)} if options.file else dict(labelled_sets(options.corpus))
    for name, labelled in sets.items():
        report(name, labelled, options.show)


if __name__ == "__main__":
    main()
