"""Holds speech back until the rest can be made before it is needed, so that a slow machine waits and never stutters."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro.piece import Chunk
from narrator.speech.synthesizer import Samples

_MARGIN = 1.25
_HICCUP_S = 0.03
_HORIZON_S = 20  # Longer than a briefing. A longer text on a slow machine is said in stretches.


def _lead_needed_s(chunk: Chunk) -> float:
    needed = work = made = 0.0
    for length_s in chunk.ahead_s:
        work += length_s * chunk.cost * _MARGIN
        needed = max(needed, work - made + _HICCUP_S)
        made += length_s
    return min(needed, _HORIZON_S)


def paced(chunks: Iterator[Chunk], clock: Callable[[], float] = time.monotonic) -> Iterator[Samples]:
    """Yields once for each chunk, with no samples while it holds them back."""
    held = nothing = np.zeros(0, np.float32)
    heard_by = 0.0
    for chunk in chunks:
        held = np.concatenate([held, chunk.samples])
        held_s, now = len(held) / SAMPLE_RATE, clock()
        if held_s and (now < heard_by or held_s >= _lead_needed_s(chunk)):
            heard_by = max(heard_by, now) + held_s
            yield held
            held = nothing
        else:
            yield nothing
    yield held
