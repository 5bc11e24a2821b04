import pytest

from tests.support.speaker import VirtualSpeaker


@pytest.fixture
def speaker(home, monkeypatch):
    virtual = VirtualSpeaker(home)
    monkeypatch.setenv("PULSE_SERVER", virtual.env["PULSE_SERVER"])
    monkeypatch.delenv("ALSA_CONFIG_PATH")
    yield virtual
    virtual.stop()
