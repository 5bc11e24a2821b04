"""Faults, against real processes. In each the hook returns, the history accounts for it, and speech goes on."""

import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from narrator import client, history, paths, spool, wire
from tests.daemon.test_speaking import DONE, LONG
from tests.support.machine import ROOT, eventually, missing
from tests.support.product import stop

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def quick_voice(narrator):
    narrator.use_quick_voice()


def fates(narrator, count):
    return [(row["summary"], row["fate"]) for row in reversed(narrator.settled(count))]


def assert_the_next_is_heard(narrator, speaker):
    speaker.clear()
    text = "The next briefing is here."
    narrator.hook(stop(text, session="next"))
    speaker.wait_for_sound()
    eventually(lambda: any((row["summary"], row["fate"]) == (text, "spoken") for row in narrator.history()))


def test_a_kill_while_speaking_loses_nothing_and_repeats_nothing_in_full(narrator, speaker):
    narrator.hook(stop(DONE, session="heard"))
    narrator.settled()
    speaker.wait_for_speech(0.3)
    speaker.clear()
    narrator.hook(stop(LONG, session="cut"))
    speaker.wait_for_sound()
    narrator.hook(stop("I updated the docs.", session="queued"))
    eventually(lambda: narrator.history()[0]["summary"] == "I updated the docs.")
    engine = narrator.daemon().children()
    narrator.kill_daemon()
    eventually(lambda: all(not each.is_running() or each.status() == "zombie" for each in engine))
    assert [row["fate"] for row in narrator.history()] == ["queued", "queued", "spoken"]

    narrator.hook(stop("The build failed.", session="next"))
    rows = narrator.settled(4)
    assert {row["fate"] for row in rows} == {"spoken"}
    log = (narrator.home / "daemon.log").read_text()
    assert [log.count(row["id"]) for row in rows] == [1, 1, 1, 1]


def test_a_kill_while_idle_leaves_a_stale_socket_and_lock_that_do_no_harm(narrator, speaker):
    narrator.run("daemon", "start")
    narrator.kill_daemon()
    assert os.path.exists(wire.socket_path())
    assert narrator.json("status")["daemon"] is None
    assert_the_next_is_heard(narrator, speaker)


def test_thirty_racing_hooks_start_one_daemon(narrator, speaker):
    hooks = [narrator.start_hook(stop(DONE, session=str(number))) for number in range(30)]
    assert [hook.communicate() for hook in hooks] == [(b"", b"")] * 30
    assert {row["fate"] for row in narrator.settled(30)} <= {"spoken", "merged"}
    assert len(narrator.history()) == 30
    assert (narrator.home / "daemon.log").read_text().count("started") == 1


def test_a_frozen_daemon_holds_up_no_hook_and_speaks_each_event_once_when_it_thaws(narrator, speaker):
    narrator.run("daemon", "start")
    daemon = narrator.daemon()
    daemon.suspend()
    narrator.hook(stop(DONE, session="small"))
    narrator.hook(stop("The build failed. " + "Details follow. " * 60_000, session="large"))
    assert narrator.json("status")["daemon"] == {"pid": daemon.pid, "answering": False}
    daemon.resume()
    assert [row["fate"] for row in narrator.settled(2)] == ["spoken", "spoken"]
    daemon.suspend()
    narrator.run("daemon", "stop")
    assert client.daemon_pid() is None


def test_a_hook_whose_input_never_closes_still_reports(narrator, speaker):
    with subprocess.Popen(["narrator-hook", "claude"], stdin=subprocess.PIPE) as hook:
        hook.stdin.write(json.dumps(stop(DONE)).encode())
        hook.stdin.flush()
        assert hook.wait(10) == 0
    assert fates(narrator, 1) == [(DONE, "spoken")]


def test_bad_payloads_are_named_in_the_history(narrator, speaker):
    narrator.run("daemon", "start")
    for payload in (b"", b'{"hook_event_name": "Sto', b"\xff\xfe\x00", b"[1]", b'{"hook_event_name": 7}'):
        assert narrator.hook(payload) == ""
    narrator.hook(stop(DONE), agent="clod")
    rows = narrator.settled(6)[::-1]
    assert {row["fate"] for row in rows} == {"failed"}
    causes = ["empty", "not valid JSON", "not valid JSON", "not a JSON object", "hook_event_name", "unknown agent"]
    assert all(cause in row["reason"] for cause, row in zip(causes, rows, strict=True)), rows
    assert_the_next_is_heard(narrator, speaker)


@pytest.fixture
def small_disk(narrator, home):
    settings = (narrator.home / "config.toml").read_text()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", narrator.home], capture_output=True
    ).returncode:
        missing("root, to mount a small disk")
    narrator.configure(settings)
    yield narrator.home
    client.stop_daemon()
    subprocess.run(["umount", "--lazy", narrator.home], check=True)


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(5 * 2**20))


def test_a_full_disk_does_not_stop_speech_and_the_history_resumes(narrator, speaker, small_disk):
    narrator.run("daemon", "start")
    fill(small_disk)
    narrator.hook(stop(DONE))
    speaker.wait_for_speech(0.5)
    assert "history cannot be kept" in " ".join(narrator.json("status")["problems"])
    assert "No space" in narrator.run("off", check=False).stderr or not narrator.json("status")["on"]
    (small_disk / "filler").unlink()
    narrator.run("on")
    assert_the_next_is_heard(narrator, speaker)


