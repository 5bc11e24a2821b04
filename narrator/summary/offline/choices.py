"""The ways to say an ask, with the options that it needs."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline.asks import opens_choice
from narrator.summary.offline.clauses import Wording, briefer, phrase_heads, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.fluency import is_order, is_statement, is_title
from narrator.summary.offline.grammar import ends_open, is_command, is_question
from narrator.summary.offline.references import without_pointing
from narrator.summary.offline.saying import MAX_OPTIONS, OPTION_NUMBER, labelled, safe, scaled, title_of, with_items
from narrator.summary.offline.sentences import Sentence

# What is left of an ask's worth
WITHOUT_OPTIONS = 0.25
WITHOUT_STEPS = 0.3

_WANTS_OPTIONS = any_of(
    r"(?:^|(?<=^so )|(?<=[:—] )|(?<=know )|(?<=me ))which",
    r"prefer(?:ence)?|how (?:would|do|should|shall) (?:you|we|i)|what (?:would|do) you",
    r"(?:how|which|what) you (?:want|would like)(?! to)",
    r"pick|choose|your call|up to you|thoughts|want (?:either|any of)|say which|your (?:direction|decision)",
    r"one option|one of (?:these|the following|two|three)|(?:either|i can|i could)(?=:)",
    r"(?:options|ways|choices|alternatives)(?=[^.]*:$)",
)
_REQUESTS = opening(r"(?:can|could) you")
_TWO_CHOICES = re.compile(r"([^:,—;]{1,60}: )?([^:,—;]+), or ([^:,—;]+)\?")
_WANTS_THING = re.compile(
    r"(?i)(?:^|, |\b(?:and|then|please|to|you|i) )"
    r"(?:check|open|confirm|provide|share|send|run|verify|add|set|use|visit|paste|need|(?:tell|send|give|show) me)\W$"
)
_WANTS_ANY = opening(r"(?:do you )?want (?:either|any)")
_ASKS_PREFERENCE = any_of(r"want|like|prefer|proceed|should|shall")
_YES_OR_NO = opening(r"does|is|are|did|was|has")
_NAMES_OPTION = re.compile(r"(?:\boption |(?<=do )#)([1-5a-e])(?: \(.*\))?\?$", re.I)
_OPTIONS_TITLE = any_of(r"options|approaches|alternatives|ways|choices|either|paths|(?:we|i|you) (?:could|can)")
_TELLS_OF_PAST = any_of(r"did|done|made|taken|changed|changes|found|included|completed")
_GIVES_REASONS = any_of(r"(?:because|since|why|reasons?)\W*$")


def ask_wordings(sentence: Sentence, anchor: str, sentences: Sequence[Sentence]) -> list[Wording]:
    alone = wordings(without_courtesy(labelled(sentence) if _needs_label(sentence) else sentence.plain), anchor)
    if not alone:
        return []
    if options := options_of(sentence, sentences):
        is_request = sentence.is_lead_in and _REQUESTS.match(sentence.cues)
        offers_ways = sentence.is_question or opens_choice(sentence) or _WANTS_OPTIONS.search(sentence.cues)
        is_choice = offers_ways and not is_request
        return list((_with_options if is_choice else _with_steps)(sentence, alone, options))
    if (meant := _option_meant(sentence, sentences)) and _NAMES_OPTION.search(alone[0].text):
        return [*with_items(alone[0].text.rstrip("?"), [meant], "or", "?"), *scaled(alone, 0.7)]
    return (
        _finished(alone)
        if sentence.is_lead_in or sentence.before_code
        else [*alone, *_with_sides_trimmed(alone[0].text)]
    )


def options_of(sentence: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The list that follows the ask, or for a bare "Which one?" the one before it."""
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


def _with_options(ask: Sentence, alone: list[Wording], options: list[Sentence]) -> Iterator[Wording]:
    stems, mark = [text.rstrip(".?") for text, _ in alone[:2]], "?" if ask.is_question or opens_choice(ask) else "."
    if opens_choice(ask):
        yield from with_items(briefer(stems[0]), options, "or", mark, runs_on=not re.match("wh|how", ask.cues))
    elif _WANTS_ANY.match(ask.cues) and all(is_command(title_of(option)) for option in options):
        yield from with_items("Want me to", options, "or", mark, runs_on=True)
    elif stems[0].endswith((" either", " can", " could")):
        yield from with_items(stems[0].removesuffix(" either"), options, "or", mark, runs_on=True)
    else:
        yield from (wording for stem in stems for wording in with_items(stem, options, "or", mark))
    is_preference = not ask.is_question or _ASKS_PREFERENCE.search(ask.cues)
    if is_preference and not any(option.cues.startswith("if ") for option in options):
        yield from scaled(with_items("Which do you want", options, "or", "?"), 0.8)
    yield from scaled(
        [Wording("Which of the options in my reply do you want?", 1)] if ask.is_lead_in else alone, WITHOUT_OPTIONS
    )


