"""What came of the turn, in one word."""

from collections.abc import Sequence

from narrator.events import Outcome
from narrator.summary.offline import doubts, work
from narrator.summary.offline.asks import Ask, Urge
from narrator.summary.offline.cues import any_of
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import Kind, Trouble

_LACKS_ACCESS = any_of(r"access|permissions?|credentials?|denied|log ?in|auth\w*|token|sandbox|blocked|blocker")
_LACKS = any_of(r"(?:^|so )there (?:is|are) no")
_CANNOT_GO_ON = any_of(r"provide|specify|need|waiting|without|before i can|to (?:continue|proceed|finish|unblock)")
_IS_PLAN = any_of(r"plan|propos\w+|my (?:suggestion|recommendation)")
_WEIGHS_PLANS = any_of(r"plan|propos\w+|approach(?:es)?|options?|design|we could|i would|recommend\w*")


def outcome(sentences: Sequence[Sentence], did_work: bool, troubles: Sequence[Trouble], asks: Sequence[Ask]) -> Outcome:
    needs = [ask for ask in asks if ask.is_needed]
    setbacks = [trouble for trouble in troubles if trouble.kind is Kind.SETBACK]
    if setbacks and (not did_work or work.kept_nothing(sentences)):
        return "blocked" if needs or _LACKS_ACCESS.search(setbacks[0].sentence.cues) else "failed"
    if did_work:
        awaits_user = any(ask.urge is Urge.ACTION or _CANNOT_GO_ON.search(ask.anchor) for ask in needs)
        if setbacks or awaits_user:
            return "partial"
        return "answer" if any(trouble.kind is Kind.DOUBT for trouble in troubles) else "done"
    is_short = len(sentences) <= 4
    if is_short and any(_CANNOT_GO_ON.search(ask.sentence.cues) and not ask.sentence.is_question for ask in needs):
        return "blocked"
    opening = sentences[0].full_cues if sentences else ""
    is_amiss = any(any(doubts.adverse(sentence.full_cues)) for sentence in sentences[:2])
    if needs and (_LACKS.search(opening) or (needs[0].urge is Urge.ACTION and is_amiss)):
        return "blocked"
    if _IS_PLAN.search(opening):
        return "plan"
    return "plan" if needs and sum(bool(_WEIGHS_PLANS.search(s.full_cues)) for s in sentences) > 1 else "answer"
