import contextlib

import pytest

from narrator import client
from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, prepared
from tests.support.product import Product
from tests.support.speaker import VirtualSpeaker


@pytest.fixture
def speaker(home, monkeypatch):
    virtual = VirtualSpeaker(home)
    monkeypatch.setenv("PULSE_SERVER", virtual.env["PULSE_SERVER"])
    monkeypatch.delenv("ALSA_CONFIG_PATH")
    yield virtual
    virtual.stop()


@pytest.fixture
def narrator(home):
    files.fetch(SpeechSettings())
    for voice in ("af_bella", "af_sarah"):  # Or each daemon would start on them, and be stopped half way
        prepared.prepare(SpeechSettings(), voice)
    yield Product()
    with contextlib.suppress(OSError):
        client.stop_daemon()