def _with_steps(ask: Sentence, alone: list[Wording], steps: list[Sentence]) -> Iterator[Wording]:
    """Things to do or to send, not to choose from."""
    mark = "?" if _REQUESTS.match(ask.cues) else "."
    if _can_be_listed(steps):
        yield from with_items(alone[0].text.rstrip(".?"), steps, "and", mark)
    if is_order(steps[0]) and not steps[0].is_lead_in and len(steps) > 1:
        first = safe(wordings(steps[0].label if is_command(steps[0].label_cues) else steps[0].plain))
        yield from (Wording(f"{text} The next steps are in my reply.", 0.75 * quality) for text, quality in first)
    is_whole = (is_statement(ask) and not is_title(ask)) or is_command(ask.cues) or mark == "?"
    for text, quality in _finished(alone) if is_whole else ():
        yield Wording(text[:-1] + mark, quality * WITHOUT_STEPS)


def _can_be_listed(steps: Sequence[Sentence]) -> bool:
    """Orders and names can be strung together. A mix of conditions, settings and menus cannot."""
    titles = [phrase_heads(title_of(step))[0] for step in steps[:MAX_OPTIONS]]
    are_names = all(
        len(title.split()) < 7 and " = " not in title and "?" not in s.cues
        for title, s in zip(titles, steps, strict=False)
    )
    return all(map(is_command, titles)) or (are_names and not any(s.cues.startswith(("if ", "when ")) for s in steps))


def _with_sides_trimmed(question: str) -> list[Wording]:
    """A long "A, or B?" keeps both of its choices."""
    if not (sides := _TWO_CHOICES.fullmatch(briefer(question))):
        return []
    stem, *choices = sides.groups("")
    firsts, seconds = ([head for head in phrase_heads(choice) if len(head.split()) > 3][:3] for choice in choices)
    trimmed = (f"{stem}{first}, or {second}?" for first in firsts for second in seconds)
    return [Wording(text, 0.9 * (len(text) / len(question)) ** 0.3) for text in trimmed]


def _needs_label(ask: Sentence) -> bool:
    """As in "Repo name: this one, or another?"."""
    return not ask.is_question or not is_question(ask.cues)


def _finished(lead_in: list[Wording]) -> list[Wording]:
    """Without what follows it, "Please check:" has to say where that is."""
    return [
        Wording(f"{text[:-1]}{' do' * text.endswith(' to.')} what my reply lists.", quality * 0.8)
        if _is_unfinished(text)
        else Wording(without_pointing(text), quality)
        for text, quality in lead_in
        if not re.search(r"\b(?:and|or|either|if|that|so|is|are|can|could|then)\W$", text)
    ]


def _is_unfinished(text: str) -> bool:
    return (ends_open(text) and not text.endswith((" now.", " both."))) or bool(_WANTS_THING.search(text))


def _option_meant(question: Sentence, sentences: Sequence[Sentence]) -> Sentence | None:
    """What "Shall I do option 2?" proposes."""
    if question.names_choices or not (reference := _NAMES_OPTION.search(question.cues)):
        return None
    position = "12345abcde".index(reference[1]) % 5
    return next(iter(_options_before(question, sentences)[position:]), None)


def _options_before(ask: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    named = [s for s in sentences if s.opens_line and OPTION_NUMBER.match(s.full_cues) and _heads_option(s)]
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
    near = [s for s in lists if 0 < ask.line - s.items[-1].line <= 2 and not _TELLS_OF_PAST.search(s.cues)]
    return (titled or near)[-1].items if titled or near else _paragraphs_under_title(sentences[: ask.index])


def _paragraphs_under_title(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Options that are too long for a list each open a paragraph, with a number or in bold."""
    title = next((s for s in reversed(sentences) if _OPTIONS_TITLE.search(s.cues) and s.is_lead_in), None)
    titles = (
        [s for s in sentences[title.index + 1 :] if s.opens_line and not s.depth and _heads_option(s)] if title else []
    )
    options = [s for s in titles if s.is_numbered] or titles
    return options if len(options) > 1 else []


def _heads_option(sentence: Sentence) -> bool:
    return sentence.kind in ("heading", "item", "row") or bool(sentence.label) or sentence.is_stressed
