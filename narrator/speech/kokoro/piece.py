"""What the model is given, and what comes back. The stock graph and the fast path share both."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro import phonemes
from narrator.speech.kokoro.runtime import Array
from narrator.speech.synthesizer import Samples

SHORT_PHONEMES = 26  # About five words
_MAX_PHONEMES = 240  # Bounds the memory and the time that one piece takes
_PHONEME_S = 0.07
_SENTENCE_END = re.compile(r'[.!?…]["”)]* ')
_AUDIBLE = 0.005
_FLOOR_POWER, _ONSET_ENERGY = 1e-6, 0.002
_MARGIN = 240  # Samples kept around the sound
_SPARE_TAIL_S = 0.25  # Of about 0.5 s of silence. What stays is as long as the model's own pause between sentences.
_FADE = np.linspace(0, 1, 48, dtype=np.float32)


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

    @property
    def is_short(self) -> bool:
        return self.tokens.size - 2 < SHORT_PHONEMES

    @property
    def likely_s(self) -> float:
        return self.tokens.size * _PHONEME_S / float(self.speed[0])


@dataclass(frozen=True)
class Chunk:
    samples: Samples
    cost: float  # Seconds of work for each second of it
    ahead_s: tuple[float, ...] = ()  # The lengths of the chunks that follow


def divide(spelling: str, speed: float) -> list[str]:
    """The first sentence goes alone, since nothing is heard until the model has read all of a piece."""
    end = _SENTENCE_END.search(spelling, SHORT_PHONEMES - 1)
    parts = (spelling[: end.end() - 1], spelling[end.end() :]) if end else (spelling,)
    return [each for part in parts for each in phonemes.split(part, int(_MAX_PHONEMES * min(speed, 1)))]


def at_once(render: Callable[[Piece], Samples], piece: Piece) -> Iterator[Chunk]:
    began = time.monotonic()
    samples = render(piece)
    yield Chunk(samples, (time.monotonic() - began) * SAMPLE_RATE / len(samples))


def trimmed(chunks: Iterator[Chunk], piece: Piece) -> Iterator[Chunk]:
    """Without the silence that the model puts first, and with less of that which it puts last."""
    has_begun = False
    for chunk in chunks:
        samples = chunk.samples.clip(-1, 1)
        loud = np.flatnonzero(np.abs(samples) > _AUDIBLE)
        start, stop = 0, len(samples)
        if not has_begun:
            # A threshold on single samples would let a faint breath move the start by a long way.
            onset = int(np.searchsorted(np.cumsum((samples**2 - _FLOOR_POWER).clip(0)), _ONSET_ENERGY))
            begins = onset < stop
            start = max(onset - _MARGIN, 0) if begins else stop
        if not chunk.ahead_s:
            spare = int(_SPARE_TAIL_S * SAMPLE_RATE / piece.speed[0])
            stop = max(stop - spare, loud[-1] + _MARGIN if loud.size else 0)
        samples = samples[start:stop]
        if not has_begun:
            samples[: len(_FADE)] *= _FADE[: len(samples)]
            has_begun = begins
        if not chunk.ahead_s:
            samples[::-1][: len(_FADE)] *= _FADE[: len(samples)]
        yield replace(chunk, samples=samples)
