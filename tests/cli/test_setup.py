import os
import select
import subprocess

import pytest

from narrator.config import file, keys

pytestmark = pytest.mark.slow


def converse(*exchanges):
    """Run setup in a terminal, typing each answer once its question has been shown."""
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        ["narrator", "setup"], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    )
    shown, read_to = "", 0
    try:
        for question, answer in (*exchanges, ("Setup is done", "")):
            while question not in shown[read_to:] or not shown.endswith((": ", "link.\r\n")):
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 4096).decode()
            read_to = len(shown)
            os.write(ours, f"{answer}\n".encode())
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    return shown


def test_taking_every_default_spends_no_key_and_installs(newcomer, speaker, server, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    shown = converse(("Summaries by", ""), ("Make these changes", ""))
    assert "Anthropic (a key was found)" in shown
    assert (file.load().summary.model, keys.stored()) == ("", {})
    assert [request.path for request in server.requests] == ["/api/tags"]
    assert "narrator-hook" in (home / ".codex/hooks.json").read_text()
    assert speaker.sound_times()


def test_a_refused_key_is_asked_for_again_and_only_a_working_one_is_kept(newcomer, server):
    newcomer.run("config", "set", "summary.api_base", server.url)
    server.models = ["claude-opus-5", "claude-haiku-4-5", "claude-haiku-5-5"]
    shown = converse(
        ("Summaries by", "9"), ("Summaries by", "2"), ("Anthropic key", "wrøng"),
        ("Summaries by", "2"), ("Anthropic key", "made-up-key"), ("Model [1]", ""), ("Make these changes", "n"),
    )  # fmt: skip
    assert "copy it again" in shown
    assert "made-up-key" not in shown
    assert "1. anthropic/claude-haiku-5-5" in shown
    assert (file.load().summary.model, keys.stored()) == ("anthropic/claude-haiku-5-5", {"anthropic": "made-up-key"})


def test_a_voice_and_a_local_ollama_are_chosen(narrator, newcomer, server):
    narrator.configure("")
    shown = converse(
        ("Hear the suggested", "n"), ("One voice", "emma"), ("One voice", "BF_Emma"),
        ("Summaries by", "5"), ("Model [1]", ""), ("Make these changes", ""),
    )  # fmt: skip
    assert "Did you mean bf_emma?" in shown
    settings = file.load()
    assert (settings.voice.lower(), settings.summary.model) == ("bf_emma", "ollama_chat/tiny")
    assert settings.summary.api_base == server.url


def test_without_a_terminal_setup_needs_yes(newcomer, home):
    assert "--yes" in newcomer.run("setup", check=False).stderr
    newcomer.run("setup", "--yes")
    assert (home / ".codex/hooks.json").exists()
