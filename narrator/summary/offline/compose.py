"""Chooses the pieces that tell most of the result, the problem and the ask, and confuse least."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import mul
from typing import NamedTuple

from narrator.summary.offline import worth
from narrator.summary.offline.budget import Plan, Step, spend
from narrator.summary.offline.chances import Chances
from narrator.summary.offline.confusion import Confusion, Heard, Place
from narrator.summary.offline.coverage import Coverage
from narrator.summary.offline.duties import Duties, Duty
from narrator.summary.offline.outcome import Verdict
from narrator.summary.offline.pieces import Piece, Shortlist, pieces, with_whole_asks
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.tables import Features

MIN_GAIN = 0.02


class Choice(NamedTuple):
    text: str
    duty: Duty
    worth: float  # Beside the parts that it tells
    tells: Sequence[float] = (0, 0, 0)
    confusion: Confusion | None = None


class Progress(NamedTuple):
    untold: Sequence[float]  # What is left of each part's worth
    heard: Heard = Heard()


def compose(reading: Reading, described: Sequence[Features], chances: Chances, verdict: Verdict) -> str:
    if not reading.sentences:
        return ""
    untold = worth.of_parts(reading, chances, verdict)
    chances = worth.without_vagueness(with_whole_asks(reading, chances))
    shortlist = pieces(reading, chances, verdict.did_work)
    coverage, duties = Coverage(reading, chances), Duties(reading, chances, verdict, chain(*shortlist))

    def choices(said: Sequence[Piece]) -> Iterator[Choice]:
        sentence = said[0].sentence
        place = Place(sentence, reading.sentences, described[sentence.index])
        for piece in said:
            tells = [chance * min(piece.quality, 1) ** worth.QUALITY_POWER for chance in coverage.of(piece)]
            extra = worth.of_piece(piece, reading, chances, verdict)
            yield Choice(piece.text, duties.met_by(piece), extra, tells, Confusion(piece.text, place))

    news, closing = _in_order(shortlist, reading, duties)
    problem, ask = (
        [Choice(duties.notices[duty], duty, -worth.NOTICE)] if duty in duties.notices else [] for duty in Duty
    )
    slots = (*map(choices, news), problem, *map(choices, closing), ask)
    plans = spend(slots, Plan(Progress(untold), Duty.NONE), _step)
    return max(plans, key=lambda plan: (plan.kind, bool(plan.text), plan.worth)).text


def _in_order(shortlist: Shortlist, reading: Reading, duties: Duties) -> tuple[Shortlist, Shortlist]:
    """The writer's own order is easiest to follow, but an ask comes last unless it opens or is the bad news."""
    news: Shortlist = []
    closing: Shortlist = []
    for said in sorted(shortlist, key=lambda said: said[0].sentence.index):
        sentence = said[0].sentence
        is_request = sentence in duties.asks and sentence.index and sentence not in reading.troubles
        closes = (sentence.is_question or is_request) and any("ask" in piece.roles for piece in said)
        (closing if closes else news).append(said)
    return news, closing


def _step(plan: Plan, choice: Choice) -> Step | None:
    untold, heard = plan.state
    told = list(map(mul, untold, choice.tells))
    gain, kind = choice.worth + sum(told), plan.kind | choice.duty
    if choice.confusion:
        if choice.confusion.was_listed(heard):
            return None
        if gain < MIN_GAIN and kind == plan.kind and plan.text:
            return None  # Not worth the time that it takes to judge
        gain -= worth.ORPHAN * choice.confusion.is_orphan(heard)
        gain -= worth.cost_of_confusion(choice.confusion.garbles, choice.confusion.loses(heard))
        gain -= worth.REPEAT * choice.confusion.repeats(heard)
        heard = choice.confusion.added_to(heard)
    elif kind == plan.kind:
        return None
    left = [before - share * now for before, share, now in zip(untold, worth.USED_UP, told, strict=True)]
    return Step(gain, Progress(left, heard), kind)
