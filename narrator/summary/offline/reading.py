"""What the rules make of a message. The learned weights decide how far to believe each of them."""

from collections.abc import Sequence
from typing import NamedTuple

from narrator.summary.offline import results, work
from narrator.summary.offline.asks import Ask, asks
from narrator.summary.offline.findings import findings
from narrator.summary.offline.sentences import Sentence, read
from narrator.summary.offline.trouble import Kind, Trouble, history, troubles


class Reading(NamedTuple):
    sentences: Sequence[Sentence]
    did_work: bool
    is_held_up: bool
    troubles: dict[Sentence, Trouble]
    history: set[Sentence]
    findings: dict[Sentence, Trouble]
    asks: dict[Sentence, Ask]  # The most pressing first
    results: dict[Sentence, float]  # With their scores, the best first
    lead: Sentence | None  # The first of those in the message

    @property
    def is_asked(self) -> bool:
        return any(ask.is_needed for ask in self.asks.values())

    def needs_answer(self, sentence: Sentence) -> bool:
        return sentence in self.asks and self.asks[sentence].is_needed


def reading_of(text: str) -> Reading:
    sentences = read(text)
    did_work = work.did_work(sentences)
    problems = troubles(sentences, did_work)
    is_held_up = any(trouble.kind is Kind.SETBACK for trouble in problems)
    ranked = results.ranked(sentences, did_work)
    return Reading(
        sentences,
        did_work,
        is_held_up,
        troubles={trouble.sentence: trouble for trouble in problems},
        history=history(sentences, problems),
        findings={finding.sentence: finding for finding in findings(sentences)},
        asks={ask.sentence: ask for ask in asks(sentences, did_work, is_held_up)},
        results=ranked,
        lead=min(ranked, key=lambda sentence: sentence.index, default=None),
    )
