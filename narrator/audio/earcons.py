"""Three short signals, told apart by contour, register and timbre."""

import numpy as np
from numpy.typing import NDArray

from narrator.audio.clips import match_loudness
from narrator.events import SAMPLE_RATE, Earcon

ATTACK_S = 0.006
RELEASE_S = 0.03
_BELL = (1.0, 0.2, 0.05)
_REED = (1.0, 0.6, 0.5, 0.3, 0.2)  # Small speakers carry a low note by its overtones
# Each has its harmonics' strengths, and its notes as (start in s, pitch in Hz, length in s).
_SCORES: dict[Earcon, tuple[tuple[float, ...], list[tuple[float, float, float]]]] = {
    "done": (_BELL, [(0, 523.3, 0.16), (0.11, 784.0, 0.26)]),
    "decision": (_BELL, [(0, 987.8, 0.09), (0.13, 987.8, 0.09), (0.26, 1318.5, 0.2)]),
    "error": (_REED, [(0, 311.1, 0.17), (0.2, 220.0, 0.3)]),
}


def earcon(kind: Earcon) -> NDArray[np.float32]:
    harmonics, notes = _SCORES[kind]
    clock = np.arange(round(max(start + length for start, _, length in notes) * SAMPLE_RATE)) / SAMPLE_RATE
    samples = np.zeros(len(clock), np.float32)
    for start_s, pitch_hz, length_s in notes:
        age = clock - start_s
        envelope = np.minimum(age / ATTACK_S, (length_s - age) / RELEASE_S).clip(0, 1) * np.exp(-2 * age / length_s)
        for number, strength in enumerate(harmonics, 1):
            samples += envelope * strength * np.sin(2 * np.pi * number * pitch_hz * age)
    return match_loudness(samples)
