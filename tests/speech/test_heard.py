"""Engines behind the real hook and daemon, as heard at the virtual speaker."""

import os
import re
import time

import numpy as np
import pytest
import soxr

from narrator.audio.earcons import earcon
from narrator.config.sound import SpeechSettings
from narrator.speech import engines
from tests.packs.making import pitch_hz
from tests.speech.speech_server import tone, wav_of
from tests.support.machine import eventually, program
from tests.support.product import stop
from tests.support.whisper import transcribe

pytestmark = pytest.mark.slow
BRIEFING = "The problem with the database is solved, and the new version is ready for review."
LEEWAY_S = 3  # For the hook, the summary and the sound server, on a busy machine


def assert_understood(samples):
    heard = re.findall(r"\w+", transcribe(samples))
    print("heard:", *heard)
    assert sum(word not in heard for word in re.findall(r"\w+", BRIEFING.lower())) <= 1


def likeness(recording, kind):
    """1 when the recording opens with that earcon."""
    signal = earcon(kind)
    opening = np.pad(recording[: len(signal)], 200)
    return np.correlate(opening, signal).max() / np.linalg.norm(opening) / np.linalg.norm(signal)


def test_the_system_voice_is_understood(narrator, speaker):
    program("espeak-ng")
    narrator.run("config", "set", "speech.engine", "system")
    narrator.hook(stop(BRIEFING))
    assert narrator.settled()[0]["fate"] == "spoken"
    assert_understood(speaker.wait_for_speech())


def test_a_server_on_loopback_is_understood(narrator, speaker, server):
    kokoro = engines.load(SpeechSettings())

    def answer(request):
        samples = np.concatenate(list(kokoro.stream(request["input"], request["voice"], request["speed"])))
        return 200, [wav_of(soxr.resample(samples, 24_000, 44_100), 44_100)]

    server.answer = answer
    narrator.configure(f"voice = 'bf_emma'\n[speech]\nengine = 'openai'\napi_base = '{server.url}'\ntimeout_s = 100")
    narrator.hook(stop(BRIEFING))
    assert narrator.settled()[0]["fate"] == "spoken" and len(server.requests) == 1
    assert_understood(speaker.wait_for_speech())


def assert_cut_off(narrator, speaker, text, kind, limit_s):
    began = time.monotonic()
    narrator.hook(stop(text, session="stuck"))
    waited_s = speaker.wait_for_sound() - began
    print(f"the earcon came after {waited_s:.2f} s")
    assert limit_s - 0.5 < waited_s < limit_s + LEEWAY_S
    assert likeness(speaker.wait_for_speech(0.5), kind) > 0.7
    assert narrator.settled()[0]["fate"] == "failed"
    speaker.clear()


def test_a_frozen_engine_gives_the_earcon_at_the_default_limit_and_then_speaks(narrator, speaker):
    narrator.run("daemon", "start")
    (engine,) = narrator.daemon().children()
    engine.suspend()
    assert_cut_off(narrator, speaker, "I updated the docs.", "done", limit_s=10)
    assert "time limit" in narrator.history()[0]["reason"] and not engine.is_running()
    narrator.hook(stop(BRIEFING, session="stuck"))
    assert narrator.settled(2)[0]["fate"] == "spoken"
    assert_understood(speaker.wait_for_speech())


def test_a_server_that_hangs_gives_the_earcon_and_then_speaks(narrator, speaker, server):
    def answer(request):
        if "build" in request["input"]:
            server.closing.wait()
        return 200, [wav_of(tone(600))]

    server.answer = answer
    narrator.configure(f"[speech]\nengine = 'openai'\napi_base = '{server.url}'\ntimeout_s = 3")
    narrator.run("daemon", "start")
    assert_cut_off(narrator, speaker, "I could not fix the build, and 3 tests still fail.", "error", limit_s=3)
    narrator.hook(stop("I updated the docs.", session="stuck"))
    assert narrator.settled(2)[0]["fate"] == "spoken"
    assert pitch_hz(speaker.wait_for_speech(0.5)) == pytest.approx(600, abs=3)


def test_a_program_that_hangs_from_the_start_is_ended_too(narrator, speaker, home, monkeypatch):
    (home / "hang").touch()
    (script := home / "espeak-ng").write_text(
        f'#!/bin/sh\n[ -e {home}/hang ] && exec sleep 200\nexec {program("espeak-ng")} "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
    narrator.configure("[speech]\nengine = 'system'\ntimeout_s = 3")
    narrator.hook(stop("Which database should I use?"))
    stuck = eventually(lambda: [each for each in narrator.daemon().children(recursive=True) if each.name() == "sleep"])
    (home / "hang").unlink()
    assert likeness(speaker.wait_for_speech(0.5, timeout_s=30), "decision") > 0.7
    eventually(lambda: all(not each.is_running() or each.status() == "zombie" for each in stuck))
    narrator.hook(stop("I updated the docs."))
    assert [row["fate"] for row in narrator.settled(2)] == ["spoken", "failed"]
