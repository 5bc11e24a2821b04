"""The ways to say an ask, with the options that it needs."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline.asks import opens_choice
from narrator.summary.offline.clauses import Wording, briefer, phrase_heads, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.fluency import is_order, is_statement, is_title
from narrator.summary.offline.grammar import ends_open, is_command, is_question
from narrator.summary.offline.options import NAMES_OPTION, WANTS_OPTIONS, option_meant, options_of
from narrator.summary.offline.references import without_pointing
from narrator.summary.offline.saying import MAX_OPTIONS, labelled, safe, scaled, title_of, with_items
from narrator.summary.offline.sentences import Sentence

# What is left of an ask's worth
WITHOUT_OPTIONS = 0.25
WITHOUT_STEPS = 0.3

_REQUESTS = opening(r"(?:can|could) you")
_TWO_CHOICES = re.compile(r"([^:,—;]{1,60}: )?([^:,—;]+), or ([^:,—;]+)\?")
_WANTS_THING = re.compile(
    r"(?i)(?:^|, |\b(?:and|then|please|to|you|i) )"
    r"(?:check|open|confirm|provide|share|send|run|verify|add|set|use|visit|paste|need|(?:tell|send|give|show) me)\W$"
)
_WANTS_ANY = opening(r"(?:do you )?want (?:either|any)")
_ASKS_PREFERENCE = any_of(r"want|like|prefer|proceed|should|shall")


def ask_wordings(sentence: Sentence, anchor: str, sentences: Sequence[Sentence]) -> list[Wording]:
    alone = wordings(without_courtesy(labelled(sentence) if _needs_label(sentence) else sentence.plain), anchor)
    if not alone:
        return []
    if options := options_of(sentence, sentences):
        is_request = sentence.is_lead_in and _REQUESTS.match(sentence.cues)
        offers_ways = sentence.is_question or opens_choice(sentence) or WANTS_OPTIONS.search(sentence.cues)
        is_choice = offers_ways and not is_request
        return list((_with_options if is_choice else _with_steps)(sentence, alone, options))
    if (meant := option_meant(sentence, sentences)) and NAMES_OPTION.search(alone[0].text):
        return [*with_items(alone[0].text.rstrip("?"), [meant], "or", "?"), *scaled(alone, 0.7)]
    if sentence.is_lead_in or sentence.before_code:
        return _finished(alone)
    return [*alone, *_with_sides_trimmed(alone[0].text)]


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
    if stems[0].endswith((" can", " could")):
        return  # "If you like, I can:" must not become a question
    is_preference = not ask.is_question or _ASKS_PREFERENCE.search(ask.cues)
    if is_preference and not any(option.cues.startswith("if ") for option in options):
        yield from scaled(with_items("Which do you want", options, "or", "?"), 0.8)
    bare = [Wording("Which of the options in my reply do you want?", 1)] if ask.is_lead_in else alone
    yield from scaled(bare, WITHOUT_OPTIONS)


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
