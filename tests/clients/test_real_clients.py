"""The real clients against a scripted model, set up by nothing but `narrator install` and their own trust prompts."""

import json
import os
import shutil
import site
import subprocess
import sys

import pytest

from narrator import switch
from narrator.events import agent_name
from narrator.install import clients, findings
from tests.clients.model import AFTER_TOOL, COMMAND, FINAL
from tests.clients.rig import RealClient
from tests.support.machine import ROOT, program
from tests.support.speaker import RATE
from tests.support.whisper import transcribe

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
AGENTS = ["claude", "codex", "gemini", "opencode"]
PERMISSION_DIALOGS = {
    "claude": "Do you want to proceed?",
    "codex": "Would you like to run",
    "gemini": "Allow once",
    "opencode": "Permission required",
}


@pytest.fixture
def start(home, speaker, narrator):
    started = []

    def client(agent, version=None):
        started.append(RealClient(agent, home, version))
        return started[-1]

    yield client
    for each in started:
        each.close()


class Listener:
    """Expects briefings one by one, so that one too many fails the test as well."""

    def __init__(self, narrator, speaker, client):
        self.narrator, self.speaker, self.client = narrator, speaker, client
        self.count = 0

    def hears(self, event, words):
        self.count += 1
        self.client.wait(self.speaker.sound_times)
        rows = self.narrator.settled(self.count)
        assert len(rows) == self.count, rows
        assert (rows[0]["agent"], rows[0]["project"]) == (self.client.agent, "shop")
        assert (rows[0]["event"], rows[0]["fate"]) == (event, "spoken"), rows[0]["reason"]
        assert words in rows[0]["summary"]
        return self.hears_speech()

    def hears_speech(self):
        sound = self.speaker.wait_for_speech(quiet_s=0.8)
        self.speaker.clear()
        assert len(sound) > 0.6 * RATE
        return sound


