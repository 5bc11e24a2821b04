"""What each part of a briefing is worth, against `budget.WORD_COST` for each of its words."""

from narrator.summary.offline.chances import Chances
from narrator.summary.offline.sentences import Sentence

ASK = 15.0
PROBLEM = 15.0
RESULT = 13.0
NOTE = 5.0
STATUS = 3.4
OFFER = 4.0
REASSURANCE = 1.3
CONTEXT = 0.5
JUMP_COST = 0.35

SPREAD = 0.6  # Under 1, so that a runner-up is worth more than its chance alone


def of(sentence: Sentence, chances: Chances) -> float:
    """One sentence may play several parts."""
    worth = ASK * chances.ask[sentence] + PROBLEM * chances.problem[sentence] + RESULT * chances.result[sentence]
    return at(worth / RESULT, RESULT)


def at(chance: float, worth: float) -> float:
    return float(worth * chance**SPREAD)
