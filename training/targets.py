"""Turns the labels of a message into the sentences that should play each part."""

import re
from collections.abc import Iterable

from benchmarks.summaries.quality import hits
from narrator.events import BAD_NEWS
from narrator.summary.offline import grammar
from narrator.summary.offline.options import options_of
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from training.examples import Example

# For each sentence, then for "no sentence", how good a choice it is. All zeros teach nothing.
Target = list[float]

MARKED_PARTS = ("result", "problem", "ask")
SHARE_BY_HITS = 0.5

_ADDRESSES_USER = re.compile(r"\b(?:you|your|me|please|need)\b")


def targets(example: Example) -> dict[str, Target]:
    row, reading = example.labels, example.reading
    sentences = reading.sentences
    groups = {group["kind"]: group for group in row["must_say"]}
    nobody = [0.0] * len(sentences) + [1.0]
    anybody = [1.0] * len(sentences) + [0.0]
    found = {
        kind: _by_hits(groups[kind], ([sentence] for sentence in sentences)) if kind in groups else nobody
        for kind in ("result", "problem")
    }
    found["ask"] = _ask(groups.get("ask"), reading) if row["needs_user"] else nobody
    for part in MARKED_PARTS if example.marks else ():
        found[part] = _with_marks(found[part], example.marks[part])
    found["deed"] = anybody if row["outcome"] in ("done", "partial") else nobody
    has_problem = "problem" in groups and any(found["problem"])
    found["setback"] = (found["problem"] if has_problem else anybody) if row["outcome"] in BAD_NEWS else nobody
    return found


def _with_marks(by_hits: Target, marked: list[int]) -> Target:
    """The strings say whether the part must be told at all. The marks say better which sentence tells it."""
    if by_hits[-1] or not marked:
        return by_hits
    by_rank = {index: rank**-2 for rank, index in enumerate(marked, 1)}
    return [
        SHARE_BY_HITS * hit / (sum(by_hits) or 1) + by_rank.get(index, 0) / sum(by_rank.values())
        for index, hit in enumerate(by_hits)
    ]


def _by_hits(group: dict, passages: Iterable[list[Sentence]]) -> Target:
    """A sentence with several of the group's strings is far likelier to be the one meant than one with a single."""
    texts = (" ".join(f"{sentence.label} {sentence.plain}" for sentence in passage) for passage in passages)
    return [*(float(hits(group, text) ** 2) for text in texts), 0.0]


def _ask(group: dict | None, reading: Reading) -> Target:
    """The strings often stand in the options, but it is the question that must be chosen."""
    sentences = reading.sentences
    may_ask = [float(_may_ask(sentence, reading)) for sentence in sentences] + [0.0]
    if not group:
        return may_ask
    hit = _by_hits(group, ([s, *(options_of(s, sentences) if may_ask[s.index] else ())] for s in sentences))
    both = [one * other for one, other in zip(hit, may_ask, strict=True)]
    return next(filter(any, (both, may_ask)), hit)


def _may_ask(sentence: Sentence, reading: Reading) -> bool:
    is_order = any(map(grammar.is_command, re.split(r"[,;:—] ", sentence.cues)))
    return sentence in reading.asks or sentence.is_question or is_order or bool(_ADDRESSES_USER.search(sentence.cues))
