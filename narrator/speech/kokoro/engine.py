"""Kokoro-82M on ONNX Runtime."""

from collections.abc import Iterator

import numpy as np
import onnxruntime

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, phonemes, voices
from narrator.speech.synthesizer import Samples


class Kokoro:
    def __init__(self, settings: SpeechSettings) -> None:
        self._settings = settings
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(files.model_path(settings), options)

    def warm(self, voice: str) -> None:
        list(self.stream("Hi.", voice, 1.0))

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        voice = voices.check(voice)
        styles = np.fromfile(files.voice_path(self._settings, voice), np.float32).reshape(-1, 1, 256)
        for index, piece in enumerate(phonemes.split(phonemes.phonemize(text, voices.language_of(voice).code), 150)):
            inputs = {
                "input_ids": np.array([phonemes.tokenize(piece)]),
                "style": styles[len(piece) - 1],
                "speed": np.array([speed], np.float32),
            }
            samples = self._session.run(None, inputs)[0].ravel().clip(-1, 1)
            yield samples if index else samples[max(0, int(np.argmax(np.abs(samples) > 0.005)) - 240) :]
