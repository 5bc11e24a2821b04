import json

import pytest

from narrator import client
from narrator.config import file, keys
from tests.support.product import stop


def examine(narrator):
    result = narrator.run("doctor", "--json", check=False)
    report = json.loads(result.stdout)
    assert report["ok"] == (result.returncode == 0)
    return {each["link"]: (each["ok"], f"{each['detail']} {each['fix']}") for each in report["checks"]}


def test_a_sound_setup_passes_in_silence_and_leaves_nothing_running(newcomer, speaker):
    newcomer.run("install", "claude", "--yes")
    checks = examine(newcomer)
    assert list(checks) == ["settings", "switch", "Claude", "Codex", "hook", "summaries", "daemon", "speech", "speaker"]
    assert all(ok for ok, _ in checks.values()), checks
    assert "no event yet" in checks["Claude"][1]
    assert (speaker.sound_times(), client.daemon_pid(), newcomer.json("status")["on"]) == ([], None, True)


@pytest.mark.slow
def test_each_broken_link_is_named_with_its_fix(newcomer, speaker, home, monkeypatch):
    (home / ".claude").mkdir()
    newcomer.hook(stop("I fixed the login bug."))
    newcomer.settled()
    newcomer.run("daemon", "stop")
    newcomer.run("off")
    newcomer.configure("speeed = 2")
    speaker.stop()
    monkeypatch.setenv("NARRATOR_MODELS", str(home / "empty"))
    monkeypatch.setenv("HF_ENDPOINT", "nowhere")
    checks = examine(newcomer)
    broken = {link: words for link, (ok, words) in checks.items() if not ok}
    assert "did you mean speed?" in broken["settings"]
    assert "narrator on" in broken["switch"]
    assert "less than a minute ago run `narrator install claude`" in broken["Claude"]
    assert "has not been downloaded" in broken["speech"]
    assert "sound server" in broken["speaker"]
    assert "spoken: I fixed the login bug." in checks["last"][1]


@pytest.mark.slow
def test_the_key_and_the_model_are_checked(newcomer, server):
    file.update({"summary": server.settings("anthropic")})
    keys.save("anthropic", "made-up")
    server.models = ["claude-haiku-5-5-20261001", "claude-opus-5"]
    assert examine(newcomer)["summaries"][0]
    server.models = ["claude-haiku-6", "claude-opus-5"]
    assert examine(newcomer)["summaries"][1].strip().endswith("one of: anthropic/claude-haiku-6")
    server.status = 401
    assert "refused the key" in examine(newcomer)["summaries"][1]
    assert [request.method for request in server.requests] == ["GET"] * 3  # One for each run, and nothing was spent


@pytest.mark.slow
def test_a_local_model_is_tried(newcomer, server):
    file.update({"summary": {**server.settings("ollama"), "deadline_s": 30}})
    server.reply = "I moved the billing code into its own module, and the tests pass."
    assert "answered in" in examine(newcomer)["summaries"][1]
    server.status = 500
    assert not examine(newcomer)["summaries"][0]
