"""What came of the turn, in one word."""

from collections.abc import Sequence

from narrator.events import Outcome
from narrator.summary.offline import work
from narrator.summary.offline.asks import Ask, Urge
from narrator.summary.offline.cues import any_of
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import Trouble

_LACKS_ACCESS = any_of(r"access|permissions?|credentials?|denied|log ?in|auth\w*|token|sandbox|blocked|blocker")
_CANNOT_GO_ON = any_of(r"provide|specify|need|waiting|without|before i can|to (?:continue|proceed|finish|unblock)")
_IS_PLAN = any_of(r"plan|propos\w+|my (?:suggestion|recommendation)")
_WEIGHS_PLANS = any_of(r"plan|propos\w+|approach(?:es)?|options?|design|we could|i would|recommend\w*")


def outcome(sentences: Sequence[Sentence], did_work: bool, setbacks: Sequence[Trouble], asks: Sequence[Ask]) -> Outcome:
    needs = [ask for ask in asks if ask.is_needed]
    if setbacks and (not did_work or work.kept_nothing(sentences)):
        return "blocked" if needs or _LACKS_ACCESS.search(setbacks[0].sentence.cues) else "failed"
    if did_work:
        awaits_user = any(ask.urge is Urge.ACTION or _CANNOT_GO_ON.search(ask.anchor) for ask in needs)
        return "partial" if setbacks or awaits_user else "done"
    is_short = len(sentences) <= 4
    if is_short and any(_CANNOT_GO_ON.search(ask.sentence.cues) and not ask.sentence.is_question for ask in needs):
        return "blocked"
    if any(_IS_PLAN.search(sentence.full_cues) for sentence in sentences[:1]):
        return "plan"
    return "plan" if needs and sum(bool(_WEIGHS_PLANS.search(s.full_cues)) for s in sentences) > 1 else "answer"
