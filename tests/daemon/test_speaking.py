"""The real hook, daemon and sound server."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

from narrator import client, spool
from narrator.audio import cache
from tests.support.machine import eventually, program
from tests.support.product import claude, stop
from tests.support.speaker import RATE

DONE = "I fixed the login bug."
LONG = (
    "I moved the billing code into its own module, added tests for refunds and invoices, "
    "updated the changelog, and checked that the old reports still open without any changes."
)


def seconds(samples):
    return len(samples) / RATE


def test_the_first_event_starts_the_daemon_and_is_spoken_by_kokoro(narrator, speaker):
    assert narrator.hook(stop(DONE)) == ""
    first = speaker.wait_for_speech(0.6)
    assert 0.8 < seconds(first) < 3
    [row] = narrator.settled()
    assert (row["summary"], row["fate"], row["project"], row["by"]) == (DONE, "spoken", "shop", "verbatim")
    assert spool.waiting() == []

    # Replay comes from the cache, after a restart and while off.
    narrator.run("daemon", "stop")
    narrator.run("off")
    narrator.configure("speech.downloads = false")
    speaker.clear()
    assert narrator.run("replay").stdout == DONE + "\n"
    assert seconds(speaker.wait_for_speech(0.6)) == pytest.approx(seconds(first), abs=0.05)
    assert (cache.usage().entries, len(narrator.history())) == (1, 1)


def test_while_off_nothing_is_started_or_recorded(narrator):
    narrator.run("off")
    narrator.hook(stop(DONE))
    narrator.run("notify", "--summary", DONE)
    assert (client.daemon_pid(), spool.waiting(), narrator.history()) == (None, [], [])


@pytest.mark.parametrize("how", ["command", "file", "skip", "answer"])
def test_speech_is_cut(narrator, speaker, how):
    narrator.use_quick_voice()
    narrator.hook(stop(LONG))
    speaker.wait_for_sound()
    {
        "command": lambda: narrator.run("off"),
        "file": lambda: (narrator.home / "tts-state").write_text("off\n"),
        "skip": lambda: narrator.run("skip"),
        "answer": lambda: narrator.hook(claude("UserPromptSubmit", prompt="thanks")),
    }[how]()
    heard = speaker.wait_for_speech(0.4)
    [row] = narrator.settled()
    narrator.run("say", LONG, "--out", narrator.home / "whole.wav")
    assert seconds(heard) < soundfile.info(narrator.home / "whole.wav").duration - 1
    assert row["fate"] == {"skip": "spoken", "answer": "answered"}.get(how, "muted")


@pytest.mark.slow
def test_twelve_sessions_at_once_are_all_heard_and_the_question_is_first(narrator, speaker):
    narrator.use_quick_voice()
    narrator.run("daemon", "start")
    texts = [DONE] * 11 + ["Should I drop the old table?"]
    hooks = [narrator.start_hook(stop(text, session=str(n), cwd=f"/app{n}")) for n, text in enumerate(texts)]
    assert [hook.communicate() for hook in hooks] == [(b"", b"")] * 12
    rows = narrator.settled(12)
    assert {row["fate"] for row in rows} <= {"spoken", "merged"}
    log = (narrator.home / "daemon.log").read_text()
    finished = sorted(rows, key=lambda row: log.index(row["id"]))
    assert finished[0]["summary"] == texts[-1]
    assert speaker.pactl("list", "short", "sink-inputs").count("\n") <= 1


@pytest.mark.slow
def test_a_running_daemon_picks_up_settings(narrator, speaker):
    narrator.use_quick_voice()
    narrator.run("say", DONE)
    loud = np.abs(speaker.recording()).max()
    narrator.run("config", "set", "volume", "0.25")
    speaker.clear()
    narrator.run("say", DONE)
    assert np.abs(speaker.recording()).max() == pytest.approx(loud / 4, rel=0.1)
    narrator.configure("volume = 7")
    assert "volume accepts" in narrator.json("status")["problems"][0]


@pytest.mark.slow
def test_without_portaudio_the_systems_player_speaks(narrator, speaker, home, monkeypatch):
    program("paplay")
    (home / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(home))
    narrator.use_quick_voice()
    narrator.hook(stop(LONG))
    speaker.wait_for_sound()
    assert "paplay" in speaker.pactl("list", "sink-inputs")
    assert seconds(speaker.wait_for_speech(0.6)) > 2
    assert narrator.settled()[0]["fate"] == "spoken"


@pytest.mark.skipif(sys.platform != "linux", reason="only ALSA can be made to have no device")
@pytest.mark.parametrize("command", [["demo"], ["say", DONE]])
def test_with_no_audio_device_the_sound_goes_to_a_file(narrator, command):
    narrator.use_quick_voice()
    printed = narrator.run(*command).stdout
    assert narrator.history()[0]["summary"] in printed
    assert f"The audio is in {narrator.home}/unheard.wav" in printed
    assert "libportaudio2" in printed
    assert soundfile.info(narrator.home / "unheard.wav").duration > 0.4


def test_the_demo_keeps_the_failure_and_the_question_and_leaves_nothing_running(narrator, speaker):
    narrator.use_quick_voice()
    narrator.run("demo")
    [row] = narrator.history()
    assert (row["fate"], row["needs_user"]) == ("spoken", True)
    assert "fail" in row["summary"]
    assert row["summary"].endswith("?")
    assert seconds(speaker.recording()) > 2
    assert (client.daemon_pid(), narrator.json("status")["sessions"]) == (None, [])


def test_the_final_message_is_read_from_a_transcript_that_is_flushed_late(narrator, speaker, home):
    def line(role, text):
        message = {"role": role, "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        return json.dumps({"type": role, "message": message}) + "\n"

    narrator.use_quick_voice()
    narrator.run("daemon", "start")
    transcript = home / "session.jsonl"
    transcript.write_text(line("user", "one") + line("assistant", "The previous turn.") + line("user", "two"))
    narrator.hook(claude("Stop", transcript_path=str(transcript)))
    time.sleep(0.2)
    with transcript.open("a") as file:
        file.write(line("assistant", DONE))
    assert [(row["summary"], row["fate"]) for row in narrator.settled()] == [(DONE, "spoken")]


@pytest.mark.slow
def test_a_microphone_holds_speech_and_a_monitor_does_not(narrator, speaker):
    narrator.use_quick_voice()
    speaker.pactl("set-default-source", "speaker.monitor")  # Or its recorder would move to the new source
    speaker.pactl("load-module", "module-null-source", "source_name=microphone")
    narrator.hook(stop(DONE))  # The virtual speaker's own recorder is on a monitor
    assert narrator.settled()[0]["fate"] == "spoken"
    call = speaker.spawn(program("parec"), "-d", "microphone", "--client-name=Video call")
    eventually(lambda: narrator.json("status")["microphone"] == "Video call")
    speaker.clear()
    narrator.hook(stop("The build failed."))
    eventually(lambda: narrator.history()[0]["fate"] == "held")
    assert "Video call is using the microphone" in narrator.run("status").stdout
    assert speaker.sound_times() == []
    call.kill()
    speaker.wait_for_sound()
    assert narrator.settled(2)[0]["fate"] == "spoken"


@pytest.mark.slow
def test_only_a_bluetooth_output_gets_a_lead_in_and_a_new_default_output_is_followed(narrator, speaker):
    def delay_s():
        speaker.clear()
        began = time.monotonic()
        narrator.hook(stop(DONE))
        delay = speaker.wait_for_sound() - began
        narrator.settled()
        return delay

    narrator.use_quick_voice("audio.bluetooth_lead_in_ms = 2000")
    narrator.run("say", DONE)
    assert delay_s() < 2
    speaker.pactl("load-module", "module-null-sink", "sink_name=buds", "sink_properties=device.bus=bluetooth")
    speaker.listen_to("buds")
    speaker.pactl("set-default-sink", "buds")
    speaker.pactl("set-sink-mute", "speaker", "1")
    assert delay_s() >= 1.9


@pytest.mark.slow
def test_an_idle_daemon_releases_the_device_and_does_not_wake(narrator, speaker):
    narrator.use_quick_voice()
    narrator.run("daemon", "start")
    narrator.hook(stop(DONE))
    narrator.settled()
    eventually(lambda: not speaker.pactl("list", "short", "sink-inputs"))
    time.sleep(1)

    def wakeups():
        processes = [narrator.daemon(), *narrator.daemon().children(recursive=True)]
        threads = [thread for process in processes for thread in process.threads()]
        return sum(psutil.Process(thread.id).num_ctx_switches().voluntary for thread in threads)

    before = wakeups()
    time.sleep(3)
    assert wakeups() == before


@pytest.mark.slow
def test_daemon_run_takes_over_from_a_running_daemon_and_stops_on_a_signal(narrator):
    narrator.use_quick_voice()
    narrator.run("daemon", "start")
    with subprocess.Popen(["narrator", "daemon", "run"], stderr=subprocess.DEVNULL) as foreground:
        eventually(lambda: client.is_answering() and client.daemon_pid() == foreground.pid)
        foreground.terminate()
    assert foreground.returncode == 0
    assert narrator.json("status")["daemon"] is None
    assert not Path(os.environ["NARRATOR_HOME"], "run/daemon.sock").exists()
