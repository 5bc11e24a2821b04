import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro.pacing import paced
from narrator.speech.kokoro.piece import Chunk


def play(lengths_s, cost):
    """When the sound starts, how long it stalls after that, and how long it lasts."""
    now = 0

    def chunks():
        nonlocal now
        for index, length_s in enumerate(lengths_s):
            now += length_s * cost
            yield Chunk(np.ones(round(length_s * SAMPLE_RATE), np.float32), cost, tuple(lengths_s[index + 1 :]))

    start, heard_by, stalled, lasted = None, None, 0, 0
    for samples in paced(chunks(), lambda: now):
        if len(samples):
            if start is None:
                start = heard_by = now
            stalled += max(now - heard_by, 0)
            heard_by = max(heard_by, now) + len(samples) / SAMPLE_RATE
            lasted += len(samples) / SAMPLE_RATE
    return start, stalled, lasted


@given(st.lists(st.sampled_from([0.125, 0.25, 0.5, 1.25]), min_size=1, max_size=15), st.floats(0.01, 5))
def test_a_briefing_never_stalls_however_slow_the_machine(lengths_s, cost):
    assert play(lengths_s, cost)[1:] == (0, sum(lengths_s))


def test_a_quick_machine_starts_with_the_first_chunk():
    assert play([0.125, 0.125, 0.25, 0.5, 1], 0.25)[0] == 0.125 * 0.25


def test_a_slow_machine_starts_before_all_is_made():
    assert play([1] * 12, 1.25)[0] < 12 * 1.25 / 2


def test_a_long_text_on_a_slow_machine_comes_in_stretches():
    start, _, lasted = play([1] * 200, 3)
    assert (start, lasted) == (60, 200)
