"""What each thing that a briefing may say is worth, and what it costs. The figures were tuned on real messages."""

import re

from narrator.events import BAD_NEWS
from narrator.summary.offline import fluency, results, work
from narrator.summary.offline.asks import Urge
from narrator.summary.offline.chances import Chances, likeliest_first, total
from narrator.summary.offline.outcome import Verdict
from narrator.summary.offline.pieces import Piece
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence

# Of telling each part
RESULT = 2.0
PROBLEM = 2.5
ASK = 2.4
# Of a piece, beside the parts that it tells
LEAD = 0.35  # Writers put first what the rest needs
DIGEST = 0.6
OFFER = 0.25
WHOLE_ASK = 2.5  # So that it keeps its options
WHOLE_PROBLEM = 0.4
GRAVITY = 0.1  # For each step of it: what a rule takes for bad news is never left to the weights alone
ANY_PROBLEM = 0.25
REASSURANCE = 0.22
STATUS = 0.15
# Costs
GARBLING = 1.3
LOSING = 0.6
CERTAINTY = 1.6
REPEAT = 0.8
ORPHAN = 0.8
DETAIL = 0.3
WORD = 0.005
NOTICE = 10.0

# How much of a part a piece uses up, if it tells it. Under 1, since a second piece may be the one that counts
USED_UP = (0.9, 0.65, 0.75)
TOTAL_POWER = 0.8  # Under 1, since to miss a part is worse than to say one that was not needed
QUALITY_POWER = 0.2
MIN_RESULT = 0.4
VAGUE = 0.1
FAINT = 0.1
TOPICS = 3  # With fewer, "The implementation is complete" has not yet said what was done
MIN_ASK = 0.5  # If a rule finds that the user is needed, or some sentence surely turns to them

_SHORT_NAME = re.compile(r"\b(?!PR|CI|OK)[A-Z]{2,}\d*\b")


def of_parts(reading: Reading, chances: Chances, verdict: Verdict) -> list[float]:
    problem = max(total(chances.problem), total(chances.setback), verdict.outcome in BAD_NEWS)
    ask = max(total(chances.ask), MIN_ASK * max(reading.is_asked, *chances.any_ask.values()))
    return [RESULT * max(total(chances.result), MIN_RESULT), PROBLEM * problem**TOTAL_POWER, ASK * ask**TOTAL_POWER]


def without_vagueness(chances: Chances) -> Chances:
    """A sentence can be the result and yet say little of it. Its chance goes to the others."""
    topics = {s: 0 if work.is_green(s) else min(len(results.topics(s)) + _names(s), TOPICS) for s in chances.result}
    telling = {s: chance * VAGUE ** (1 - topics[s] / TOPICS) for s, chance in chances.result.items()}
    scale = total(chances.result) / total(telling)
    return chances._replace(result={s: chance * scale for s, chance in likeliest_first(telling).items()})


def _names(sentence: Sentence) -> int:
    """Short ones, which are no topics."""
    return len(_SHORT_NAME.findall(sentence.markdown))


def of_piece(piece: Piece, reading: Reading, chances: Chances, verdict: Verdict) -> float:
    sentence = piece.sentence
    by_rule = _by_rule(sentence, reading, verdict)
    worth = by_rule + DIGEST * ("digest" in piece.roles)
    worth += ANY_PROBLEM * chances.any_problem[sentence] ** 2
    worth += WHOLE_ASK * chances.ask.get(sentence, 0) * ("ask" in piece.roles)
    if "problem" in piece.roles:
        trouble = reading.troubles.get(sentence)
        worth += WHOLE_PROBLEM * chances.problem[sentence] + GRAVITY * (trouble.gravity if trouble else 0)
    cost = WORD * len(piece.text.split())
    if piece.roles == {"result"} and not by_rule and sentence.index:
        cost += DETAIL * (results.is_detail(sentence) or not fluency.is_plain(sentence))
    elif "problem" in piece.roles and sentence not in reading.troubles and chances.problem[sentence] < FAINT:
        cost += DETAIL * (sentence.depth > 0 and work.reports_work(sentence))  # One change of many is no bad news
    return worth * piece.quality - cost


def cost_of_confusion(garbles: float, loses: float) -> float:
    """A high chance costs more than its share: the low ones are mostly false alarms."""
    return GARBLING * garbles + LOSING * loses + CERTAINTY * (garbles**2 + loses**2)


def _by_rule(sentence: Sentence, reading: Reading, verdict: Verdict) -> float:
    pressing = next(iter(reading.asks.values()), None)
    if pressing and sentence is pressing.sentence and pressing.urge > Urge.HINT:
        return OFFER
    if sentence is reading.lead:
        return LEAD
    if work.is_green(sentence):
        return REASSURANCE * (verdict.did_work and verdict.outcome not in BAD_NEWS)
    return STATUS * work.is_bare_status(sentence)
