"""Says a list of questions so that none is taken for the only one."""

from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from narrator.summary.offline import grammar
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.saying import have_short_titles, labelled, with_items
from narrator.summary.offline.sentences import Sentence

MIN_QUESTIONS = 3
# What is left of the ask's worth
ONLY_FIRST = 0.8
ONLY_COUNTED = 0.2

_ASKS = any_of(r"questions|clarif\w+|deci\w+|confirm|answers|tell me|i need|before i|your input")
_TELLS_OF_THEM = opening(r"it|the|faq|\w+ed")  # "It answers these questions:"


def questions_under(title: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """With those of the other lists, since a writer may group them by topic."""
    if not _listed_under(title, sentences):
        return []
    questions = [question for other in sentences for question in _listed_under(other, sentences)]
    return questions if len(questions) >= MIN_QUESTIONS else []


def _listed_under(title: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The first question of each item, if every item has one."""
    if not title.items or not _ASKS.search(title.cues) or _TELLS_OF_THEM.match(title.cues):
        return []
    first_on_line = {s.line: s for s in reversed(sentences) if s.parent is title and s.is_question}
    return list(reversed(first_on_line.values())) if len(first_on_line) == len(title.items) else []


def question_wordings(questions: Sequence[Sentence]) -> Iterator[Wording]:
    stem = f"I have {len(questions)} questions"
    titles = dict.fromkeys(question.parent for question in questions)
    items = [item for title in titles if title for item in title.items]
    if all(item.label for item in items) and have_short_titles(items):
        yield from with_items(f"{stem}, on", items, "and", runs_on=True)
    said = list(map(_alone, takewhile(_stands_alone, questions)))
    if len(said) == len(questions) and all(said):
        yield Wording(" ".join(each[0].text for each in said), 1.1)
    firsts, seconds = [*said, [], []][:2]
    for first in firsts:
        yield Wording(f"{stem}. First, {grammar.lower_first(first.text)}", ONLY_FIRST * first.quality)
    for first, second in product(firsts[:1], seconds[:1]):
        yield Wording(f"{stem}. First, {grammar.lower_first(first.text)} Second, {grammar.lower_first(second.text)}", 1)
    yield Wording(f"{stem} for you.", ONLY_COUNTED)


def _stands_alone(question: Sentence) -> bool:
    """A word or two is only a title, and a question later in its item leans on what the item says before it."""
    return question.words > 2 and question.opens_line


def _alone(question: Sentence) -> list[Wording]:
    return wordings(question.plain if grammar.is_question(question.cues) else labelled(question))
