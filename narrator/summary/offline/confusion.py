"""How likely a piece is to confuse or mislead someone who has heard only the pieces before it.

Most briefings that lose the listener do so where they jump over something, so for that each feature has two weights:
one that always counts, and one that is added after a jump.
"""

from collections.abc import Sequence
from functools import cached_property
from operator import add, mul
from typing import NamedTuple

from narrator.summary.offline import work
from narrator.summary.offline.context import repeats, stems, things_named
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.fluency import is_order
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.tables import Features, chance_of, columns, scores
from narrator.summary.offline.traits import of_sentence, of_wording

REMEMBERED_SENTENCES = 20
WHOLE_SHARE = 0.7
START = -1
GARBLES, LOSES, LOSES_AFTER_JUMP = range(3)  # The columns of the table

# The features that depend on what was said before, in the order of `Confusion.situation`
SITUATION = (
    "opens the briefing with a jump",
    "goes back in the message",
    "sentences jumped over",
    "the opening of its paragraph is unsaid",
    "follows a trimmed sentence",
    "points at an unsaid thing",
    "names skipped things",
    "share of words from skipped sentences",
    "shares a word with what was said",
)

_QUESTIONS = stems("questions")


class Heard(NamedTuple):
    indexes: tuple[int, ...] = ()
    stems: frozenset[str] = frozenset()
    last: frozenset[str] = frozenset()  # The stems of the last piece
    ends_trimmed: bool = False


class Place:
    """Where a sentence stands in its message."""

    def __init__(self, sentence: Sentence, sentences: Sequence[Sentence], described: Features) -> None:
        before = sentences[max(sentence.index - REMEMBERED_SENTENCES, 0) : sentence.index]
        meant = [s for s in before if s.before_code or not (is_filler(s) or work.is_bare_status(s))]
        self.sentence = sentence
        self.follows = None if meant and meant[-1].before_code else meant[-1].index if meant else START
        self.opener = next((s.index for s in before if s.line == sentence.line), None)
        self.earlier: frozenset[str] = frozenset().union(*(s.stems for s in before))
        self._sentences, self._described = sentences, described

    @cached_property
    def features(self) -> Features:
        return of_sentence(self.sentence, self._sentences, self._described)

    @cached_property
    def scores(self) -> list[float]:
        return scores("confusion", self.features)


class Confusion:
    """Of one wording in one place."""

    def __init__(self, text: str, place: Place) -> None:
        self.place, self.stems = place, stems(text)
        self._text = text

    @cached_property
    def features(self) -> Features:
        return of_wording(self._text, self.place.sentence)

    @cached_property
    def garbles(self) -> float:
        """The chance that it is no clause, or is false."""
        return chance_of(self._scores[GARBLES])

    def loses(self, heard: Heard) -> float:
        """The chance that the listener cannot follow it."""
        situation, weights = self.situation(heard), columns("confusion", SITUATION)
        counted = (LOSES, LOSES_AFTER_JUMP) if self.jumps(heard) else (LOSES,)
        return chance_of(sum(self._scores[column] + sum(map(mul, weights[column], situation)) for column in counted))

    def repeats(self, heard: Heard) -> bool:
        return repeats(self.stems, heard.stems) or repeats(heard.last, self.stems)

    def was_listed(self, heard: Heard) -> bool:
        """Whether it is a step or a question for which its lead-in has spoken."""
        item, lead_in = self.place.sentence, self.place.sentence.parent
        is_counted = item.is_question and heard.stems >= _QUESTIONS
        return bool(
            lead_in and lead_in.is_lead_in and lead_in.index in heard.indexes and (is_counted or is_order(item))
        )

    def is_orphan(self, heard: Heard) -> bool:
        """As "Covers all six commits" is, without the sentence that names its subject."""
        sentence = self.place.sentence
        return sentence.is_prose and not sentence.label and self.jumps(heard) and "lacks subject" in self.features

    def jumps(self, heard: Heard) -> bool:
        return self.place.follows not in (START, *heard.indexes[-1:])

    def situation(self, heard: Heard) -> tuple[float, ...]:
        index, last = self.place.sentence.index, heard.indexes[-1] if heard.indexes else START
        named, pointed_at, given = self._takes_for_granted
        jumps, is_unsaid = self.jumps(heard), heard.stems.isdisjoint
        return (
            jumps and last == START,
            last > index,
            jumps * min(abs(index - last), 8) / 4,
            self.place.opener is not None and self.place.opener not in heard.indexes,
            not jumps and heard.ends_trimmed,
            any(map(is_unsaid, pointed_at)),
            min(sum(map(is_unsaid, named)), 2),
            2 * len(given - heard.stems) / (len(self.stems) or 1),
            not is_unsaid(self.stems),
        )

    def added_to(self, heard: Heard) -> Heard:
        is_trimmed = len(self._text) < WHOLE_SHARE * len(self.place.sentence.plain)
        return Heard((*heard.indexes, self.place.sentence.index), heard.stems | self.stems, self.stems, is_trimmed)

    @cached_property
    def _takes_for_granted(self) -> tuple[list[frozenset[str]], list[frozenset[str]], frozenset[str]]:
        """What the sentences before it do not name, the user's prompt did."""
        earlier, (named, pointed_at) = self.place.earlier, things_named(self._text)
        return [thing for thing in named if thing & earlier], pointed_at, self.stems & earlier

    @cached_property
    def _scores(self) -> list[float]:
        return list(map(add, self.place.scores, scores("confusion", self.features)))
