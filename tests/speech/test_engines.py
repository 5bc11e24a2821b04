"""The registry, the system voice, and the commands that list voices and engines."""

import importlib.util
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from narrator.config import schema
from narrator.config.sound import SpeechSettings
from narrator.daemon import spoken
from narrator.errors import NarratorError
from narrator.speech import engines, hardware, weights
from tests.support.machine import program


@pytest.fixture
def espeak():
    if sys.platform == "darwin":
        pytest.skip("the system voice here is say")
    program("espeak-ng")

    def speak(text, voice="", speed=1.0, **settings):
        engine = engines.load(SpeechSettings(engine="system", **settings))
        return np.concatenate(list(engine.stream(text, voice, speed)))

    return speak


def test_espeak_heeds_speed_voice_and_language(espeak):
    plain = len(espeak("One two three."))
    assert len(espeak("One two three.", speed=2)) < 0.7 * plain
    assert len(espeak("123", language="French")) == len(espeak("123", "fr-fr")) != len(espeak("123"))
    assert len(espeak("123", language="cs")) == len(espeak("123", "cs"))


def test_text_stays_text_and_a_voice_is_no_path(espeak):
    assert len(espeak("--version")) > 6000
    assert len(espeak("[[h@l'oU]]")) == len(espeak("  h@l'oU  "))
    for voice in ("nosuchvoice", "../voices/!v/f3"):
        with pytest.raises(NarratorError, match="--voices"):
            espeak("Hello.", voice)


