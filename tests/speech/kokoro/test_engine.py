"""The real model, on both paths."""

import functools

import numpy as np
import pytest

from benchmarks import listening
from narrator.config.sound import SpeechSettings
from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro import files, prepared, spectrum
from narrator.speech.kokoro.engine import Kokoro
from narrator.speech.kokoro.piece import Chunk, Piece, trimmed
from narrator.speech.kokoro.stock import Stock
from tests.support import whisper

pytestmark = pytest.mark.usefixtures("published")
BRIEFING = "The cache is rebuilt every night. Is that enough for you?"


@functools.cache
def engine(exact):
    return Kokoro(SpeechSettings(exact=exact))


@functools.cache
def chunks(text, voice="af_bella", speed=1.0, exact=False):
    return [chunk for chunk in engine(exact).stream(text, voice, speed) if len(chunk)]


def said(*arguments, **options):
    return np.concatenate(chunks(*arguments, **options))


def assert_sounds_like_stock(text, voice="af_bella", speed=1.0):
    fast, exact = said(text, voice, speed), said(text, voice, speed, exact=True)
    assert abs(len(fast) - len(exact)) < SAMPLE_RATE / 50
    assert 0 < spectrum.distance_db(exact, fast) <= 3


@pytest.mark.parametrize(
    ("text", "speed"), [(BRIEFING, 1.0), ("Yes.", 1.0), ("Nothing is left to do in this folder.", 1.8)]
)
def test_the_fast_path_sounds_like_the_stock_graph(text, speed):
    assert_sounds_like_stock(text, speed=speed)


def test_exact_is_the_stock_graphs_own_samples(published):
    styles = np.fromfile(files.voice_path(SpeechSettings(), "af_bella"), np.float32)
    whole = Stock(published.model).whole(Piece.of("jˈɛs.", styles))
    assert said("Yes.", exact=True)[100:-100].tobytes() in whole.tobytes()


def test_speech_starts_at_once_and_has_no_click_or_long_pause():
    samples = said(BRIEFING)
    assert np.abs(samples[: SAMPLE_RATE // 20]).max() > 0.005
    assert listening.longest_pause_ms(samples) < 450
    assert all(listening.jolt(samples, at) < 2 for at in np.cumsum([0, *map(len, chunks(BRIEFING))]))


def test_a_faint_blip_does_not_move_the_start():
    speech = np.pad(np.full(2400, 0.1, np.float32), 12_000)
    with_blip = speech.copy()
    with_blip[11_000] = 0.006
    piece = Piece.of("a", np.zeros(256, np.float32))
    plain, blipped = (next(trimmed(iter([Chunk(each, 0)]), piece)).samples for each in (speech, with_blip))
    assert len(plain) == len(blipped) == 240 + 2400 + 6000


def test_the_benchmarks_measures_notice_faults():
    samples = said(BRIEFING)
    at = int(np.argmax(np.abs(samples)))
    assert listening.jolt(np.concatenate([samples[:at], -samples[at:]]), at) > 2
    heard = samples[: np.flatnonzero(np.abs(samples) > 0.01)[-1]]
    assert listening.inserted_ms(heard, samples) == 0
    assert listening.inserted_ms(np.insert(heard, SAMPLE_RATE, np.zeros(240)), samples) == 10
    assert spectrum.distance_db(samples, samples / 2) == pytest.approx(6, abs=0.1)
    assert listening.word_error_rate(["Two of them don't pass."], ["2 of then dont pass at all"]) == 60


@pytest.mark.parametrize("exact", [False, True])
def test_text_with_no_phonemes_is_silence(exact):
    assert chunks("... — ?", exact=exact) == []


def test_a_600_character_word_starts_to_be_said():
    first = next(chunk for chunk in engine(False).stream("ab" * 300, "af_bella", 2.0) if len(chunk))
    assert np.isfinite(first).all() and first.any()


@pytest.mark.slow
def test_a_600_character_word_is_said_to_its_end():
    samples = said("x7" * 300, speed=2.0)
    assert np.isfinite(samples).all() and len(samples) > 30 * SAMPLE_RATE


@pytest.mark.slow
def test_whisper_understands_the_fast_path():
    text = "I removed a cache for a while, and the new page is ready for you to review."
    assert listening.word_error_rate([text], [whisper.transcribe(said(text))]) < 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("voice", "text", "speed"),
    [("bm_george", "The cache is rebuilt every night.", 0.6), ("ef_dora", "Las pruebas terminaron sin errores.", 1.0)],
)
def test_other_voices_sound_like_the_stock_graph(voice, text, speed):
    assert prepared.prepare(SpeechSettings(), voice) == ""
    assert_sounds_like_stock(text, voice, speed)
