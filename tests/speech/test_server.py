import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.config import keys
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech import engines, wav
from tests.packs.making import pitch_hz
from tests.speech.speech_server import tone, wav_of

ENDLESS_HEADER = wav_of(np.zeros(0))[:40] + b"\xff\xff\xff\xff"


def engine(server, **settings):
    return engines.load(SpeechSettings(**{"engine": "openai", "api_base": server.url, **settings}))


def speak(engine, text="Hello.", voice="", speed=1.0):
    return np.concatenate(list(engine.stream(text, voice, speed)))


@pytest.mark.parametrize("ending", ["", "/v1/", "/v1/audio/speech"])
def test_the_request_carries_the_settings(server, ending):
    chosen = engine(server, api_base=server.url.removesuffix("/v1") + ending, model="mine", instruct="Calm")
    assert pitch_hz(speak(chosen, voice="nova", speed=1.5)) == pytest.approx(440, abs=1)
    expected = {"model": "mine", "voice": "nova", "input": "Hello.", "speed": 1.5, "instructions": "Calm"}
    assert server.requests == [expected | {"response_format": "wav"}]


def test_another_server_gets_its_own_key_and_nothing_of_openais(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "made-up-secret")
    keys.save("openai", "made-up-secret")
    speak(engine(server))
    keys.save("speech", "made-up-speech-key")
    speak(engine(server))
    assert not any("made-up-secret" in str(headers) for headers in server.headers)
    assert server.headers[1]["Authorization"] == "Bearer made-up-speech-key"


def test_without_a_server_or_a_key_it_says_what_to_set():
    with pytest.raises(NarratorError, match=r"speech\.api_base.*keys set openai"):
        engines.load(SpeechSettings(engine="openai"))


def test_a_kokoro_voice_that_the_server_lacks_is_tried_once(server):
    server.answer = lambda request: (200, [wav_of(tone())]) if request["voice"] == "alloy" else (400, [])
    chosen = engine(server)
    for _ in range(2):
        speak(chosen, voice="af_bella")
    assert [request["voice"] for request in server.requests] == ["af_bella", "alloy", "alloy"]


@pytest.mark.parametrize(
    ("status", "body", "complaint"),
    [
        (401, b"private", "401; run `narrator keys set speech`"),
        (500, b"private", "500; check"),
        (307, b"", "307"),
        (200, b"<html>private", "did not send WAV"),
        (200, b"", "did not send WAV"),
        (200, wav_of(tone(), subtype="ULAW"), "16-bit PCM"),
    ],
    ids=range(6),
)
def test_a_bad_answer_is_named_and_not_quoted_retried_or_followed(server, status, body, complaint):
    server.answer = lambda _: (status, [body])
    with pytest.raises(NarratorError, match=complaint) as caught:
        speak(engine(server))
    assert "private" not in str(caught.value) and len(server.requests) == 1


def test_a_server_that_is_down(server):
    server.close()
    with pytest.raises(NarratorError, match="does not answer"):
        speak(engine(server))


def test_endless_audio_is_cut_off(server):
    server.answer = lambda _: (200, itertools.chain([ENDLESS_HEADER], itertools.repeat(bytes(2**16))))
    with pytest.raises(NarratorError, match="far more audio"):
        speak(engine(server))


def test_a_trickle_is_cut_off(server):
    def trickle():
        yield ENDLESS_HEADER
        while not server.closing.wait(0.02):
            yield bytes(2)

    server.answer = lambda _: (200, trickle())
    with pytest.raises(NarratorError, match="too slowly"):
        speak(engine(server, timeout_s=1.5))


@given(
    st.sampled_from([8000, 22_050, 24_000, 48_000]),
    st.sampled_from(["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]),
    st.sampled_from(["WAV", "WAVEX"]),
    st.integers(1, 2),
    st.integers(41, 5000),
)
def test_any_wav_in_any_blocks_keeps_its_shape(rate, subtype, kind, channels, size):
    content = wav_of(np.tile(tone(440, 0.1, rate)[:, None], channels), rate, subtype, kind)
    samples = np.concatenate(list(wav.decode((content[at : at + size] for at in range(0, len(content), size)), "it")))
    assert len(samples) == 2400 and np.abs(samples - tone(440, 0.1))[100:-100].max() < 0.02
