import os
import plistlib
import subprocess
import sys

import pytest

from narrator.errors import NarratorError
from narrator.install import service
from tests.support.machine import program

ODD_NAMES = ["plain", "with space é", 'it\'s "100%" $HOME a=b', "back\\slash <&>"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs systemd")
@pytest.mark.parametrize("name", ODD_NAMES)
def test_systemd_accepts_the_unit(name, home):
    narrator = home / name / "narrator"
    narrator.parent.mkdir()
    narrator.touch(0o755)
    unit = home / service.UNIT
    unit.write_text(service.systemd_unit(str(narrator), {"NARRATOR_HOME": str(narrator.parent)}))

    def analyze(*arguments):
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(home)}
        command = [program("systemd-analyze"), "--user", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    verified = analyze("verify", unit)
    assert (verified.returncode, service.UNIT in verified.stderr) == (0, False), verified.stderr


@pytest.mark.parametrize("name", ODD_NAMES)
def test_the_launchd_agent_is_a_property_list(name):
    agent = plistlib.loads(service.launchd_agent(f"/{name}/narrator", {"NARRATOR_HOME": f"/{name}"}).encode())
    assert agent["ProgramArguments"] == [f"/{name}/narrator", "daemon", "run"]
    assert agent["EnvironmentVariables"] == {"NARRATOR_HOME": f"/{name}"}
    assert agent["RunAtLoad"]


@pytest.mark.parametrize(
    ("platform", "manager", "file", "starts", "stops"),
    [
        ("linux", "systemctl", ".config/systemd/user/narrator.service", "--user enable", "--user disable --now"),
        ("darwin", "launchctl", "Library/LaunchAgents/agent-narrator.daemon.plist", "bootstrap gui/", "bootout gui/"),
    ],
)
def test_install_and_uninstall(platform, manager, file, starts, stops, home, run, fake_program, monkeypatch):
    """The service manager is a stand-in that notes its arguments."""
    monkeypatch.setattr(sys, "platform", platform)
    fake_program(manager, f'echo "$@" >> {home}/calls')
    shown = run("service", "install", "--dry-run")
    assert not (home / file).exists()
    run("service", "install")
    assert (home / file).read_text() in shown
    assert os.environ["NARRATOR_HOME"] in shown
    assert starts in (home / "calls").read_text()
    run("service", "uninstall")
    assert stops in (home / "calls").read_text().splitlines()[-1]
    assert not (home / file).exists()
    assert "no service" in run("service", "uninstall")


def test_a_manager_that_fails_is_quoted(run, fake_program):
    for manager in ("systemctl", "launchctl"):
        fake_program(manager, "echo 'Failed to connect to bus' >&2; exit 1")
    with pytest.raises(NarratorError, match=r"is in place, but .* Failed to connect to bus"):
        run("service", "install")
