"""What the tests need from the machine, read before the environment is emptied."""

import importlib.util
import os
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache"
MODELS = Path(os.environ.get("NARRATOR_MODELS", CACHE / "models")).resolve()
UNDER_CI = bool(os.environ.get("CI"))
DOWNLOAD_SETTINGS = {
    name: value
    for name, value in os.environ.items()
    if name.upper().startswith(("HF_HUB_", "HF_ENDPOINT", "PIP_", "NPM_CONFIG_", "SSL_CERT_"))
    or name.endswith(("_CA_BUNDLE", "_CA_CERTS"))
}


def missing(what):
    (pytest.fail if UNDER_CI else pytest.skip)(f"needs {what}")


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin") or missing(f"the program {name}")


def module(name):
    return importlib.import_module(name) if importlib.util.find_spec(name) else missing(f"the Python package {name}")


def eventually(check, timeout_s=30):
    """The first true value of `check()`."""
    deadline = time.monotonic() + timeout_s
    while not (value := check()):
        assert time.monotonic() < deadline, f"still not true after {timeout_s} s"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
