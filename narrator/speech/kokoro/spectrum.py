"""How far one rendering of an utterance is from another."""

import numpy as np

from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro.runtime import Array
from narrator.speech.synthesizer import Samples

_FRAME, _HOP = 1024, 256
_BAND_STARTS = np.unique(np.round(np.geomspace(70, SAMPLE_RATE / 2, 49)[:-1] * _FRAME / SAMPLE_RATE).astype(int))


def _band_power(samples: Samples) -> Array:
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FRAME)[::_HOP] * np.hanning(_FRAME)
    return np.add.reduceat(np.abs(np.fft.rfft(frames)) ** 2, _BAND_STARTS, axis=1) + 1e-10


def distance_db(reference: Samples, other: Samples) -> float:
    """The RMS difference over log-spaced bands, averaged over the reference's frames within 30 dB of its loudest.

    Both start at the same moment. Whatever `other` lacks at the end counts as silence.
    """
    other = np.pad(other[: len(reference)], (0, max(len(reference) - len(other), 0)))
    expected, found = _band_power(reference), _band_power(other)
    loudness = expected.sum(axis=1)
    differences = 10 * np.log10(expected / found)[loudness > loudness.max() / 1000]
    return float(np.sqrt((differences**2).mean(axis=1)).mean())
