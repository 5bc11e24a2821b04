"""narrator installed as users install it, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.machine import CACHE, ROOT, missing, module, program

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
TOOLS = Path(sys.executable).parent


def run(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


@pytest.fixture(autouse=True)
def installers(home, monkeypatch):
    module("uv")
    folders = {"UV_CACHE_DIR": CACHE / "uv", "PIP_CACHE_DIR": CACHE / "pip", "UV_TOOL_BIN_DIR": home / "bin"}
    for name, value in {**folders, "PIPX_BIN_DIR": home / "bin", "UV_PYTHON_DOWNLOADS": "never"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(home)


@pytest.fixture
def source(home):
    """A repository of the working tree, with none of what git ignores."""
    git = [program("git"), "-c", f"safe.directory={ROOT}", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for name in run(*git, "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (home / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, home / "source" / name)
    for step in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        run(*git, *step, cwd=home / "source")
    return home / "source"


def built(source, kind):
    run(TOOLS / "uv", "build", f"--{kind}", "--out-dir", source.parent / "dist", source)
    return next((source.parent / "dist").glob("agent_narrator-*"))


def python(version):
    """From the PATH, or from pyenv."""
    pyenv = Path(sys.base_prefix).parent.glob(f"{version}.*/bin/python")
    for path in filter(None, [*pyenv, shutil.which(f"python{version}")]):
        if not subprocess.run([path, "-V"], capture_output=True).returncode:
            return path
    return missing(f"Python {version}")


def assert_it_works(narrator, speaker, home, source, monkeypatch):
    shutil.rmtree(source)
    monkeypatch.setenv("PATH", f"{home}/bin:{os.defpath}")
    assert "narrator says" in narrator.run("demo").stdout
    assert len(speaker.recording()) > 100_000
    assert [row["fate"] for row in narrator.history()] == ["spoken"]
    narrator.run("install", "claude", "--yes")
    assert (home / ".claude/commands/tts-off.md").is_file()
    assert str(TOOLS) not in (home / ".claude/settings.json").read_text()
    assert "Narration off" in narrator.hook({"hook_event_name": "UserPromptSubmit", "prompt": "/tts-off"})
    [package] = home.glob("**/site-packages/narrator")
    for folder, shipped in (("prompts", package / "prompts"), ("narrator/room", package / "room")):
        names = {path.name for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"}
        assert names <= {path.name for path in shipped.rglob("*")}


def test_a_wheel_through_pipx_on_3_11(narrator, speaker, home, source, monkeypatch):
    run(TOOLS / "pipx", "install", "--python", python("3.11"), built(source, "wheel"))
    assert_it_works(narrator, speaker, home, source, monkeypatch)


def test_an_sdist_through_uv_on_3_12_in_a_long_path_with_accents(narrator, speaker, home, source, monkeypatch):
    monkeypatch.setenv("UV_TOOL_DIR", str(home / ("outils très longs 工具 " * 6).strip()))
    run(TOOLS / "uv", "tool", "install", "--python", python("3.12"), built(source, "sdist"))
    assert_it_works(narrator, speaker, home, source, monkeypatch)


def test_a_git_url_through_uv_on_3_13(narrator, speaker, home, source, monkeypatch):
    run(TOOLS / "uv", "tool", "install", "--python", python("3.13"), f"git+file://{source}")
    assert_it_works(narrator, speaker, home, source, monkeypatch)


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_every_dependency_has_a_wheel_for_macos_on_arm(monkeypatch, version):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "14.0")
    platform = ["--python-platform", "aarch64-apple-darwin", "--python-version", version]
    only_wheels = ["--only-binary", ":all:", "--no-binary", "docopt"]  # Which is pure Python, and needs no compiler
    resolved = run(TOOLS / "uv", "pip", "compile", ROOT / "pyproject.toml", "--extra", "mqtt", *platform, *only_wheels)
    assert "onnxruntime==" in resolved
