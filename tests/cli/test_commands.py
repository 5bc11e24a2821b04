import json
import subprocess
import sys
import time

import pytest
import soundfile
import typer.main

from narrator import client, switch
from narrator.cli import main, output
from narrator.errors import NarratorError
from tests.support.product import stop

HEAVY = {
    "pydantic",
    "numpy",
    "onnxruntime",
    "litellm",
    "rich",
    "httpx",
    "fastapi",
    "markdown_it",
    "asyncio",
    "sounddevice",
}


def test_the_table_of_modules_names_every_command():
    listed = {command for commands in main._MODULES.values() for command in commands}
    assert set(typer.main.get_command(main.build()).commands) == listed


@pytest.mark.parametrize("arguments", [["status"], ["on"], ["off"], ["--help"], ["replay"], ["history"], ["skip"]])
def test_quick_commands_import_nothing_heavy(arguments):
    script = "from narrator.cli.main import main; main()"
    ran = subprocess.run([sys.executable, "-X", "importtime", "-c", script, *arguments], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_the_switch(narrator):
    assert narrator.json("status")["on"]
    for command, state in (("off", False), ("toggle", True), ("toggle", False), ("on", True), ("snooze", False)):
        narrator.run(command)
        assert switch.is_on() == state
    status = narrator.json("status")
    assert status["off_until"] == pytest.approx(time.time() + 1800, abs=60)
    assert (status["state_file"], status["daemon"]) == (str(narrator.home / "tts-state"), None)


@pytest.mark.parametrize(
    ("content", "is_on"),
    [(b"", True), (b"On\r\n", True), (b"\xef\xbb\xbfOFF \r\n\r\n", False), (b"off until 1", True), (b"of", False)],
)
def test_the_state_file_as_people_save_it(narrator, content, is_on):
    narrator.configure("")
    (narrator.home / "tts-state").write_bytes(content)
    assert switch.is_on() == is_on


def test_a_state_file_that_makes_no_sense_is_named(narrator):
    narrator.configure("")
    (narrator.home / "tts-state").write_text("off", "utf-16")
    assert "must hold `on` or `off`, as UTF-8" in narrator.run("status").stdout


@pytest.mark.parametrize(("typed", "seconds"), [("90s", 90), ("30", 1800), ("1H 30m", 5400), ("2 days", 172_800)])
def test_durations(typed, seconds):
    assert output.seconds_in(typed) == seconds


@pytest.mark.parametrize("typed", ["", "soon", "0", "-5m", "5x"])
def test_bad_durations(typed):
    with pytest.raises(NarratorError, match="write it as"):
        output.seconds_in(typed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", "hi", "--voice", "bella"], "Did you mean af_bella"),
        (["say", " "], "no text"),
        (["say", "word " * 3000], "over 10,000 characters"),
        (["say", "hi", "--out", "hi.aac"], ".wav"),
        (["say", "hi", "--out", "no/such/hi.wav"], "no such folder"),
        (["replay", "3"], "no briefing 3"),
        (["config", "set", "speed", "9"], "speed accepts a number at least 0.5 and at most 2"),
        (["config", "set", "voice", "nobody"], "no voice 'nobody'"),
        (["keys", "set", "openai"], "the key is empty"),
    ],
)
def test_errors_name_the_cause(narrator, arguments, cause):
    result = narrator.run(*arguments, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert client.daemon_pid() is None


def test_keys_are_never_shown(narrator):
    narrator.run("keys", "set", "OpenAI", input='"made-up-key"\r\n')
    assert (narrator.home / "keys.toml").read_text() == 'openai = "made-up-key"\n'
    assert narrator.json("keys", "list") == ["openai"]
    assert "made-up" not in narrator.run("config", "show").stdout + narrator.run("status").stdout
    narrator.run("keys", "remove", "openai")
    assert narrator.json("keys", "list") == []


@pytest.mark.slow
def test_status_history_brief_and_cache_after_two_turns(narrator, speaker, home):
    narrator.use_quick_voice()
    narrator.hook(stop("I fixed the \x1b[31mlogin bug.", session="a"))
    narrator.settled()
    narrator.hook(stop("Should I drop the table?", session="b", cwd="/api"))
    narrator.settled(2)

    sessions = narrator.json("status")["sessions"]
    assert [(each["project"], each["state"]) for each in sessions] == [("api", "waiting"), ("shop", "done")]
    assert "\x1b" not in narrator.run("status").stdout + narrator.run("history").stdout
    [newest] = narrator.json("history", "--limit", 1)
    assert {"time", "agent", "session", "project", "event", "fate", "reason", "outcome", "by"} <= newest.keys()
    assert (newest["summary"], newest["needs_user"]) == ("Should I drop the table?", True)

    digest = json.loads(narrator.run("brief", "--json", "--out", home / "brief.ogg").stdout)
    assert [item["project"] for item in digest["waiting"] + digest["finished"]] == ["api", "shop"]
    assert soundfile.info(home / "brief.ogg").duration > 2
    assert narrator.json("brief")["finished"] == []
    assert len(narrator.json("brief", "--since", "1h")["finished"]) == 1

    assert narrator.json("cache")["entries"] >= 3
    narrator.run("cache", "clear")
    assert narrator.json("cache")["entries"] == 0


def test_bash_completes_commands(monkeypatch):
    for name, value in {"_NARRATOR_COMPLETE": "complete_bash", "COMP_WORDS": "narrator sn", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert subprocess.run(["narrator"], capture_output=True, text=True).stdout.split() == ["snooze"]
