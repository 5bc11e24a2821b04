import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from narrator.cli.install import app


@pytest.fixture
def fake_program(home, monkeypatch):
    """Puts a shell script on a PATH that has none of the machine's own agents."""
    (home / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{home}/bin{os.pathsep}{Path(sys.executable).parent}")

    def write(name, script):
        (home / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (home / "bin" / name).chmod(0o755)

    return write


@pytest.fixture
def run(fake_program):
    """A command's output. Its NarratorError is raised."""
    fake_program("claude", "echo '2.1.358 (Claude Code)'")
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).output
