"""What the model is given, and what comes back."""

from dataclasses import dataclass

import numpy as np

from narrator.speech.kokoro import phonemes
from narrator.speech.kokoro.runtime import Array
from narrator.speech.synthesizer import Samples


@dataclass(frozen=True)
class Piece:
    """As much as the model says in one breath."""

    tokens: Array
    style: Array
    speed: Array

    @classmethod
    def of(cls, spelling: str, styles: Array, speed: float = 1.0) -> "Piece":
        """`styles` is a voice's file, which has a row for each length."""
        style = np.array(styles.reshape(-1, 1, 256)[len(spelling) - 1])
        return cls(np.array([phonemes.tokenize(spelling)]), style, np.array([speed], np.float32))


@dataclass(frozen=True)
class Chunk:
    samples: Samples
    cost: float  # Seconds of work for each second of it
    next_s: float = 0  # The length of the chunk that follows
    remaining_s: float = 0  # The length of all that follow