def test_on_a_full_disk_with_no_daemon_the_first_event_is_still_heard(narrator, speaker, small_disk):
    fill(small_disk)
    narrator.hook(stop(DONE))
    speaker.wait_for_sound()


def test_a_corrupt_cache_entry_is_made_again(narrator, speaker):
    narrator.run("say", DONE)
    [entry] = Path(paths.audio_cache_dir()).iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(whole[:2000])
    speaker.clear()
    narrator.run("say", DONE)
    assert len(speaker.recording()) > len(whole) / 4
    eventually(lambda: len(entry.read_bytes()) > len(whole) * 0.9)


def test_a_corrupt_history_is_set_aside(narrator, speaker):
    Path(history.path()).write_bytes(b"not a database" * 500)
    assert "history.db" in narrator.run("history", check=False).stderr
    assert "history.db" in narrator.json("status")["problems"][0]
    narrator.run("daemon", "start")
    assert_the_next_is_heard(narrator, speaker)
    assert Path(history.path() + ".damaged").read_bytes() == b"not a database" * 500
    assert "damaged" in (narrator.home / "daemon.log").read_text()


def test_a_newer_narrators_history_is_left_whole(narrator, speaker):
    with sqlite3.connect(history.path()) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = Path(history.path()).read_bytes()
    narrator.hook(stop(DONE))
    speaker.wait_for_sound()
    assert "newer narrator" in narrator.run("history", check=False).stderr
    assert Path(history.path()).read_bytes() == before


@pytest.mark.parametrize("fault", ["restart", "freeze"])
def test_the_sound_server_fails_in_mid_speech(narrator, speaker, fault):
    narrator.hook(stop(LONG))
    speaker.wait_for_sound()
    daemon = narrator.daemon()
    if fault == "freeze":
        speaker.server.send_signal(signal.SIGSTOP)
        time.sleep(4)
    speaker.stop()
    speaker.start()
    [row] = narrator.settled()
    assert row["fate"] == "spoken" or "audio output" in row["reason"]
    assert_the_next_is_heard(narrator, speaker)
    assert narrator.daemon() == daemon


@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL])
def test_a_stuck_or_dead_engine_is_replaced(narrator, speaker, fault):
    narrator.run("config", "set", "speech.timeout_s", "2")
    narrator.run("daemon", "start")
    [engine] = narrator.daemon().children()
    engine.send_signal(fault)
    narrator.hook(stop(DONE))
    speaker.wait_for_sound()
    [row] = narrator.settled()
    assert (row["fate"], "time limit" in row["reason"]) == (
        ("failed", True) if fault == signal.SIGSTOP else ("spoken", False)
    )
    assert_the_next_is_heard(narrator, speaker)
    assert not psutil.pid_exists(engine.pid)


def test_a_long_home_with_accents(narrator, speaker, home, monkeypatch):
    monkeypatch.setenv("NARRATOR_HOME", str(home / ("dossier très long 目录 " * 6).strip() / "?#%20"))
    narrator.home.mkdir(parents=True)
    narrator.use_quick_voice()
    try:
        assert_the_next_is_heard(narrator, speaker)
    finally:
        client.stop_daemon()
        shutil.rmtree(os.path.dirname(wire.socket_path()))


def test_after_an_upgrade_the_old_daemon_gives_way_and_its_queue_is_kept(narrator, speaker, home):
    narrator.hook(stop(LONG, session="before"))
    speaker.wait_for_sound()
    old = narrator.daemon()
    newer = home / "newer"
    for folder in ("narrator", "prompts"):
        shutil.copytree(ROOT / folder, newer / folder)
    hook = [sys.executable, "-c", "from narrator.hook import main; main()", "claude", json.dumps(stop(DONE))]
    subprocess.run(hook, cwd=newer, env={**os.environ, "PYTHONPATH": str(newer)}, check=True)
    assert fates(narrator, 2) == [(LONG, "spoken"), (DONE, "spoken")]
    new = narrator.daemon()
    assert new != old
    narrator.run("status")  # An older command does not unseat it
    assert narrator.daemon() == new


def test_a_full_spool_keeps_the_newest_and_says_so(narrator, speaker):
    for _ in range(spool.MAX_ENTRIES):
        spool.add(wire.encode("wake"))
    Path(spool.waiting()[-1]).write_bytes(b"half a requ")
    narrator.hook(stop(DONE))
    reasons = " ".join(row["reason"] for row in narrator.settled(3))
    assert "the spool was full" in reasons
    assert "malformed" in reasons
    assert (DONE, "spoken") in fates(narrator, 3)


def test_the_socket_survives_nonsense(narrator, speaker):
    narrator.run("daemon", "start")
    daemon, rng = narrator.daemon(), random.Random(1)
    good = wire.encode("hook", report={"id": "x", "time": 1, "agent": "claude", "payload": {"hook_event_name": "x"}})
    lines = [b"", b"[" * 100_000, b'{"op": "say", "version": 1}', b'{"op": "nothing", "version": 1}', b"\xff"]
    for _ in range(200):
        start = rng.randrange(good.index(b'"report"'), len(good) - 1)
        lines.append(good[:start] + rng.randbytes(rng.randrange(3)) + good[start + rng.randrange(4) :])
    for line in lines:
        assert wire.exchange(line.replace(b"\n", b"") + b"\n", 10).keys() <= {"error", "result"}
    with socket.socket(socket.AF_UNIX) as silent:
        silent.connect(wire.socket_path())
        assert_the_next_is_heard(narrator, speaker)
    assert narrator.daemon() == daemon
    assert "ERROR" not in (narrator.home / "daemon.log").read_text()
