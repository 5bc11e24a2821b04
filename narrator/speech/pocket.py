"""Kyutai's Pocket TTS. It has no control of speed."""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE
from narrator.speech import weights
from narrator.speech.synthesizer import Samples


class Pocket:
    def __init__(self, settings: SpeechSettings) -> None:
        weights.prepare_hub(settings)
        from pocket_tts import TTSModel
        from pocket_tts.default_parameters import get_default_voice_for_language

        self._settings = settings
        source = _source(settings)
        self._default_voice = get_default_voice_for_language(source.get("language"), source.get("config"))
        self._states: dict[str, Any] = {}
        try:
            self._model = TTSModel.load_model(**source)
        except Exception as error:  # The hub's, the parser's or PyTorch's
            raise self._failure("its model", error) from None
        if settings.device.lower() != "auto":  # It is made for CPUs
            self._model.to(weights.device(settings))

    def warm(self, voice: str) -> None:
        self._state(voice)

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        stop = threading.Event()
        chunks = self._model.generate_audio_stream(self._state(voice), text, stop=stop)
        resampler = soxr.ResampleStream(self._model.sample_rate, SAMPLE_RATE, 1, dtype="float32")
        try:
            for chunk in chunks:
                yield resampler.resample_chunk(chunk.float().cpu().numpy()).clip(-1, 1)
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True).clip(-1, 1)
        finally:
            # The library's threads must have ended before it is used again.
            stop.set()
            list(chunks)

    def _state(self, voice: str) -> Any:
        if voice not in self._states:
            # The library would take any other text for a file or an address to fetch.
            if not re.fullmatch(r"\w*", voice):
                raise NarratorError("a Pocket TTS voice is a name such as alba; a recording goes in speech.ref_audio")
            recording = weights.reference_audio(self._settings) if self._settings.ref_audio else None
            prompt = recording or voice.lower() or self._default_voice
            try:
                self._states[voice] = self._model.get_state_for_audio_prompt(prompt, truncate=True)
            except Exception as error:
                raise self._failure(f"the voice {str(prompt)[:200]!r}", error) from None
        return self._states[voice]

    def _failure(self, what: str, error: Exception) -> NarratorError:
        fix = "check the network" if self._settings.downloads else "speech.downloads is false"
        return NarratorError(
            f"Pocket TTS cannot load {what} ({type(error).__name__}); check speech.model, voice and speech.ref_audio. "
            f"Cloning needs access to huggingface.co/kyutai/pocket-tts. If files are missing: {fix}"
        )


def _source(settings: SpeechSettings) -> dict[str, str]:
    """`speech.model` is a YAML file of the library's, or the name of one that it ships."""
    from pocket_tts.utils.config import CONFIGS_DIR

    if settings.model and (path := weights.local_path(settings.model)).is_file():
        # The library fetches plain addresses by itself, past the hub's offline switch.
        if not settings.downloads and re.search(rb"(?m)^[^#\n]*https?://", path.read_bytes()):
            raise NarratorError(f"{path} names files to download, and speech.downloads is false; name local ones")
        return {"config": str(path)}
    shipped = sorted(file.stem for file in Path(CONFIGS_DIR).glob("*.yaml"))
    if (name := (settings.model or settings.language or "english").lower()) not in shipped:
        raise NarratorError(
            f"Pocket TTS has no model {name!r}; set speech.model to a YAML file or one of {', '.join(shipped)}"
        )
    return {"language": name}
