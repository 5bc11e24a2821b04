import numpy as np
import pytest

from narrator.audio import clips
from narrator.audio.earcons import earcon
from tests.packs.making import pitch_hz


@pytest.mark.parametrize("kind", ["done", "decision", "error"])
def test_short_as_loud_as_speech_and_without_clicks(kind):
    samples = earcon(kind)
    assert samples.dtype == np.float32 and 0.2 < len(samples) / 24_000 <= 0.5
    assert clips.level(samples) == pytest.approx(clips.SPEECH_LEVEL, rel=0.01)
    assert max(abs(samples[0]), abs(samples[-1])) < 0.001


def test_each_has_its_own_register_and_only_the_error_falls():
    ends = {
        kind: (pitch_hz(earcon(kind)[:2000]), pitch_hz(earcon(kind)[-3000:])) for kind in ("done", "decision", "error")
    }
    assert max(ends["error"]) * 1.2 < min(ends["done"]) and max(ends["done"]) * 1.2 < min(ends["decision"])
    assert [kind for kind, (first, last) in ends.items() if last < first] == ["error"]
