"""Every test runs in a scratch home, with an emptied environment."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.machine import DOWNLOAD_SETTINGS, MODELS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
pytest_plugins = ["tests.support.fixtures"]


@pytest.fixture(autouse=True)
def home(monkeypatch):
    """Short, unlike tmp_path, so that sockets fit inside it."""
    folder = Path(tempfile.mkdtemp(prefix="nt-", dir="/tmp"))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for name in list(os.environ):
        if name not in DOWNLOAD_SETTINGS and not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    scratch = {"HOME": folder, "NARRATOR_HOME": folder / "narrator", "NARRATOR_MODELS": MODELS}
    # With no sound server named, a test would play through the developer's own speakers.
    (folder / "alsa.conf").write_text("pcm.default { type pulse }\n")
    silent = {"PULSE_SERVER": f"unix:{folder}/no-sound-server", "ALSA_CONFIG_PATH": folder / "alsa.conf"}
    for name, value in {**scratch, **silent, "PATH": path, "LANG": "C.UTF-8"}.items():
        monkeypatch.setenv(name, str(value))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
