import pytest

from tests.speech.speech_server import SpeechServer


@pytest.fixture
def server():
    running = SpeechServer()
    yield running
    running.close()
