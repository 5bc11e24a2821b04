"""The ways to say an ask, with the options that it needs."""

import re
from collections.abc import Sequence

from narrator.summary.offline.asks import Ask, opens_choice
from narrator.summary.offline.clauses import Wording, briefer, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.fluency import is_statement
from narrator.summary.offline.grammar import ends_open, is_command
from narrator.summary.offline.saying import OPTION_NUMBER, labelled, scaled, title_of, with_items
from narrator.summary.offline.sentences import Sentence

_WANTS_OPTIONS = any_of(
    r"(?:^|(?<=^so )|(?<=[:—] )|(?<=know )|(?<=me ))which",
    r"prefer(?:ence)?|how (?:would|do|should|shall) (?:you|we|i)|what (?:would|do) you",
    r"(?:how|which|what) you (?:want|would like)(?! to)",
    r"pick|choose|your call|up to you|thoughts|want (?:either|any of)",
)
_YES_OR_NO = opening(r"does|is|are|did|was|has")
_NAMES_OPTION = re.compile(r"(?:\boption |(?<=do )#)([1-5a-e])(?: \(.*\))?\?$", re.I)
_OPTIONS_TITLE = any_of(r"options|approaches|alternatives|ways|choices|either|paths|(?:we|i|you) (?:could|can)")
_GIVES_REASONS = any_of(r"(?:because|since|why|reasons?)\W*$")


def ask_wordings(ask: Ask, sentences: Sequence[Sentence]) -> list[Wording]:
    sentence = ask.sentence
    alone = wordings(without_courtesy(sentence.plain if sentence.is_question else labelled(sentence)), ask.anchor)
    if not alone:
        return []
    stems = [text.rstrip(".?") for text, _ in alone]
    if options := options_of(ask, sentences):
        return _with_options(sentence, stems, options, alone)
    if (meant := _option_meant(sentence, sentences)) and _NAMES_OPTION.search(alone[0].text):
        return [*with_items(stems[0], [meant], "or", "?"), *scaled(alone, 0.7)]
    return alone


def options_of(ask: Ask, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The list that follows the ask, or for a bare "Which one?" the one before it."""
    sentence = ask.sentence
    if opens_choice(sentence):
        return sentence.items
    if sentence.is_question and (sentence.names_choices or _YES_OR_NO.match(sentence.cues)):
        return []
    if sentence.items and not any(item.is_question for item in sentence.items):
        return sentence.items if not sentence.depth or len(sentence.items) > 1 else []
    if sentence.names_choices or not _WANTS_OPTIONS.search(sentence.cues):
        return []
    following = (s.items for s in sentences[sentence.index + 1 : sentence.index + 2] if _OPTIONS_TITLE.search(s.cues))
    numbered = [s for s in sentences[sentence.index + 1 :] if s.is_numbered and not s.depth]
    is_next = len(numbered) > 1 and numbered[0].line == sentence.line + 1 and not numbered[0].is_question
    return next(following, None) or (numbered if is_next else _options_before(sentence, sentences))


def _with_options(ask: Sentence, stems: list[str], options: list[Sentence], alone: list[Wording]) -> list[Wording]:
    if opens_choice(ask):
        runs_on = not re.match("wh|how", ask.cues)
        return [*with_items(briefer(stems[0]), options, "or", "?", runs_on), Wording("Which option do you want?", 0.3)]
    if not ask.is_question and not _WANTS_OPTIONS.search(ask.cues):  # Things to do or to send, not to choose from
        whole = (wording for wording in alone if not ends_open(wording.text))
        return [*with_items(stems[0], options, "and"), *scaled(whole, 0.8 if is_statement(ask) else 0.2)]
    if re.match(r"(?:do you )?want (?:either|any)", ask.cues) and all(is_command(title_of(o)) for o in options):
        return list(with_items("Want me to", options, "or", "?", runs_on=True))
    mark = "?" if ask.is_question else "."
    return [*(wording for stem in stems[:2] for wording in with_items(stem, options, "or", mark)), *scaled(alone, 0.5)]


def _option_meant(question: Sentence, sentences: Sequence[Sentence]) -> Sentence | None:
    """What "Shall I do option 2?" proposes."""
    if question.names_choices or not (reference := _NAMES_OPTION.search(question.cues)):
        return None
    position = "12345abcde".index(reference[1]) % 5
    return next(iter(_options_before(question, sentences)[position:]), None)


def _options_before(ask: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    named = [s for s in sentences if s.opens_line and OPTION_NUMBER.match(s.full_cues) and _is_title(s)]
    if len(named) > 1:
        return named
    lists = [
        s
        for s in sentences[: ask.index]
        if len(s.items) > 1 and not (s.depth or _GIVES_REASONS.search(s.cues) or any(i.is_question for i in s.items))
    ]
    titled = [
        s for s in lists if s.is_question or _OPTIONS_TITLE.search(s.cues) or "(recommended)" in s.items[0].full_cues
    ]
    near = [s for s in lists if 0 < ask.line - s.items[-1].line <= 2]
    return (titled or near)[-1].items if titled or near else _paragraphs_under_title(sentences[: ask.index])


def _paragraphs_under_title(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Options that are too long for a list each open a paragraph, with a number or in bold."""
    title = next((s for s in reversed(sentences) if _OPTIONS_TITLE.search(s.cues) and s.is_lead_in), None)
    titles = [s for s in sentences[title.index + 1 :] if s.opens_line and not s.depth and _is_title(s)] if title else []
    options = [s for s in titles if s.is_numbered] or titles
    return options if len(options) > 1 else []


def _is_title(sentence: Sentence) -> bool:
    return sentence.kind in ("heading", "item", "row") or bool(sentence.label) or sentence.is_stressed
