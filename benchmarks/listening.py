"""Measures of recorded speech."""

import re

import numpy as np
from num2words import num2words

from narrator.events import SAMPLE_RATE

_MS = SAMPLE_RATE // 1000
_QUIET = 0.01


def _words(text):
    text = re.sub(r"\d+", lambda digits: f" {num2words(digits[0])} ", text.replace("%", " percent"))
    return re.findall(r"[a-z]+", text.lower().replace("'", ""))


def word_error_rate(said, heard):
    """Per cent, over two lists of texts."""
    errors = 0
    for expected, found in zip(map(_words, said), map(_words, heard), strict=True):
        edits = list(range(len(found) + 1))
        for count, word in enumerate(expected, 1):
            above, edits = edits, [count]
            for index, other in enumerate(found):
                edits.append(min(above[index] + (word != other), above[index + 1] + 1, edits[-1] + 1))
        errors += edits[-1]
    return 100 * errors / sum(len(_words(text)) for text in said)


def longest_pause_ms(samples):
    return np.diff(np.flatnonzero(np.abs(samples) > _QUIET)).max() / _MS


def jolt(samples, at):
    """The sharpest bend within a millisecond of `at`, over the sharpest in the 20 ms on each side. Clicks pass 2."""
    bends = np.abs(np.diff(np.pad(samples, 22 * _MS), 2))[at : at + 44 * _MS]
    near = np.s_[21 * _MS : 23 * _MS]
    return bends[near].max() / max(np.delete(bends, near).max(), _QUIET / 10)


def _place(part, whole):
    """Where `part` fits `whole` best."""
    size = len(whole) + len(part)
    products = np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(part, size).conj(), size)
    energy = np.cumsum(np.square(np.pad(whole, (1, 0)), dtype=float))
    energy = energy[len(part) :] - energy[: -len(part)]
    return int(np.argmin(energy - 2 * products[: len(energy)]))


def lined_up(pieces, samples):
    """`pieces` as one recording, each where its loudest moment is found in `samples`."""
    recording = np.zeros_like(samples)
    for piece in pieces:
        loudest = max(int(np.argmax(np.abs(piece))) - 150 * _MS, 0)
        start = _place(piece[loudest : loudest + 300 * _MS], samples) - loudest
        recording[start : start + len(piece)] += piece
    return recording


def inserted_ms(recording, rendered):
    """How much longer the speaker took than the samples last, from their first 80 ms to their last 500."""
    rendered = np.pad(rendered, SAMPLE_RATE)
    head, tail = recording[: 80 * _MS], recording[-500 * _MS :]
    return (len(recording) - len(tail) - (_place(tail, rendered) - _place(head, rendered))) / _MS
