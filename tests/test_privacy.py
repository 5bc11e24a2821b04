"""Nothing leaks: to other users, to the network, or into narrator's own files."""

import os
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from narrator import client, paths, spool, wire
from tests.support.machine import eventually, missing
from tests.support.product import claude, stop

NOBODY = 65534
SECRETS = ("sk-ant-api03-" + "Zq7x" * 20, "ghp_" + "Kd93" * 9, "hunter2Tr0ub4dor")
PROMPT = "please-keep-this-prompt-private"
LEAKY = f"The deploy failed with {SECRETS[0]} and {SECRETS[1]} at postgres://app:{SECRETS[2]}@db/shop. Retry?"
# Python raises an audit event for every lookup and connection, in each process that narrator starts.
WATCHER = """
import os, socket, sys
def watch(event, arguments):
    is_network = event in ("socket.getaddrinfo", "socket.gethostbyname") or (
        event in ("socket.connect", "socket.bind", "socket.sendto") and arguments[0].family != socket.AF_UNIX
    )
    if is_network or event == "socket.connect":
        with open(os.path.join(os.environ["HOME"], "network" if is_network else "local"), "a") as log:
            print(event, arguments, file=log)
sys.addaudithook(watch)
"""


def files_of(home):
    return [path for path in home.rglob("*") if path.is_file()]


def as_nobody(action):
    """The name of the error that `action` raises for an unprivileged user."""
    if os.getuid():
        missing("root, to act as another user")
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            action()
        except OSError as error:
            os.write(writer, type(error).__name__.encode())
        finally:
            os._exit(0)
    os.close(writer)
    os.waitpid(child, 0)
    with open(reader) as told:
        return told.read()


@pytest.fixture
def open_umask(home):
    home.chmod(0o755)
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.mark.parametrize("layout", ["one folder", pytest.param("the platform's", marks=pytest.mark.slow)])
def test_under_any_umask_state_is_private(narrator, speaker, home, open_umask, monkeypatch, layout):
    before = set(home.rglob("*"))
    if layout == "the platform's":
        monkeypatch.delenv("NARRATOR_HOME")
    narrator.run("config", "set", "speech.engine", "system")
    narrator.run("keys", "set", "openai", input="made-up\n")
    narrator.run("on")
    narrator.hook(stop("Done."))
    narrator.settled()
    eventually(lambda: os.path.isdir(paths.audio_cache_dir()))
    made = [path for path in set(home.rglob("*")) - before if "narrator" in str(path.relative_to(home))]
    assert {"history.db", "daemon.log", "daemon.sock", "keys.toml", "tts-state"} <= {path.name for path in made}
    assert [path for path in made if stat.S_IMODE(path.lstat().st_mode) & 0o077] == []


def test_another_user_cannot_reach_the_socket(narrator, open_umask):
    narrator.use_quick_voice()
    client.ensure_daemon()
    path = wire.socket_path()
    assert as_nobody(lambda: socket.socket(socket.AF_UNIX).connect(path)) == "PermissionError"
    assert as_nobody(lambda: os.listdir(narrator.home.parent)) == ""


@pytest.mark.parametrize("trick", ["folder", "link"])
def test_another_user_cannot_stand_in_for_the_socket(narrator, home, monkeypatch, trick):
    """With a long home the socket is in /tmp, where anyone could have come first."""
    with monkeypatch.context() as patch:
        patch.setenv("NARRATOR_HOME", str(home / ("long" * 25)))
        folder = Path(wire.socket_path()).parent
        folder.rmdir()
        try:
            assert as_nobody(lambda: folder.symlink_to(home) if trick == "link" else folder.mkdir()) == ""
            with socket.socket(socket.AF_UNIX) as impostor:
                impostor.bind(str(folder / "daemon.sock"))
                impostor.listen()
                impostor.setblocking(False)
                narrator.hook(stop(LEAKY))
                assert "is not a folder of this user's" in narrator.run("status", check=False).stderr
                with pytest.raises(BlockingIOError):
                    impostor.accept()
            assert not (folder / "spool").exists()
        finally:
            (folder / "daemon.sock").unlink(missing_ok=True)
            folder.unlink() if trick == "link" else folder.rmdir()


@pytest.mark.slow
def test_by_default_no_network_connection_is_opened(narrator, speaker, home, monkeypatch):
    (home / "sitecustomize.py").write_text(WATCHER)
    monkeypatch.setenv("PYTHONPATH", str(home))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    narrator.run("daemon", "start")
    for command in (["demo"], ["brief", "--json"], ["status"], ["voices"], ["engines"]):
        narrator.run(*command)
    processes = [narrator.daemon(), *narrator.daemon().children(recursive=True)]
    assert [each for process in processes for each in process.net_connections("inet")] == []  # C libraries too
    assert (home / "local").exists()
    assert not (home / "network").exists(), (home / "network").read_text()
    subprocess.run([sys.executable, "-c", "import socket; socket.socket().bind(('127.0.0.1', 0))"], check=True)
    assert (home / "network").exists()  # The watcher does see such things


@pytest.mark.slow
def test_after_planted_secrets_a_kill_and_a_restart_no_file_holds_one(narrator, speaker, home):
    narrator.use_quick_voice()
    narrator.hook(claude("UserPromptSubmit", prompt=f"{PROMPT} {SECRETS[0]}"))  # Through the spool
    narrator.hook(stop(LEAKY, session="spooled"))
    speaker.wait_for_sound()
    narrator.hook(stop(LEAKY + " Here is some padding for a long message." * 50, session="long"))
    narrator.hook(stop(f"Use {SECRETS[1]}", session=SECRETS[1], cwd=f"/{SECRETS[1]}"))
    narrator.hook(claude("PermissionRequest", "asks", tool_name="Bash", tool_input={"command": f"login {SECRETS[0]}"}))
    narrator.hook(claude(SECRETS[0], "odd"), agent=SECRETS[1])
    narrator.run("notify", "--event", "error", "--summary", LEAKY)
    narrator.kill_daemon()
    narrator.run("say", LEAKY)
    rows = narrator.settled(7)
    narrator.run("brief", "--json")
    assert any("deploy failed" in row["summary"] for row in rows)
    assert spool.waiting() == []
    for path in files_of(home):
        content = path.read_bytes()
        assert [secret for secret in (*SECRETS, PROMPT) if secret[-12:].encode() in content] == [], path
    assert "deploy" not in (narrator.home / "daemon.log").read_text()
