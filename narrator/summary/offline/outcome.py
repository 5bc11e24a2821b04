"""What came of the turn, in one word, and whether the user is needed. The weights and the rules each have a say."""

from typing import NamedTuple

from narrator.events import Outcome
from narrator.summary.offline import work
from narrator.summary.offline.asks import Urge
from narrator.summary.offline.chances import Chances, total
from narrator.summary.offline.cues import any_of
from narrator.summary.offline.features import SHORT_SENTENCES
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.trouble import URGENT, Kind, tells_a_rule

# The chance from which each is taken to be so: if the rules disagree, and if they agree.
NEEDS_USER = (0.33, 0.3)
DID_WORK = (0.6, 0.1)
SETBACK = (0.9, 0.6)
BLOCKED = (0.6, 0.15)
FAILED = (0.8, 0.15)

SETBACK_WITH_REQUEST = 0.5
DOUBT = 0.33  # From this chance of a setback, the turn is called neither a success nor a failure
SETBACK_PER_NEED = 0.35  # Work that waits for the user is often not all done
FEW_SENTENCES = 3
SHORT_WORDS = 6

_LACKS_ACCESS = any_of(r"access|permissions?|credentials?|denied|log ?in|auth\w*|token|sandbox|blocked|blocker")
_CANNOT_GO_ON = any_of(r"provide|specify|need|waiting|without|before i can|to (?:continue|proceed|finish|unblock)")
_IS_PLAN = any_of(r"plan|propos\w+|my (?:suggestion|recommendation)")
_WEIGHS_PLANS = any_of(r"plan|propos\w+|approach(?:es)?|options?|design|we could|i would|recommend\w*")


class Verdict(NamedTuple):
    outcome: Outcome
    needs_user: bool
    did_work: bool


def verdict_on(reading: Reading, chances: Chances) -> Verdict:
    last_asks = filter(reading.needs_answer, reading.sentences[-FEW_SENTENCES:])
    is_plainly_asked = any(len(reading.sentences) <= FEW_SENTENCES or s.cues.startswith("please ") for s in last_asks)
    says_so = any(ask.is_outright for ask in reading.asks.values())
    needs_user = is_plainly_asked or says_so or total(chances.ask) >= NEEDS_USER[reading.is_asked]
    did_work = total(chances.deed) >= DID_WORK[reading.did_work] and not work.kept_nothing(reading.sentences)
    outcome = _of_work(reading, chances, needs_user) if did_work else _of_reply(reading, chances, needs_user)
    return Verdict(outcome, needs_user, did_work)


def _of_work(reading: Reading, chances: Chances, needs_user: bool) -> Outcome:
    awaits_user = needs_user and any(ask.urge is Urge.ACTION for ask in reading.asks.values())
    setback = sum(chance for sentence, chance in chances.setback.items() if sentence not in reading.history)
    enough = SETBACK_WITH_REQUEST if awaits_user else SETBACK[reading.is_held_up]
    if _is_plainly_held_up(reading) or setback >= enough:
        return "partial"
    is_doubted = any(trouble.kind in (Kind.SETBACK, Kind.DOUBT) for trouble in reading.troubles.values())
    is_left_to_user = needs_user and not next(iter(chances.ask)).is_question
    return (
        "answer"
        if is_doubted or is_left_to_user or setback + SETBACK_PER_NEED * total(chances.ask) >= DOUBT
        else "done"
    )


def _is_plainly_held_up(reading: Reading) -> bool:
    """In few words, and about lost work, the rules are seldom wrong, so the weights cannot overrule them."""
    setbacks = [trouble for trouble in reading.troubles.values() if trouble.kind is Kind.SETBACK]
    is_short = len(reading.sentences) <= SHORT_SENTENCES
    return any(
        is_short or trouble.gravity == URGENT or (trouble.anchor and trouble.sentence.words <= SHORT_WORDS)
        for trouble in setbacks
    )


def _of_reply(reading: Reading, chances: Chances, needs_user: bool) -> Outcome:
    sentences = reading.sentences
    requests = [ask.sentence for ask in reading.asks.values() if ask.is_needed and not ask.sentence.is_question]
    if needs_user and len(sentences) <= 4 and any(_CANNOT_GO_ON.search(request.cues) for request in requests):
        return "blocked"
    if needs_user and total(chances.setback) >= BLOCKED[reading.is_held_up or bool(requests)]:
        return "blocked"
    setback = sum(chance for s, chance in chances.setback.items() if reading.is_held_up or not tells_a_rule(s))
    if setback >= FAILED[reading.is_held_up]:
        return "blocked" if _LACKS_ACCESS.search(next(iter(chances.setback)).cues) else "failed"
    if sentences and _IS_PLAN.search(sentences[0].full_cues):
        return "plan"
    weighs_plans = sum(bool(_WEIGHS_PLANS.search(sentence.full_cues)) for sentence in sentences) > 1
    return "plan" if needs_user and weighs_plans else "answer"
