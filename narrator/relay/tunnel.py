"""Forwards the desk's socket to another machine, with the user's own ssh."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NoReturn

from narrator import launch
from narrator.errors import NarratorError
from narrator.relay import desk

REMOTE_FOLDER = ".narrator-desk"
MAX_RETRY_S = 30
# Clears the way, since sshd will not replace the last tunnel's socket. `cat` then lasts as long as this process does.
_PREPARE = (
    f"sh -c 'umask 077 && mkdir -p ~/{REMOTE_FOLDER} && cd ~/{REMOTE_FOLDER} && rm -f desk.sock"
    ' && echo && echo "narrator-socket $PWD/desk.sock" && exec cat\''
)
_READY = re.compile(r"narrator-socket (/[^\[\]$\\]+)")  # Nothing that ssh would read as more than a path
_OPTIONS = (
    "ControlMaster=yes", "ControlPersist=no", "RequestTTY=no", "RemoteCommand=none", "ClearAllForwardings=yes",
    "ServerAliveInterval=15", "ServerAliveCountMax=3", "ConnectTimeout=20",
)  # fmt: skip


def keep_open(ssh_arguments: Sequence[str], tell: Callable[[str], None]) -> NoReturn:
    """A first attempt that fails is an error. Once the tunnel has worked, it is opened again whenever it drops."""
    if not _hold(ssh_arguments, tell):
        raise NarratorError("ssh could not open the tunnel; check that plain `ssh` works with the same arguments")
    retry_s = 1
    while True:
        tell(f"The tunnel is down; trying again in {retry_s} s.")
        time.sleep(retry_s)
        retry_s = 1 if _hold(ssh_arguments, tell) else min(2 * retry_s, MAX_RETRY_S)


def _hold(ssh_arguments: Sequence[str], tell: Callable[[str], None]) -> bool:
    """One login, until it ends. False if it never carried the socket."""
    was_open = False
    with tempfile.TemporaryDirectory(prefix="narrator-", dir="/tmp") as folder:  # Short enough for a socket
        control = os.path.join(folder, "ssh")
        command = ["ssh", "-S", control, *(f"-o{option}" for option in _OPTIONS), *ssh_arguments, _PREPARE]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, errors="replace") as ssh:
            try:
                for line in map(str.strip, ssh.stdout or ()):
                    if not was_open and (ready := _READY.fullmatch(line)):
                        _forward(control, ready[1])
                        was_open = True
                        tell(f"Connected. On that machine, remote.socket must be ~/{REMOTE_FOLDER}/desk.sock.")
                    elif line.startswith("connect to ") and was_open:
                        launch.start_daemon()  # ssh found none here. As with a hook, an event starts it.
                    elif line:
                        tell(line)
            finally:
                ssh.terminate()
    return was_open


def _forward(control: str, remote_path: str) -> None:
    """Through the login that is already open, so that a password or a key's touch is asked for once."""
    command = ["ssh", "-F", os.devnull, "-S", control, "-O", "forward", "-R"]
    sockets = f"[{remote_path}]:[{desk.socket_path()}]".replace("%", "%%")
    if subprocess.run([*command, sockets, "unused"], capture_output=True).returncode:
        raise NarratorError(
            f"the server would not listen on {remote_path}; "
            "its sshd_config must leave AllowStreamLocalForwarding and AllowTcpForwarding on"
        )
