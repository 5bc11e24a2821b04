"""Folds a list into the sentence that introduces it: a question's options, or a report's items."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline.asks import Ask, opens_choice
from narrator.summary.offline.clauses import Wording, briefer, phrase_heads, wordings
from narrator.summary.offline.grammar import as_sentence, ends_open, is_command, listed, lower_first
from narrator.summary.offline.sentences import CODE, Sentence
from narrator.text.readable import readable

MAX_OPTIONS = 5

_OPTION_NUMBER = re.compile(
    r"^\W*(?:(?:option|approach|alternative|plan|path) \(?(?:\d|[a-e])\b|[a-e][.)]|or\b)[\s:.)—–-]*", re.I
)
_WANTS_OPTIONS = re.compile(
    r"\bwhich\b|\bprefer(?:ence)?\b|\bhow (?:would|do|should|shall) (?:you|we|i)\b|\bwhat (?:would|do) you\b"
    r"|\b(?:pick|choose|your call|up to you|thoughts|want (?:either|any of))\b"
)
_REFERENCE = re.compile(r"(?:\boption |(?<=do )#)([1-5a-e])(?: \(.*\))?\?$", re.I)
_RECOMMENDED = re.compile(r"\(recommended\)")
_OPTIONS_TITLE = re.compile(
    r"\b(?:options?|approach(?:es)?|alternatives?|ways|choices?|responses|either|paths|(?:we|i|you) (?:could|can))\b"
)


def ask_wordings(ask: Ask, sentences: Sequence[Sentence]) -> list[Wording]:
    sentence = ask.sentence
    alone = wordings(sentence.spoken if not sentence.is_question else sentence.plain, ask.anchor)
    options = options_of(ask, sentences)
    if not options and alone and (meant := _option_meant(sentence, sentences)):
        named = (
            w for text, _ in alone if _REFERENCE.search(text) for w in with_items(text.rstrip("?."), [meant], "or", "?")
        )
        return [*named, *(Wording(text, quality * 0.7) for text, quality in alone)]
    if not options or not alone:
        return alone
    stem = alone[0].text.rstrip(".?")
    if not sentence.is_question and not opens_choice(sentence) and not _WANTS_OPTIONS.search(sentence.cues):
        return [
            *with_items(stem, options, "and"),
            *(Wording(text, quality * 0.6) for text, quality in alone if not ends_open(text)),
        ]
    bare = [Wording("Which option do you want?", 0.3)] if opens_choice(sentence) else []
    stems = [briefer(stem)] if opens_choice(sentence) else [wording.text.rstrip(".?") for wording in alone[:2]]
    mark = "?" if sentence.is_question or opens_choice(sentence) else "."
    if (
        sentence.cues.startswith(("want ", "do you want either"))
        and sentence.is_question
        and all(is_command(_title(o)) for o in options)
    ):
        return list(with_items("Want me to", options, "or", "?", runs_on=True))
    runs_on = opens_choice(sentence) and not re.match("wh|how", sentence.cues)
    folded = [wording for stem in stems for wording in with_items(stem, options, "or", mark, runs_on)]
    return folded + (bare or [Wording(text, quality * 0.5) for text, quality in alone])


def options_of(ask: Ask, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The list that follows the ask, or for a bare "Which one?" the one before it."""
    sentence = ask.sentence
    if sentence.is_question and sentence.names_choices:
        return []
    if (
        sentence.items
        and not _is_yes_or_no(sentence)
        and not any(item.is_question for item in sentence.items if not opens_choice(sentence))
    ):
        return sentence.items if sentence.depth == 0 or len(sentence.items) > 1 else []
    if sentence.names_choices or not _WANTS_OPTIONS.search(sentence.cues):
        return []
    return _options_before(sentence, sentences)


def _is_yes_or_no(sentence: Sentence) -> bool:
    return sentence.is_question and bool(re.match(r"(?:does|is|are|did|was|has)\b", sentence.cues))


def _option_meant(question: Sentence, sentences: Sequence[Sentence]) -> Sentence | None:
    """What "Shall I do option 2?" proposes."""
    if question.names_choices or not (reference := _REFERENCE.search(question.cues)):
        return None
    position = "12345abcde".index(reference[1]) % 5
    return next(iter(_options_before(question, sentences)[position:]), None)


def _options_before(sentence: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    named = [s for s in sentences if s.opens_line and _OPTION_NUMBER.match(s.label_cues or s.cues) and _is_title(s)]
    if len(named) > 1:
        return named
    lists = [
        s
        for s in sentences
        if len(s.items) > 1 and s.depth == 0 and not re.search(r"\b(?:because|why|reasons?)\W*$", s.cues)
    ]
    lists = [s for s in lists if not any(item.is_question for item in s.items)]
    titled = [
        s
        for s in lists
        if _OPTIONS_TITLE.search(s.cues)
        or s.is_question
        or _RECOMMENDED.search(f"{s.items[0].label_cues} {s.items[0].cues}")
    ]
    near = [s for s in lists if 0 < sentence.line - s.items[-1].line <= 2]
    return (titled or near)[-1].items if titled or near else []


def with_items(
    stem: str, items: Sequence[Sentence], conjunction: str, mark: str = ".", runs_on: bool = False
) -> Iterator[Wording]:
    """The stem and its items, at several lengths."""
    heads = [phrase_heads(title) for item in items if (title := _title(item))]
    if not heads or (conjunction == "or" and len(heads) > MAX_OPTIONS):
        return
    for limit, quality in ((12, 1.0), (7, 0.93), (4, 0.85), (2, 0.75)):
        parts = [lower_first(next((h for h in each if len(h.split()) <= limit), each[-1])) for each in heads]
        if len(set(parts)) < len(parts):
            continue
        for count in range(len(parts), 0 if conjunction == "and" else len(parts) - 1, -1):
            more = [f"{len(parts) - count} more"] * (count < len(parts))
            text = f"{stem}{'' if runs_on else ':'} {listed(parts[:count] + more, conjunction)}"
            yield Wording(as_sentence(text, mark), quality * (count / len(parts)) ** 0.3)


def _is_title(sentence: Sentence) -> bool:
    return sentence.kind in ("heading", "item", "row") or bool(sentence.label) or sentence.is_stressed


def _title(item: Sentence) -> str:
    label = _OPTION_NUMBER.sub("", readable(item.label)) if item.label else ""
    is_bare_code = item.label_cues == CODE and is_command(item.cues)
    return label if re.search(r"\w", label) and not is_bare_code else _OPTION_NUMBER.sub("", item.plain)
