"""What a briefing must say, whatever that crowds out: a setback, and an ask that holds up the work."""

from collections.abc import Iterable
from enum import IntFlag

from narrator.events import BAD_NEWS
from narrator.summary.offline.chances import Chances
from narrator.summary.offline.fluency import is_order
from narrator.summary.offline.outcome import Verdict
from narrator.summary.offline.pieces import CERTAIN, Piece
from narrator.summary.offline.problems import may_tell
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import SERIOUS, Kind

RIVAL_SHARE = 0.3  # Of the likeliest ask's chance, from which another will do; half that if a rule finds it


class Duty(IntFlag):
    NONE = 0
    PROBLEM = 1
    ASK = 2


class Duties:
    def __init__(self, reading: Reading, chances: Chances, verdict: Verdict, shortlist: Iterable[Piece]) -> None:
        self.setbacks: set[Sentence] = set()
        self.asks: set[Sentence] = set()
        self.notices: dict[Duty, str] = {}  # For when no wording of a duty fits
        if verdict.outcome in BAD_NEWS:
            self.setbacks = {sentence for sentence, trouble in reading.troubles.items() if trouble.kind is Kind.SETBACK}
            likely = (s for s in reading.sentences if max(chances.problem[s], chances.setback[s]) > CERTAIN)
            self.setbacks |= {sentence for sentence in likely if may_tell(sentence, reading)}
            self.setbacks = self.setbacks or {
                s for s, trouble in reading.troubles.items() if trouble.gravity >= SERIOUS
            }
        if self.setbacks:
            self.notices[Duty.PROBLEM] = "My reply describes a problem."
        if verdict.needs_user:
            sayable = {piece.sentence: chances.ask[piece.sentence] for piece in shortlist if "ask" in piece.roles}
            least = RIVAL_SHARE * max(chances.ask.values(), default=0)
            rivals = {ask for ask, chance in sayable.items() if chance * (1 + reading.needs_answer(ask)) >= least}
            self.asks = _plainest(rivals, reading)
            is_question = any(ask.is_question for ask in list(chances.ask)[:1])
            self.notices[Duty.ASK] = "I have a question for you." if is_question else "My reply asks something of you."

    def met_by(self, piece: Piece) -> Duty:
        tells_setback = piece.sentence in self.setbacks and "problem" in piece.roles
        tells_ask = piece.sentence in self.asks and "ask" in piece.roles
        return Duty(Duty.PROBLEM * tells_setback | Duty.ASK * tells_ask)


def _plainest(rivals: set[Sentence], reading: Reading) -> set[Sentence]:
    """A statement that only the weights take for an ask must not stand in for one that a listener would hear."""
    plain = {ask for ask in rivals if ask in reading.asks or ask.is_question or ask.is_lead_in}
    orders = set() if any(ask.is_question for ask in plain) else set(filter(is_order, rivals))
    return plain | orders or rivals
