"""Kokoro-82M through the `kokoro` package, for CUDA and Apple GPUs.

The package's own pipeline is left out: it installs a spaCy model with pip on first use, whatever the settings say.
With narrator's phonemes, both Kokoro engines also pronounce alike.
"""

import os
from collections.abc import Iterator

import numpy as np

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech import weights
from narrator.speech.kokoro import phonemes, voices
from narrator.speech.synthesizer import Samples

CONFIG, MODEL = "config.json", "kokoro-v1_0.pth"
PIECE_PHONEMES = 150
AUDIBLE = 0.005
LEAD_IN_SAMPLES = 240


class KokoroTorch:
    def __init__(self, settings: SpeechSettings) -> None:
        weights.prepare_hub(settings)
        self._folder = weights.folder(settings, [CONFIG, MODEL, "voices/*.pt"])
        files = {"config": self._file(CONFIG), "model": self._file(MODEL)}
        os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")  # Apple's GPUs lack some of its operators
        from kokoro import KModel

        self._model = KModel(repo_id=weights.KOKORO, **files).to(weights.device(settings)).eval()

    def warm(self, voice: str) -> None:
        list(self.stream("Hi.", voice, 1.0))

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        import torch

        styles = torch.load(self._file(f"voices/{voices.check(voice)}.pt"), map_location="cpu", weights_only=True)
        spoken = phonemes.phonemize(text, voices.language_of(voice).code)
        for index, piece in enumerate(phonemes.split(spoken, PIECE_PHONEMES)):
            samples = self._model(piece, styles[len(piece) - 1], speed).numpy().clip(-1, 1)
            # The model opens with 0.4 s of silence, which between pieces is the pause.
            start = 0 if index else int(np.argmax(np.abs(samples) > AUDIBLE)) - LEAD_IN_SAMPLES
            yield samples[max(0, start) :]

    def _file(self, name: str) -> str:
        if not (path := self._folder / name).is_file():
            raise NarratorError(f"{path} is missing; copy it from huggingface.co/{weights.KOKORO}")
        return str(path)
