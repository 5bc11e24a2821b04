"""Describes a sentence and a wording of it by the features that have a line in `weights/confusion.tsv`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

from narrator.summary.offline import context, fluency, grammar
from narrator.summary.offline.cues import RECENT_TEXTS, spelled_out
from narrator.summary.offline.pointers import with_pointer
from narrator.summary.offline.sentences import Sentence, once
from narrator.summary.offline.tables import Features, holding, up_to

WORD_VALUE = 0.6

_TOKEN = re.compile(r"\w+(?:[_./]\w+)+|[a-z]+|\d+|[?:;—,()\"+=]")
_SMALL_WORDS = grammar.DETERMINERS | grammar.SUBJECTS | grammar.SUBORDINATORS | grammar.LINKS
_TURNS_MEANING = grammar.word_set("but or not no none if unless when while without only instead because except")
_SETTING = ("label says: ", "title says: ", "the one before says: ")


def of_sentence(sentence: Sentence, sentences: Sequence[Sentence], described: Features) -> Features:
    """`described` is what `features` makes of it. Its words are left to `of_wording`."""
    index = sentence.index
    before, after = sentences[max(index - 1, 0) : index], sentences[index + 1 : index + 2]
    opener = next(s for s in sentences[: index + 1] if s.line == sentence.line)
    facts = holding(
        plain=fluency.is_plain(sentence),
        title=fluency.is_title(sentence),
        points_ahead=fluency.points_ahead(sentence),
        question_that_points_back=sentence.is_question and fluency.points_back(sentence),
        question_before_a_statement=sentence.is_question and any(not s.is_question for s in after),
        no_full_stop=sentence.markdown[-1].isalnum(),
        has_arrow="→" in sentence.markdown,
        after_code=any(s.before_code for s in before),
        after_list=any(s.depth > sentence.depth for s in before),
        in_a_titled_paragraph=opener is not sentence and (opener.label or opener.is_stressed),
        in_a_supposed_paragraph=opener is not sentence and fluency.is_supposed(opener),
    )
    return {
        **{name: 1.0 for name in described if ": " not in name and ", " not in name},
        **{name: WORD_VALUE for name in described if name.startswith(_SETTING)},
        **dict.fromkeys((*facts, f"awkwardness {up_to(fluency.awkwardness(sentence), 0, 0.5, 1.2, 2.4, 4)}"), 1.0),
    }


def of_wording(text: str, sentence: Sentence) -> Features:
    words = _tokens(text)
    pairs = (f"says: {first} {second}" for first, second in pairwise(["^", *words, "$"]))
    facts = (*_shape(text, words), *_cuts([word for word in words if word != "?"], _source(sentence)))
    return dict.fromkeys(pairs, WORD_VALUE) | dict.fromkeys(facts, 1.0)


def _tokens(text: str) -> list[str]:
    found = _TOKEN.findall(spelled_out(text))
    return ["9" if word.isdigit() else word if word.isalpha() or len(word) == 1 else "§" for word in found]


@once
def _source(sentence: Sentence) -> list[str]:
    return _tokens(f"{sentence.label} {sentence.plain}")


def _shape(text: str, words: list[str]) -> Iterator[str]:
    cues = spelled_out(text)
    opening, ending = list(map(_word_class, words[:3])), list(map(_word_class, words[-2:]))
    yield "any wording"
    yield from (f"opens: {' '.join(opening[:count])}" for count in (1, 2, 3))
    yield f"ends: {' '.join(ending)}"
    yield from (f"before any noun: {word}" for word in takewhile(lambda word: _word_class(word) != "NOUN", words))
    yield f"length {up_to(len(words), 2, 3, 5, 8, 12, 18)}"
    yield from (f"count of {sign} {up_to(words.count(sign), 0, 1, 2)}" for sign in ":,§9")
    yield from holding(
        complete=grammar.is_complete(cues),
        has_subject=grammar.has_subject_and_verb(cues),
        ends_in_a_clause=grammar.is_clause(re.split(r"[:;] | — ", cues)[-1]),
        opens_with_a_deed=grammar.opens_with_deed(cues),
        opens_with_a_command=grammar.is_command(cues),
        lacks_subject=grammar.lacks_subject(cues),
        wants_an_object=grammar.wants_object(cues),
        ends_open=grammar.ends_open(cues),
        loose_pronoun=context.has_loose_pronoun(text),
        goes_on=context.goes_on(text),
        bare_question=context.is_bare_question(text),
        says_where_to_look="my reply" in cues and not cues.startswith("my reply"),
        could_say_where_to_look=with_pointer(text),
        asks=text.endswith("?"),
        asks_with_choices=text.endswith("?") and "or" in words,
    )


def _cuts(words: list[str], source: list[str]) -> Iterator[str]:
    """How the wording differs from what was written."""
    yield f"words added {up_to(len(set(words) - set(source)), 0, 1, 3, 6)}"
    yield f"tenths kept {up_to(10 * len(words) // max(len(source), 1), 2, 4, 6, 8, 10)}"
    yield from (f"drops: {word}" for word in _TURNS_MEANING.intersection(source).difference(words))
    whole = f" {' '.join(source)} "
    before, has_opening, _ = whole.partition(f" {' '.join(words[:3])} ")
    if has_opening and before:
        yield from ("starts late", f"starts after: {_word_class(before.split()[-1])}")
    _, has_ending, after = whole.rpartition(f" {' '.join(words[-3:])} ")
    if has_ending and words and (rest := after.split()[:2]) and rest != ["?"]:
        yield from ("stops early", f"stops before: {rest[0]}", f"stops before: {' '.join(map(_word_class, rest))}")
        yield f"stops after: {' '.join(map(_word_class, words[-2:]))}"


@lru_cache(RECENT_TEXTS)
def _word_class(word: str) -> str:
    if word in _SMALL_WORDS or not word.isalpha():
        return word
    if word in grammar.NUMBERS:
        return "9"
    if word in grammar.AUXILIARIES:
        return "AUXILIARY"
    if word in grammar.PREPOSITIONS:
        return "PREPOSITION"
    if grammar.is_past(word):
        return "PAST"
    if word in grammar.VERBS or grammar.is_third_person(word):
        return "VERB" if word in grammar.VERBS else "VERBS"
    return "ING" if word.endswith("ing") else "ADVERB" if word.endswith("ly") else "NOUN"
