from pathlib import Path

import pytest

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, prepared


@pytest.fixture
def published():
    """The suite's own files, with af_bella prepared."""
    files.fetch(SpeechSettings())
    assert prepared.prepare(SpeechSettings(), "af_bella") == ""
    return prepared.Prepared(files.model_path(SpeechSettings()))


@pytest.fixture
def models(published, home, monkeypatch):
    """A models folder that a test may spoil. It has the model and two voices, and nothing derived."""
    folder = home / "models/kokoro"
    (folder / "voices").mkdir(parents=True)
    (folder / "model.onnx").symlink_to(published.model)
    for voice in ("af_bella", "bm_george"):
        (folder / f"voices/{voice}.bin").write_bytes(files.voice_path(SpeechSettings(), voice).read_bytes())
    monkeypatch.setenv("NARRATOR_MODELS", str(folder.parent))
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:0")
    return folder


@pytest.fixture
def derived(published, models):
    """The same, with a copy of what was derived."""
    source = published.graphs().parent
    for path in (*source.glob("graphs/*"), source / "af_bella.npz"):
        copy = Path(models, source.name, path.relative_to(source))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())
    return models / source.name