def test_warming_a_program_that_hangs_ends_at_the_limit(home, monkeypatch):
    (home / "espeak-ng").write_text(f"#!/bin/sh\nexec {program('sleep')} 200\n")
    (home / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(NarratorError, match="time limit"):
        engines.load(SpeechSettings(engine="system", timeout_s=0.01)).warm("")


def test_engines_have_several_spellings():
    typed = ["Pocket_TTS", "qwen3-tts", "espeak-ng", "say", " Kokoro "]
    assert list(map(engines.canonical_name, typed)) == ["pocket-tts", "qwen3-tts", "system", "system", "kokoro"]
    with pytest.raises(NarratorError, match="choose one of kokoro"):
        engines.canonical_name("piper")


@pytest.mark.parametrize(
    ("voice", "speech", "once", "name", "language"),
    [
        ("", {}, "", "af_sarah", "English"),
        ("FF_Siwis", {}, "", "ff_siwis", "French"),
        ("ff_siwis", {}, "system", "", "English"),
        ("de+f3", {"engine": "system"}, "", "de+f3", "German"),
        ("Vivian", {"engine": "qwen3-tts", "language": "zh_CN"}, "", "Vivian", "Chinese"),
        ("alba", {"engine": "pocket-tts", "language": "french_24l"}, "", "alba", "French"),
        ("alba", {"engine": "pocket-tts", "language": "French"}, "kokoro", "af_sarah", "English"),
    ],
)
def test_a_voice_suits_its_engine_and_tells_the_language(voice, speech, once, name, language):
    chosen = spoken.voice_for(schema.validate({"voice": voice, "speech": speech}), engine=once)
    assert (chosen.name, spoken.language_of(chosen)) == (name, language)


def test_no_engines_library_is_imported_until_it_is_chosen():
    libraries = {"torch", "kokoro", "pocket_tts", "qwen_tts", "openai", "onnxruntime"}
    script = f"import sys, narrator.cli.voices as v; v.engines(); assert not {libraries} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize(
    ("name", "extra"), [("kokoro-torch", "torch"), ("pocket-tts", "pocket"), ("qwen3-tts", "qwen")]
)
def test_a_missing_extra_says_what_to_install(name, extra, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(NarratorError, match=rf"pip install 'agent-narrator\[{extra}\]'"):
        engines.load(SpeechSettings(engine=name))


def test_choosing_an_engine_that_is_missing_says_what_to_install(narrator):
    said = narrator.run("config", "set", "speech.engine", "qwen3-tts").stderr
    assert ("agent-narrator[qwen]" in said) == (importlib.util.find_spec("qwen_tts") is None)


def test_with_downloads_off_weights_come_from_a_folder_or_not_at_all(home, monkeypatch):
    monkeypatch.setenv("NARRATOR_MODELS", str(home))
    with pytest.raises(NarratorError, match=rf"speech\.downloads is false.*{home}/Qwen/"):
        weights.folder(SpeechSettings(engine="qwen3-tts", downloads=False))
    with pytest.raises(NarratorError, match="not a folder"):
        weights.folder(SpeechSettings(engine="qwen3-tts", model="~/mine"))
    (home / "mine").mkdir()
    assert weights.folder(SpeechSettings(engine="qwen3-tts", model="~/mine", downloads=False)) == home / "mine"


@pytest.mark.parametrize(
    ("cores", "memory_gb", "gpu", "best"),
    [(4, 1, "", "system"), (4, 16, "", "kokoro"), (1, 16, "NVIDIA", "kokoro-torch")]
)  # fmt: skip
def test_the_recommendation_follows_the_hardware(cores, memory_gb, gpu, best):
    assert hardware.recommend(hardware.Hardware("Linux", "x86_64", cores, memory_gb, gpu))[0] == best


def test_engines_shows_what_is_there_and_what_was_not_run(narrator, home, monkeypatch):
    rows = {row["name"]: row for row in narrator.json("engines")["engines"]}
    assert [rows["kokoro"][key] for key in ("active", "installed", "downloaded")] == [True] * 3
    monkeypatch.setenv("NARRATOR_MODELS", str(home / "empty"))
    shown = " ".join(narrator.run("engines").stdout.split())
    assert "* kokoro yes no" in shown and "Recommended: " in shown
    assert all(rows[name]["not_run"] in shown and rows[name]["not_run"] for name in rows.keys() - {"kokoro"})


def test_voices_lists_all_by_language(narrator):
    listed = narrator.json("voices")
    assert len(listed) == 54 and len({voice["language"] for voice in listed}) == 9
    assert narrator.run("voices", "--language", "FR").stdout.startswith("French\n  ff_siwis\n")
    assert "Did you mean af_bella" in narrator.run("voices", "bella", check=False).stderr


@pytest.mark.slow
def test_an_audition_is_of_five_voices_whatever_the_engine(narrator, home):
    narrator.configure("voice = 'de'\n[speech]\nengine = 'system'")
    shortlist = ["bf_emma", "af_bella", "af_sarah", "am_michael", "bm_george"]
    assert narrator.run("voices", "--text", "Hello there.", "--out", home / "heard").stdout.split() == shortlist
    sounds = [soundfile.read(home / "heard" / f"{voice}.wav")[0] for voice in shortlist]
    assert len({sound.tobytes() for sound in sounds}) == 5 and all(np.abs(sound).max() > 0.1 for sound in sounds)


@pytest.mark.slow
def test_say_takes_an_engine_and_an_instruction(narrator, server, espeak, home):
    narrator.configure(f"[speech]\napi_base = '{server.url}'\ndownloads = false")
    narrator.run("say", "Hello.", "--engine", "openai", "--instruct", "Whisper it", "--out", home / "a.wav")
    assert [request["instructions"] for request in server.requests] == ["Whisper it"]
    said = narrator.run("say", "Hello.", "--backend", "espeak", "--instruct", "Whisper it", "--out", home / "b.wav")
    assert "ignores --instruct" in said.stderr
    assert soundfile.info(home / "b.wav").frames == len(espeak("Hello."))


def test_the_default_engine_fetches_nothing_with_downloads_off(narrator, home, monkeypatch):
    monkeypatch.setenv("NARRATOR_MODELS", str(home / "empty"))
    narrator.configure("[speech]\ndownloads = false")
    assert "speech.downloads is false" in narrator.run("say", "Hi.", "--out", home / "a.wav", check=False).stderr
    assert not any(path.is_file() for path in (home / "empty").rglob("*"))
