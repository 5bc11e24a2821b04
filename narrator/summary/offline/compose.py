"""Puts the result, the problem and the ask into one briefing."""

from collections.abc import Sequence

from narrator.events import BAD_NEWS
from narrator.summary.offline import fluency, work, worth
from narrator.summary.offline.ask_slots import ask_slots, proposal_slot
from narrator.summary.offline.budget import START, Slot, spend
from narrator.summary.offline.chances import Chances
from narrator.summary.offline.context import stems
from narrator.summary.offline.cues import weigh
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.leanings import for_listener
from narrator.summary.offline.options import options_of
from narrator.summary.offline.outcome import Verdict
from narrator.summary.offline.problem_slots import problem_slots
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.result_slots import contents_slot, green_slot, result_slots
from narrator.summary.offline.saying import counts
from narrator.summary.offline.sentences import Sentence

REMEMBERED_SENTENCES = 20


def compose(reading: Reading, chances: Chances, verdict: Verdict) -> str:
    sentences, chances, is_bad_news = reading.sentences, for_listener(chances, reading), verdict.outcome in BAD_NEWS
    wanted = list(ask_slots(reading, chances, verdict.needs_user))
    asked = [sentences[slot.key] for slot in wanted]
    options = [option for ask in asked[:1] for option in options_of(ask, sentences)]
    taken = {*asked, *options, *(o.parent for o in options if o.parent and counts(o.parent, options))}
    problems = list(problem_slots(reading, chances, taken, is_bad_news))
    told = [sentences[slot.key] for slot in problems]
    news = list(result_slots(reading, chances, verdict.did_work, taken | set(told), told))
    if verdict.did_work and not is_bad_news:
        news += green_slot(sentences, [*taken, *(sentences[slot.key] for slot in news + problems)], is_all=not news)
    if not news and not problems:
        news += contents_slot(sentences)
    if wanted and not options:
        news += proposal_slot(asked[0], sentences, {slot.key for slot in news + problems + wanted})
    leading = [slot for slot in wanted if not slot.key and not sentences[0].is_question]  # The rest explains it
    closing = sorted((slot for slot in wanted if slot not in leading), key=lambda slot: slot.key)
    slots = leading + _in_order(news, problems, sentences) + closing
    return spend([_placed(slot, sentences) if slot.key < len(sentences) else slot for slot in slots])


def _in_order(news: list[Slot], problems: list[Slot], sentences: Sequence[Sentence]) -> list[Slot]:
    """The writer's own order is easiest to follow, except that deeds come before a problem that does not lead."""
    first_problem = min((slot.key for slot in problems if slot.is_required and slot.key), default=len(sentences))
    later = (sentences[slot.key] for slot in news if first_problem < slot.key < len(sentences))
    deeds = {s.index for s in later if s.depth and work.reports_work(s) and not fluency.leans_back(s)}
    return sorted(news + problems, key=lambda slot: (slot.key >= first_problem and slot.key not in deeds, slot.key))


def _placed(slot: Slot, sentences: Sequence[Sentence]) -> Slot:
    """Most briefings that confuse do so where they jump over something, and some sentences bear that worse."""
    sentence, before = sentences[slot.key], sentences[max(slot.key - REMEMBERED_SENTENCES, 0) : slot.key]
    jump_cost = worth.JUMP_COST * weigh(
        (1, not work.reports_work(sentence)),
        (1, not sentence.opens_line),
        (3, not fluency.is_plain(sentence) and not sentence.is_question),
        (4, fluency.is_order(sentence)),  # It may be one option of several, or the last of some steps
        (6, fluency.leans_back(sentence) and not sentence.is_question),
    )
    meant = [s for s in before if s.before_code or not (is_filler(s) or work.is_bare_status(s))]
    follows = None if meant and meant[-1].before_code else meant[-1].index if meant else START
    return slot._replace(follows=follows, jump_cost=jump_cost, earlier=stems(" ".join(s.markdown for s in before)))
