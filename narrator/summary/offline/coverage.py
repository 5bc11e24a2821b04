"""How likely a piece is to tell the listener the result, the problem and the ask, if the message has them."""

import math
from collections import defaultdict
from operator import mul

from narrator.summary.offline.chances import Chance, Chances, total
from narrator.summary.offline.context import stems
from narrator.summary.offline.options import options_of
from narrator.summary.offline.pieces import Piece
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.tables import chance_of, columns

PARTS = ("result", "problem", "ask")
MIN_SHARE = 0.01
MAIN_ASK_SHARE = 0.2

# In the order of `Coverage.features`. A share is a sentence's chance of a part, given that some sentence plays it.
FEATURES = (
    "any piece",
    "log of quality",
    "log of words",
    "opens the message",
    "is a digest",
    "share",
    "log of share",
    "share × log of quality",
    "share × worded for the part",
    "log of the chance of its own",
    "weight of its words",
)


class Coverage:
    def __init__(self, reading: Reading, chances: Chances) -> None:
        self._reading = reading
        self._shares = [_shares(chance) for chance in (chances.result, chances.problem, chances.ask)]
        self._own_chances = (chances.any_result, chances.any_problem, chances.any_ask)
        self._word_weights = list(map(self._weights_of_words, PARTS, self._shares))

    def of(self, piece: Piece) -> list[float]:
        by_part = zip(columns("coverage", FEATURES), self.features(piece), strict=True)
        return [chance_of(sum(map(mul, weights, values))) for weights, values in by_part]

    def features(self, piece: Piece) -> list[tuple[float, ...]]:
        """For each part."""
        sentence, said, loss = piece.sentence, stems(piece.text), math.log(max(piece.quality, 0.1))
        of_piece = (1, loss, math.log(len(piece.text.split())), not sentence.index, "digest" in piece.roles)
        found: list[tuple[float, ...]] = []
        for part, shares, own, words in zip(PARTS, self._shares, self._own_chances, self._word_weights, strict=True):
            share = shares.get(sentence, 0)
            of_share = (share, math.log(share + 0.003), share * loss, share * (part in piece.roles))
            weight = math.fsum(map(words.__getitem__, said & words.keys())) ** 0.5
            found.append((*of_piece, *of_share, math.log(own[sentence] + 0.01), weight))
        return found

    def _weights_of_words(self, part: str, shares: Chance) -> dict[str, float]:
        """A word weighs more the likelier the sentences that use it: writers repeat what matters."""
        weights: dict[str, float] = defaultdict(float)
        for sentence, share in shares.items():
            words = sentence.stems if share >= MIN_SHARE else frozenset()
            if part == "ask" and share > MAIN_ASK_SHARE:
                words = words.union(*(option.stems for option in options_of(sentence, self._reading.sentences)))
            for word in words:
                weights[word] += share / len(words)
        return weights


def _shares(chance: Chance) -> Chance:
    whole = total(chance)
    return {sentence: each / whole for sentence, each in chance.items()}
