"""The manual's recipes, with real sshd, daemons and sound."""

import json
import os

import psutil
import pytest

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files
from tests.relay.machines import documented, end
from tests.relay.servers import Sshd, in_namespaces
from tests.support import whisper
from tests.support.machine import eventually
from tests.support.product import claude, stop

pytestmark = pytest.mark.slow
SECRET = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def desk(machines, speaker):
    return machines.add("desk").give_voice(speaker)


@pytest.fixture
def remote(machines):
    machine = machines.add("devbox")
    machine.shell(documented("# On devbox, once"))
    return machine


def connect(machines, desk, remote, recipe="# At the desk"):
    process = machines.spawn("sh", "-ec", documented(recipe), env=desk.env, log="connect.log")
    eventually(lambda: (remote.home / ".narrator-desk/desk.sock").exists() or process.poll() is not None)
    assert process.poll() is None, (machines.home / "connect.log").read_text()
    return process


def test_a_remote_event_is_spoken_with_its_host(machines, speaker, remote):
    files.fetch(SpeechSettings())
    desk = machines.add("desk").give_voice(speaker, quick=False)
    remote.run("config", "set", "remote.host", "staging")
    Sshd(machines, desk, remote)
    connect(machines, desk, remote)
    desk.run("daemon", "start")
    remote.run("daemon", "start")
    remote.hook(stop(f"I fixed the checkout bug and all tests pass.\n\n```\nTOKEN={SECRET}\n```"))
    (row,) = desk.settled(1)
    assert (row["fate"], row["host"], row["project"]) == ("spoken", "staging", "shop")
    heard = whisper.transcribe(speaker.wait_for_speech())
    assert "staging" in heard and "all tests pass" in heard
    assert [(each["fate"], each["summary"]) for each in remote.settled(1)] == [("spoken", row["summary"])]
    assert not any(SECRET.encode() in path.read_bytes() for path in machines.home.glob("*/narrator/*.*"))

    daemon = psutil.Process(remote.status()["daemon"]["pid"])
    assert not daemon.children() and not (remote.home / "models").exists()
    assert not [each.path for each in daemon.memory_maps() if "onnxruntime" in each.path or "portaudio" in each.path]


def test_an_event_sent_while_the_tunnel_is_down_is_spoken_once_after_it_returns(machines, speaker, desk, remote):
    sshd = Sshd(machines, desk, remote)
    connect(machines, desk, remote)
    remote.hook(stop("The first task is done."))
    desk.settled(1)
    speaker.wait_for_speech()

    sshd.stop()
    eventually(lambda: "tunnel is down" in (machines.home / "connect.log").read_text())
    speaker.clear()
    remote.hook(stop("The second task is done."))
    eventually(lambda: remote.rows()[-1]["fate"] == "held")
    remote.wait_for_problem("narrator remote connect")
    assert "narrator remote connect" in remote.run("say", "Hello.", check=False).stderr
    remote.kill_daemon()
    remote.run("daemon", "start")
    desk.run("daemon", "stop")
    assert len(desk.rows()) == 1 and not speaker.sound_times()

    sshd.start()
    desk.settled(2)
    speaker.wait_for_speech()
    remote.hook(stop("The third task is done."))  # It is behind any repeat of the second
    rows = desk.settled(3)
    assert [(row["summary"].split()[1], row["fate"]) for row in rows] == [
        (nth, "spoken") for nth in ("first", "second", "third")
    ]
    assert desk.times_spoken() == 3
    assert remote.status()["problems"] == []


def test_plain_ssh_carries_it_too_and_status_names_each_fault(machines, speaker, desk, remote):
    Sshd(machines, desk, remote)
    socket = remote.home / ".narrator-desk/desk.sock"
    remote.run("daemon", "start")
    remote.wait_for_problem("there is no socket")
    login = connect(machines, desk, remote, "# At the desk, with plain ssh")
    desk.run("daemon", "stop")
    remote.hook(stop("The build failed."))
    remote.wait_for_problem("the desk's daemon is not")
    desk.run("daemon", "start")
    assert [row["fate"] for row in desk.settled(1)] == ["spoken"]
    speaker.wait_for_speech()

    speaker.clear()
    assert "Replaying" in remote.hook(claude("UserPromptSubmit", prompt="/tts-replay"))
    speaker.wait_for_speech()

    remote.hook(stop("Should I deploy it to production?"))
    desk.settled(2)
    assert [(each["host"], each["state"]) for each in desk.status()["sessions"]] == [("devbox", "waiting")]
    remote.hook(claude("UserPromptSubmit", prompt="/tts-off"))
    eventually(lambda: not desk.status()["sessions"])
    assert desk.status()["on"]

    desk.run("off")
    remote.wait_for_problem("off at the desk")
    end(login)
    assert socket.exists()
    eventually(lambda: remote.status()["problems"] and not socket.exists())


def test_connect_explains_a_server_that_forbids_forwarding_or_is_not_there(machines, desk, remote):
    sshd = Sshd(machines, desk, remote, "AllowStreamLocalForwarding no")
    refused = desk.run("remote", "connect", "-p", sshd.port, "devbox", check=False)
    assert refused.returncode and "AllowStreamLocalForwarding" in refused.stderr
    sshd.stop()
    absent = desk.run("remote", "connect", "devbox", check=False)
    assert absent.returncode and "Connection refused" in absent.stderr


def test_a_container_is_heard_through_a_read_only_mount_across_a_restart_of_the_desk(machines, speaker, desk):
    stand_in = 'docker() { echo "$5"; }\n'
    source, target, mode = desk.shell(stand_in + documented("# On the host")).stdout.strip().split(":")
    container = machines.add("container")
    mount = container.home / target.lstrip("/") / "mount"
    mount.mkdir()
    container.prefix = in_namespaces(["--mount", "--net"], f"mount --bind -o {mode} {source} {mount}")
    container.shell(documented("# In the container").replace(f" {target}/", f" {mount}/"))
    container.hook(stop("The first task is done."))
    desk.settled(1)
    assert os.listdir(source) == ["desk.sock"]
    desk.run("daemon", "stop")
    container.hook(stop("The second task is done."))
    container.wait_for_problem("narrator daemon start")
    assert json.loads(desk.run("remote", "socket", "--json").stdout) == {"path": f"{source}/desk.sock"}
    assert [(row["host"], row["fate"]) for row in desk.settled(2)] == [("sandbox", "spoken")] * 2
    speaker.wait_for_speech()