def sessions(narrator):
    return narrator.json("status")["sessions"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_session_is_heard_and_switched(agent, start, narrator, speaker):
    narrator.configure("nudges.enabled = false")
    client = start(agent)
    listener = Listener(narrator, speaker, client)
    client.install()
    client.open()

    client.submit("please @@finish")
    assert "all the tests pass" in transcribe(listener.hears("turn_end", FINAL))
    assert "tts-on" not in client.requests()[0], "the commands take up the model's context"

    client.submit("please @@permission")
    listener.hears("decision", f"{agent_name(agent)} wants to run {COMMAND}")
    assert [session["state"] for session in sessions(narrator)] == ["waiting"]
    client.answer(PERMISSION_DIALOGS[agent])
    listener.hears("turn_end", AFTER_TOOL)

    if agent != "codex":  # Which asks questions only in its plan mode
        client.submit("please @@question")
        listener.hears("decision", "Which database should I use? Postgres or SQLite")
        client.answer("A server")
        listener.hears("turn_end", FINAL)

    if agent == "opencode":
        client.submit("please @@delegate")  # The subagent's request is heard, and its reply is not
        listener.hears("decision", COMMAND)
        client.answer(PERMISSION_DIALOGS[agent])
        listener.hears("turn_end", FINAL)
        client.submit("please @@overflow")  # It reports an error, and then compacts and goes on
        listener.hears("turn_end", FINAL)

    if agent == "gemini":  # Which has no hook for a refusal
        client.submit("once more @@permission")
        listener.hears("decision", COMMAND)
        client.dismiss(PERMISSION_DIALOGS[agent])
        client.wait(lambda: [session["state"] for session in sessions(narrator)] == ["idle"])

    client.submit("please @@refuse")
    listener.hears("error", "login or key was refused")

    prefix, requests = "$" if agent == "codex" else "/", len(client.requests())
    client.submit(f"{prefix}tts-off")
    client.see("Narration off.")
    assert not switch.is_on()
    client.submit("again @@finish")
    client.wait(lambda: FINAL in client.screen().partition("again @@finish")[2])
    client.submit(f"{prefix}tts-on")
    client.see("Narration on.")
    assert not speaker.sound_times()
    client.submit(f"{prefix}tts-replay")
    listener.hears_speech()
    assert len(client.requests()) == requests + 1
    assert "tts-" not in client.requests()[-1]
    assert len(narrator.history()) == listener.count


@pytest.mark.parametrize("agent", AGENTS)
def test_a_short_headless_run_is_recorded_but_not_spoken(agent, start, narrator, speaker, monkeypatch):
    narrator.configure("quiet.min_unattended_s = 600")
    client = start(agent)
    client.install()
    monkeypatch.setenv("PATH", f"{client.env['PATH']}:{os.environ['PATH']}")
    assert ("not trusted" in examine(agent).detail) == (agent == "codex")
    trust(client)
    assert examine(agent).ok, examine(agent)
    assert FINAL in client.headless("@@finish").stdout
    assert [(row["summary"], row["fate"]) for row in narrator.settled()] == [(FINAL, "muted")]
    client.wait(lambda: not sessions(narrator))
    client.headless("@@refuse")
    listener = Listener(narrator, speaker, client)
    listener.count = 1
    listener.hears("error", agent_name(agent))


def examine(agent):
    return findings.examine(clients.CLIENTS[agent]())


def trust(client):
    if client.agent == "codex":
        client.open("--no-daemon")
        client.hang_up()


@pytest.mark.parametrize("agent", AGENTS)
def test_a_turn_takes_one_model_call_once_narrator_is_broken_or_gone(agent, start, home):
    environment = home / "narrator's env é"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")
    for name, module in (("narrator", "narrator.cli.main"), ("narrator-hook", "narrator.hook")):
        (environment / name).write_text(f"from {module} import main\nmain()\n")
        script = environment / "bin" / name
        script.write_text(f'#!/bin/sh\nexec "{environment}/bin/python" -P "{environment / name}" "$@"\n')
        script.chmod(0o755)
    client = start(agent)
    client.install(environment / "bin/narrator")
    trust(client)

    # Python exits 2 for a missing script, which clients take as an order to block or to go on.
    (environment / "narrator-hook").unlink()
    assert FINAL in client.headless("@@finish").stdout
    assert len(client.requests()) == 1
    shutil.rmtree(environment)
    assert FINAL in client.headless("@@finish").stdout
    assert len(client.requests()) == 2
    assert "narrator-hook" not in "".join(client.requests())
    assert "no longer exists" in examine(agent).detail


def test_gemini_fed_by_a_pipe_is_unattended(start, narrator):
    narrator.configure("quiet.min_unattended_s = 600")
    client = start("gemini")
    client.install()
    assert FINAL in client.run("sh", "-c", "echo @@finish | gemini").stdout
    assert [(row["summary"], row["fate"]) for row in narrator.settled()] == [(FINAL, "muted")]


@pytest.mark.parametrize("version", ["2.0.76", "2.1.100"])
def test_an_older_claude_code_runs_narrators_hooks_and_the_users(version, start, narrator, speaker, home):
    """The oldest has no text in its payload, so this also reads a real transcript."""
    narrator.configure("quiet.min_unattended_s = 0")
    client = start("claude", version)
    users_own = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"touch {home}/ran"}]}]}}
    (home / ".claude/settings.json").write_text(json.dumps(users_own))
    client.install()
    client.headless("@@finish")
    listener = Listener(narrator, speaker, client)
    listener.hears("turn_end", FINAL)
    assert (home / "ran").exists()
    client.headless("@@refuse")
    listener.hears("error", "login or key was refused")


def test_the_claude_code_plugin(start, narrator, speaker, home):
    client = start("claude")
    client.env |= {name: os.environ[name] for name in ("NARRATOR_HOME", "NARRATOR_MODELS")}
    plugin = home / "plugin"
    for folder in (".claude-plugin", "commands", "hooks"):
        shutil.copytree(ROOT / folder, plugin / folder)
    for command in (["marketplace", "add", plugin], ["install", "narrator@narrator"]):
        assert client.run("claude", "plugin", *command).returncode == 0
    assert examine("claude").ok
    assert FINAL in client.headless("@@finish").stdout, "narrator itself is not installed yet"

    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/narrator-hook").symlink_to(program("narrator-hook"))
    narrator.configure("quiet.min_unattended_s = 0")
    listener = Listener(narrator, speaker, client)
    client.headless("@@finish")
    listener.hears("turn_end", FINAL)
    client.headless("/narrator:tts-off")
    assert not switch.is_on()
    assert len(client.requests()) == 2

    client.install()  # With both in place, a turn is still heard once
    client.headless("/tts-on")
    client.headless("@@finish")
    listener.hears("turn_end", FINAL)


def test_codexs_older_notify_setting(start, narrator, home):
    client = start("codex")
    client.env |= {name: os.environ[name] for name in ("NARRATOR_HOME", "NARRATOR_MODELS")}
    (home / "bin/narrator-hook").symlink_to(program("narrator-hook"))
    config = home / ".codex/config.toml"
    config.write_text('notify = ["narrator-hook", "codex"]\n' + config.read_text())
    client.open("--no-daemon", has_hooks=False)
    client.submit("please @@finish")
    assert [(row["summary"], row["fate"]) for row in narrator.settled()] == [(FINAL, "spoken")]
