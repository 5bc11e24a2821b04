"""Where a sentence stands in the story of its message.

The same ill words tell of the bug that was fixed when they come before a deed, and are news when they come after the
checks or lead up to a question.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from narrator.summary.offline import doubts, work
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.tables import holding, up_to

_PAST = re.compile(r"\b(?:was|were|did|had)\b")
_CONSEQUENCE = re.compile(r", (?:so|which means) ")


def flow(reading: Reading) -> Iterator[list[str]]:
    """The facts of each sentence."""
    sentences = reading.sentences
    ill = [s for s in sentences if s in reading.troubles or doubts.adverse(s.full_cues) or doubts.doubtful(s.full_cues)]
    in_paragraphs = _in_paragraphs(reading, set(ill))
    for sentence, of_story, of_paragraph in zip(sentences, _in_story(sentences), in_paragraphs, strict=True):
        facts = of_story + of_paragraph
        if sentence in ill:
            facts += holding(only_ill=len(ill) == 1, first_ill=sentence is ill[0], last_ill=sentence is ill[-1])
            facts += [f"{fact}, ill" for fact in facts]
        yield facts


def _in_story(sentences: Sequence[Sentence]) -> Iterator[list[str]]:
    def indexes(holds: Callable[[Sentence], object]) -> list[int]:
        return [sentence.index for sentence in sentences if holds(sentence)]

    deeds, greens = indexes(work.reports_work), indexes(work.is_green)
    items, nows = indexes(lambda s: s.depth), indexes(lambda s: " now " in s.cues)
    for index, sentence in enumerate(sentences):
        yield holding(
            prose_after_a_list=sentence.is_prose and items and items[0] < index,
            prose_before_a_list=sentence.is_prose and items and items[-1] > index,
            after_green=greens and greens[0] < index,
            before_the_first_deed=deeds and deeds[0] > index,
            just_before_a_deed=index + 1 in deeds,
            before_how_it_is_now=nows and nows[-1] > index,
            just_before_how_it_is_now=index + 1 in nows,
            in_the_past=_PAST.search(sentence.cues),
            has_a_consequence=_CONSEQUENCE.search(sentence.cues),
        )


def _in_paragraphs(reading: Reading, ill: set[Sentence]) -> Iterator[list[str]]:
    paragraphs = [list(group) for _, group in groupby(reading.sentences, key=lambda sentence: sentence.line)]
    ask = next(filter(reading.needs_answer, reading.asks), None)
    for number, paragraph in enumerate(paragraphs):
        places = [
            f"paragraph {up_to(number, 0, 1, 2, 4)}",
            f"paragraph from the end {up_to(len(paragraphs) - 1 - number, 0, 1, 2, 4)}",
        ]
        is_near_ask = any(ask in near for near in paragraphs[number : number + 2])
        for place, sentence in enumerate(paragraph):
            before, after = paragraph[:place], paragraph[place + 1 :]
            others = before + after
            yield places + holding(
                closes_its_paragraph=before and not after,
                is_a_paragraph=sentence.is_prose and not others,
                beside_a_deed=any(map(work.reports_work, others)),
                beside_green=any(map(work.is_green, others)),
                beside_trouble=any(other in reading.troubles for other in others),
                after_ill_words=before and before[-1] in ill,
                before_ill_words=after and after[0] in ill,
                leads_up_to_the_ask=ask and is_near_ask and sentence.is_prose and sentence.index < ask.index,
                just_before_the_ask=ask and ask.index == sentence.index + 1,
                after_the_ask=ask and ask.index < sentence.index,
            )
