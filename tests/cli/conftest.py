import sys
from pathlib import Path

import pytest

from tests.support.machine import program
from tests.support.model_server import ModelServer


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as running:
        monkeypatch.setenv("OLLAMA_HOST", running.url)  # Or setup would ask the developer's own Ollama
        yield running


@pytest.fixture
def newcomer(narrator, speaker, home, monkeypatch):
    """A machine whose only agent is Codex, of which there is just the folder."""
    narrator.use_quick_voice()
    (home / "bin").mkdir()
    for found in (program("espeak-ng"), *Path(sys.executable).parent.glob("narrator*")):
        (home / "bin" / Path(found).name).symlink_to(found)
    monkeypatch.setenv("PATH", str(home / "bin"))
    (home / ".codex").mkdir()
    return narrator
