"""Keeps the daemon running from login on: a systemd user unit, or a launchd agent on macOS."""

import os
import plistlib
import subprocess
import sys
from pathlib import Path

from narrator.errors import NarratorError
from narrator.install.changes import OWNED_MARK, Plan
from narrator.install.programs import carried_variables, script

UNIT = "narrator.service"
LABEL = "agent-narrator.daemon"
_XDG_VARIABLES = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
_MANAGER_TIMEOUT_S = 60


def path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / UNIT


def plan(wanted: bool) -> Plan:
    # Service managers give a bare PATH, on which the daemon would not find players or speech programs.
    environment = {**carried_variables(*_XDG_VARIABLES), "PATH": os.environ.get("PATH", os.defpath)}
    render = launchd_agent if sys.platform == "darwin" else systemd_unit
    planned = Plan(path().parent)
    planned.put_unless_users(path(), render(script("narrator"), environment) if wanted else None)
    return planned


def start() -> None:
    if sys.platform == "darwin":
        _manage("launchctl", "bootout", f"gui/{os.getuid()}/{LABEL}", may_fail=True)
        _manage("launchctl", "bootstrap", f"gui/{os.getuid()}", str(path()))
    else:
        for action in (["daemon-reload"], ["enable", UNIT], ["restart", UNIT]):
            _manage("systemctl", "--user", *action)


def stop() -> None:
    """A service that was never started is no fault."""
    if sys.platform == "darwin":
        _manage("launchctl", "bootout", f"gui/{os.getuid()}/{LABEL}", may_fail=True)
    else:
        _manage("systemctl", "--user", "disable", "--now", UNIT, may_fail=True)


def systemd_unit(program: str, environment: dict[str, str]) -> str:
    variables = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in environment.items())
    # Through `sh`, since systemd refuses a program whose own path has a quote or a backslash.
    return f"""\
# {OWNED_MARK}
[Unit]
Description=narrator, the voice of your coding agents
After=pipewire-pulse.service pulseaudio.service
ConditionFileIsExecutable={program.replace("%", "%%")}

[Service]
ExecStart=/bin/sh -c 'exec "$$0" daemon run' {_quoted(program).replace("$", "$$")}
{variables}Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
"""


def launchd_agent(program: str, environment: dict[str, str]) -> str:
    agent = {
        "Label": LABEL,
        "ProgramArguments": [program, "daemon", "run"],
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ProcessType": "Interactive",  # Otherwise launchd throttles it, and speech stutters
    }
    return f"{plistlib.dumps(agent).decode()}<!-- {OWNED_MARK} -->\n"


def _quoted(word: str) -> str:
    return '"' + word.translate(str.maketrans({"\\": r"\\", '"': r"\"", "%": "%%", "\n": r"\n"})) + '"'


def _manage(*command: str, may_fail: bool = False) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_MANAGER_TIMEOUT_S)
        fault = (done.stderr.strip() or f"status {done.returncode}") if done.returncode else ""
    except (OSError, subprocess.TimeoutExpired) as error:
        fault = str(error)
    if fault and not may_fail:
        raise NarratorError(
            f"{path()} is in place, but `{' '.join(command)}` failed: {fault}\n"
            "Run this again in a login session. Without the service, an agent's first event starts the daemon."
        )
