"""The ways to say an ask, with the options that it needs."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from narrator.summary.offline.asks import opens_choice
from narrator.summary.offline.clauses import Wording, briefer, phrase_heads, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.fluency import is_order
from narrator.summary.offline.grammar import is_command, is_question
from narrator.summary.offline.options import BY_LETTER, NAMES_OPTION, WANTS_OPTIONS, option_meant, options_of
from narrator.summary.offline.pointers import WHICH
from narrator.summary.offline.questions import question_wordings, questions_under
from narrator.summary.offline.saying import OFFERS, labelled, scaled, title_of, with_items
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.steps import REQUESTS, finished, with_steps

# What is left of an ask's worth
WITHOUT_OPTIONS = 0.25
WITHOUT_OTHER_HALF = 0.6

_TWO_CHOICES = re.compile(r"([^:,—;]{1,60}: )?([^:,—;]+), or ([^:,—;]+)\?")
_BARE_OFFER = re.compile(
    r"(?:(?:(?:Do you w|W)ant|Would you like) (?:me to|it|that)|Sh(?:all|ould) I)"
    r"(?: (?:do|add|make|try|apply|implement) (?:it|that|this|th(?:e|at|is) (?:change|fix))(?: instead| now)?"
    r"| go ahead| proceed)?(, or .*)?\?"
)
_PROPOSES = re.compile(
    r"(?:(?:If [^,]*|Alternatively), )?(?:I(?: can| could| will|['’]ll| would|['’]d) (?:also |instead )?"
    r"|(?:The|My) (?:\w+ )?(?:fix|plan|step|suggestion) (?:is|would be) to )(.*)\."
)
_ADVISES = any_of(r"i would(?! need| like)")
_WANTS_ANY = opening(r"(?:do you )?want (?:either|any)")
_ASKS_OPINION = re.compile(r"(?:what do you think|thoughts)\?")
_ASKS_PREFERENCE = any_of(r"want|like|prefer|proceed|should|shall")


def ask_wordings(sentence: Sentence, anchor: str, sentences: Sequence[Sentence]) -> list[Wording]:
    """With its second half, if that is a sentence of its own: "Or shall I wait?"."""
    if questions := questions_under(sentence, sentences):
        return list(question_wordings(questions))
    said = _of_sentence(sentence, anchor, sentences)
    rest = next((s for s in sentences[sentence.index + 1 : sentence.index + 2] if s.cues.startswith("or ")), None)
    if not rest or rest.is_lead_in or rest.before_code:
        return said
    both = (
        Wording(f"{first.text} {second.text}", first.quality * second.quality)
        for first, second in product(said[:3], wordings(rest.plain)[:3])
    )
    return [*both, *scaled(said, WITHOUT_OTHER_HALF)]


def _of_sentence(sentence: Sentence, anchor: str, sentences: Sequence[Sentence]) -> list[Wording]:
    alone = wordings(without_courtesy(labelled(sentence) if _needs_label(sentence) else sentence.plain), anchor)
    if not alone:
        return []
    if options := options_of(sentence, sentences):
        is_request = sentence.is_lead_in and REQUESTS.match(sentence.cues)
        offers_ways = sentence.is_question or opens_choice(sentence) or WANTS_OPTIONS.search(sentence.cues)
        is_choice = offers_ways and not is_request
        return list((_with_options if is_choice else with_steps)(sentence, alone, options))
    if (meant := option_meant(sentence, sentences)) and NAMES_OPTION.search(alone[0].text):
        return [*with_items(alone[0].text.rstrip("?"), [meant], "or", "?"), *scaled(alone, 0.7)]
    if sentence.is_lead_in or sentence.before_code:
        return finished(alone)
    if proposals := list(_with_proposal(sentence, alone[0].text, sentences)):
        return [*proposals, *scaled(alone, WITHOUT_OTHER_HALF)]
    return [*alone, *_with_sides_trimmed(alone[0].text)]


def _with_proposal(ask: Sentence, text: str, sentences: Sequence[Sentence]) -> Iterator[Wording]:
    """ "I could cache it. Want me to do that?" becomes "Want me to cache it?"."""
    if not (bare := _BARE_OFFER.fullmatch(text)):
        return
    near = (s for s in reversed(sentences[max(ask.index - 2, 0) : ask.index]) if ask.line - s.line < 2)
    proposals = [match[1] for s in near if (match := _PROPOSES.fullmatch(s.plain))]
    for head in phrase_heads(proposals[0])[:3] if len(proposals) == 1 and is_command(proposals[0]) else ():
        yield Wording(f"Want me to {head}{bare[1] or ''}?", (len(head) / len(proposals[0])) ** 0.15)


def _with_options(ask: Sentence, alone: list[Wording], options: list[Sentence]) -> Iterator[Wording]:
    stems = [stem for text, _ in alone[:2] if (stem := BY_LETTER.sub("", text).rstrip(".?"))] or ["Which do you want"]
    mark = "?" if ask.is_question or opens_choice(ask) else "."
    if all(OFFERS.match(option.plain) for option in options):
        yield from with_items("Want me to", options, "or", "?", runs_on=True)
        return
    if opens_choice(ask):
        yield from with_items(briefer(stems[0]), options, "or", mark, runs_on=not re.match("wh|how", ask.cues))
    elif _WANTS_ANY.match(ask.cues) and all(is_command(title_of(option)) for option in options):
        yield from with_items("Want me to", options, "or", mark, runs_on=True)
    elif stems[0].endswith(" between"):
        yield from with_items(stems[0].removesuffix(" between"), options, "or", mark)
    elif stems[0].endswith((" either", " can", " could")):
        yield from with_items(stems[0].removesuffix(" either"), options, "or", mark, runs_on=True)
    else:
        yield from (wording for stem in stems for wording in with_items(stem, options, "or", mark))
    if stems[0].endswith((" can", " could")) or (ask.is_lead_in and _ADVISES.search(ask.cues)):
        return  # "If you like, I can:" and "I would do one of these:" must not become questions
    is_preference = not ask.is_question or _ASKS_PREFERENCE.search(ask.cues)
    is_brief = len(briefer(stems[0]).split()) < 5
    if is_preference and not is_brief and not any(option.cues.startswith("if ") for option in options):
        yield from scaled(with_items("Which do you want", options, "or", "?"), 0.8)
    bare = [Wording(WHICH, 1)] if ask.is_lead_in else alone
    yield from scaled(bare, WITHOUT_OPTIONS)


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


def whole_ask(ask: Sentence, sentences: Sequence[Sentence]) -> Sentence:
    """As against its second half, "Or shall I wait?", or a line that only announces questions."""
    for title in (ask, ask.parent):
        if title and (questions := questions_under(title, sentences)):
            return questions[0].parent or title
    if ask.parent and opens_choice(ask.parent) and ask in ask.parent.items:
        return ask.parent  # An option, even with a question mark of its own
    if ask.is_lead_in and not opens_choice(ask) and ask.items and ask.items[0].is_question:
        return ask.items[0]
    is_step = ask.kind == "item" and not ask.is_question and is_order(ask)
    if is_step and ask.parent and ask.parent.is_lead_in and ask_wordings(ask.parent, "", sentences):
        return ask.parent  # One step or option of several would mislead
    if not ask.is_question and _is_named_option(ask):
        first = next(filter(_is_named_option, sentences))
        introduction = sentences[first.index - 1]
        return introduction if first.index and ask in options_of(introduction, sentences) else ask
    following = sentences[min(ask.index + 1, len(sentences) - 1)]
    if _ASKS_OPINION.fullmatch(ask.cues) and following.is_question and following.line == ask.line:
        return following
    before = sentences[ask.index - 1]
    if (
        ask.index
        and before.parent
        and opens_choice(before.parent)
        and options_of(ask, sentences) == before.parent.items
    ):
        return before.parent  # "Which do you prefer?" only asks it again
    suggests_answer = ask.is_question and before.is_question and not ask.opens_line and not is_question(ask.cues)
    goes_on = ask.cues.startswith("or ") or suggests_answer or (ask.cues.startswith("then ") and is_order(before))
    return before if ask.index and goes_on else ask


def _is_named_option(sentence: Sentence) -> bool:
    return sentence.opens_line and sentence.full_cues.startswith("option ")
