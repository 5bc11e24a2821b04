"""Corrects the learned chances where a mistake one way costs the listener more than a mistake the other way."""

from narrator.summary.offline.chances import Chance, Chances, likeliest_first, total
from narrator.summary.offline.reading import Reading

LEAD_CHANCES = (0.5, 0.08, 0.02)  # Writers put first what the rest needs
LEAD_SENTENCES = 6
RULED_ASK = 1.5
CHANCE_PER_GRAVITY = 0.085
MIN_TOTAL_TO_RAISE = 0.15
RAISED_SENTENCES = 2


def for_listener(chances: Chances, reading: Reading) -> Chances:
    """The opening counts for more, and what a rule takes for bad news is never left to the weights alone."""
    lead = sorted((s for s in reading.results if s.index < LEAD_SENTENCES), key=lambda sentence: sentence.index)
    extra = dict(zip(lead, LEAD_CHANCES, strict=False))
    least = {sentence: CHANCE_PER_GRAVITY * trouble.gravity for sentence, trouble in reading.troubles.items()}
    pressing = next(iter(reading.asks), None)
    return chances._replace(
        result=likeliest_first({s: chance + extra.get(s, 0) for s, chance in chances.result.items()}),
        problem=_raised({s: max(chance, chances.setback[s], least.get(s, 0)) for s, chance in chances.problem.items()}),
        ask=_raised({s: chance * (RULED_ASK if s is pressing else 1) for s, chance in chances.ask.items()}),
    )


def _raised(chance: Chance) -> Chance:
    """Real messages are less tidy than the training set, so the likeliest sentences are likelier than they seem."""
    ranked = likeliest_first(chance)
    likeliest = list(ranked)[:RAISED_SENTENCES] if total(chance) >= MIN_TOTAL_TO_RAISE else []
    return ranked | {sentence: max(chance[sentence], 0.6 * chance[sentence] ** 0.5) for sentence in likeliest}
