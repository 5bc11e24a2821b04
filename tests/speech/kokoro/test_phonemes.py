import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import espeakng_loader
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.errors import NarratorError
from narrator.speech.kokoro import phonemes, piece, voices

LANGUAGES = sorted({voices.language_of(voice).code for voice in voices.VOICES})


@pytest.mark.parametrize(
    ("text", "language", "spelling"),
    [
        ("My day, now!", "en-us", "mI dˈA, nˈW!"),
        ("I wait for a day", "en-us", "ˌI wˈAt fɔɹ ɐ dˈA"),
        ("I've an end at the app", "en-us", "ˌIv ɐn ˈɛnd æt ði ˈæp"),
        ("Go.", "en-us", "ɡˈO."),
        ("Go.", "en-gb", "ɡˈQ."),
        ("judge each", "en-us", "ʤˈʌʤ ˈiʧ"),
    ],
)
def test_phonemes_are_spelled_as_the_model_learnt_them(text, language, spelling):
    assert phonemes.phonemize(text, language) == spelling


@pytest.mark.parametrize("text", ["", " \n", "...", "?!", "—", "\0", '"()"', "\u200b"])
def test_text_with_nothing_to_say_has_no_phonemes(text):
    assert phonemes.phonemize(text, "en-us") == ""


@given(st.text(max_size=60), st.sampled_from(LANGUAGES))
def test_any_text_becomes_tokens_that_the_model_knows(text, language):
    assert all(0 <= token < 178 for token in phonemes.tokenize(phonemes.phonemize(text, language)))


@given(st.lists(st.sampled_from(["a", "tɛst ", ". ", ", ", "?” ", "b" * 90, " "]), max_size=80), st.floats(0.5, 2))
def test_dividing_loses_no_phoneme_and_every_piece_fits(parts, speed):
    def letters(text):
        return [symbol for symbol in text if symbol.isalpha()]

    pieces = piece.divide("".join(parts), speed)
    assert letters("".join(pieces)) == letters("".join(parts))
    assert all(letters(each) and len(each) <= phonemes.MAX_TOKENS for each in pieces)


def test_the_first_sentence_goes_alone_unless_it_is_short():
    long, short = "wˈʌn tˈu θɹˈi fˈɔɹ fˈIv sˈɪks.", "dˈʌn."
    assert piece.divide(f"{long} {short} {long}", 1) == [long, f"{short} {long}"]
    assert piece.divide(f"{short} {long} {long}", 1) == [f"{short} {long}", long]


def test_threads_do_not_mix_up_their_words():
    jobs = [("the first sentence", "en-us"), ("otra frase distinta", "es")] * 50
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: phonemes.phonemize(*job), jobs)) == [phonemes.phonemize(*job) for job in jobs]


@pytest.mark.parametrize("folder", ["deep/" * 60, "José/音声 folder", "é" * 70])
def test_espeak_works_wherever_it_is_installed(home, folder):
    (site := home / folder).mkdir(parents=True)
    (site / "espeakng_loader").symlink_to(os.path.dirname(espeakng_loader.__file__))
    code = (
        "import espeakng_loader, sys; from narrator.speech.kokoro.phonemes import phonemize;"
        "assert espeakng_loader.get_data_path().startswith(sys.argv[1]); print(phonemize('Go.', 'en-us'))"
    )
    env = os.environ | {"PYTHONPATH": str(site)}
    result = subprocess.run([sys.executable, "-c", code, site], env=env, capture_output=True, encoding="utf-8")
    assert result.stdout == "ɡˈO.\n", result.stderr


def test_a_mistyped_voice_gets_a_suggestion():
    with pytest.raises(NarratorError, match="Did you mean af_bella"):
        voices.check("Bella")
