"""What a briefing may say of the agent's questions and requests."""

from collections.abc import Iterator, Sequence

from narrator.summary.offline import fluency, grammar, saying, worth
from narrator.summary.offline.asks import Urge, opens_choice
from narrator.summary.offline.budget import LAST_RESORT, Slot
from narrator.summary.offline.chances import Chances, total
from narrator.summary.offline.choices import ask_wordings
from narrator.summary.offline.clauses import Wording
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.options import options_of
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence

MIN_CHANCE = 0.03
MIN_ORDER_CHANCE = 0.1  # A step in a list of instructions is seldom the one that the work waits for
MAX_FURTHER_ASKS = 2

_GOES_ON = ("or ", "then ")


def ask_slots(reading: Reading, chances: Chances, is_needed: bool) -> Iterator[Slot]:
    """The main one first."""
    sentences = reading.sentences
    offers = [ask.sentence for ask in reading.asks.values() if ask.urge > Urge.HINT]
    likely = [s for s, chance in chances.ask.items() if chance >= MIN_CHANCE and s.kind not in ("quote", "row")]
    clear = [s for s in dict.fromkeys(likely + offers[:1]) if _is_clear_ask(s, reading, chances)]
    optional = [s for s in clear if s.index or s.is_question]  # An order that opens a reply is its answer
    if not (candidates := [*likely, *offers, *chances.ask] if is_needed else optional):
        return
    first = _whole_ask(candidates[0], sentences)
    said = _with_quoted(first, reading) if is_needed or first.is_question else _wordings(first, reading)
    if is_needed:
        notice = "I have a question for you." if first.is_question else "My reply asks something of you."
        main = Slot([*said, Wording(notice, LAST_RESORT)], worth.ASK, first.index, is_required=True)
    else:
        weight = max(worth.OFFER * (first in offers), worth.at(total(chances.ask), worth.ASK), worth.of(first, chances))
        main = Slot(said, weight, first.index)
    yield main
    for rest in sentences[first.index + 1 : first.index + 2]:
        if rest.cues.startswith(_GOES_ON) and (rest.is_question or rest in clear):
            yield Slot(_wordings(rest, reading), main.weight * 0.6, rest.index, after=first.index)
    if is_needed:
        told = (first, *options_of(first, sentences))
        others = [s for s in clear if s not in told and _stands_alone(s)]
        for other in others[:MAX_FURTHER_ASKS]:
            yield Slot(_wordings(other, reading), worth.of(other, chances), other.index)


def proposal_slot(ask: Sentence, sentences: Sequence[Sentence], told: set[int]) -> Iterator[Slot]:
    """What "Want me to do that?" points at."""
    before = sentences[ask.index - 1]
    if not ask.index or before.index in told or (before.depth and before.line != ask.line) or before.is_question:
        return
    if fluency.is_plain(before) and not is_filler(before) and not fluency.is_supposed(before):
        weight = (worth.RESULT if before.names_choices else worth.STATUS) if fluency.points_back(ask) else worth.CONTEXT
        yield Slot(saying.safe(saying.wordings_of(before)), weight, before.index)


def _whole_ask(ask: Sentence, sentences: Sequence[Sentence]) -> Sentence:
    """As against its second half, "Or shall I wait?", or a line that only announces questions."""
    if ask.is_lead_in and not opens_choice(ask) and ask.items and ask.items[0].is_question:
        return ask.items[0]
    is_step = ask.kind == "item" and not ask.is_question and fluency.is_order(ask)
    if is_step and ask.parent and ask.parent.is_lead_in and ask_wordings(ask.parent, "", sentences):
        return ask.parent  # One step or option of several would mislead
    if not ask.is_question and _is_named_option(ask):
        first = next(filter(_is_named_option, sentences))
        introduction = sentences[first.index - 1]
        return introduction if first.index and ask in options_of(introduction, sentences) else ask
    before = sentences[ask.index - 1]
    goes_on = ask.cues.startswith("or ") or (ask.cues.startswith("then ") and fluency.is_order(before))
    return before if ask.index and goes_on else ask


def _is_named_option(sentence: Sentence) -> bool:
    return sentence.opens_line and sentence.full_cues.startswith("option ")


def _is_clear_ask(sentence: Sentence, reading: Reading, chances: Chances) -> bool:
    is_order = fluency.is_order(sentence) and sentence.words > 3 and not sentence.label
    return sentence in reading.asks or sentence.is_question or (is_order and chances.ask[sentence] > MIN_ORDER_CHANCE)


def _stands_alone(ask: Sentence) -> bool:
    is_long_enough = ask.words > (2 if ask.is_question and ask.depth else 5)
    return is_long_enough and not ask.cues.startswith(_GOES_ON) and not ask.is_lead_in


def _with_quoted(ask: Sentence, reading: Reading) -> list[Wording]:
    """When what it speaks of does not fit, it is quoted, so that its "it" is not taken for something else."""
    said = _wordings(ask, reading)
    frame = "My reply asks:" if ask.is_question or opens_choice(ask) else "My reply says:"
    quoted = [Wording(f"{frame} {grammar.lower_first(text)}", quality * 0.95) for text, quality in said]
    return [*said, *(each for each in quoted if each.text.lower().count("my reply") == 1)]


def _wordings(sentence: Sentence, reading: Reading) -> list[Wording]:
    ask = reading.asks.get(sentence)
    return ask_wordings(sentence, ask.anchor if ask else "", reading.sentences)
