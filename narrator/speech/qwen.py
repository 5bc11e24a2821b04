"""Qwen3-TTS: a named speaker, a described voice or a cloned one, as the model allows. It has no control of speed."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import soxr

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE
from narrator.speech import languages, weights
from narrator.speech.synthesizer import Samples

DEFAULT_SPEAKER = "ryan"
# The model makes 12.5 frames a second, and sometimes fails to stop. Chinese takes about 3 frames a character.
MAX_FRAMES_A_CHAR = 4
SPARE_FRAMES = 25
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


class Qwen:
    def __init__(self, settings: SpeechSettings) -> None:
        weights.prepare_hub(settings)
        folder = weights.folder(settings)
        import torch

        try:
            from qwen_tts import Qwen3TTSModel
        except OSError:  # Such as a torchaudio built for CUDA beside a torch that is not
            raise NarratorError("torchaudio does not match torch; install both from the same index") from None
        device = weights.device(settings)
        precision = torch.bfloat16 if device.startswith("cuda") else torch.float32
        try:
            self._tts = Qwen3TTSModel.from_pretrained(str(folder), device_map=device, dtype=precision)
        except (OSError, ValueError, TypeError) as error:
            raise NarratorError(
                f"{folder} is not a whole Qwen3-TTS model ({type(error).__name__}); fetch it again"
            ) from None
        self._kind = self._tts.model.tts_model_type
        known = languages.find(settings.language)
        wanted = known.name if known else settings.language or "auto"
        language = _one_of(wanted, self._tts.get_supported_languages(), "language")
        self._options = {"language": language, **self._voice_options(settings)}

    def warm(self, voice: str) -> None:
        list(self.stream("Hi.", voice, 1.0))

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        options = dict(self._options)
        if self._kind == "custom_voice":
            speakers = self._tts.get_supported_speakers()
            default = DEFAULT_SPEAKER if DEFAULT_SPEAKER in speakers else speakers[0]
            options["speaker"] = _one_of(voice or default, speakers, "speaker")
        generate = getattr(self._tts, "generate_voice_clone" if self._kind == "base" else f"generate_{self._kind}")
        # The library returns nothing until it has finished, so it gets a sentence at a time. `<|` opens its markup.
        for sentence in filter(str.strip, _SENTENCE_END.split(text.replace("<|", " "))):
            limit = SPARE_FRAMES + MAX_FRAMES_A_CHAR * len(sentence)
            (samples,), rate = generate(text=sentence, max_new_tokens=limit, **options)
            yield soxr.resample(samples.astype(np.float32), rate, SAMPLE_RATE).clip(-1, 1)

    def _voice_options(self, settings: SpeechSettings) -> dict[str, Any]:
        """Refuses what this model would ignore in silence."""
        if (self._kind == "base") != bool(settings.ref_audio):
            raise NarratorError(f"speech.ref_audio and a Base model, such as {weights.QWEN_CLONING}, need each other")
        if settings.instruct and (self._kind == "base" or self._tts.model.tts_model_size == "0b6"):
            raise NarratorError(
                f"this model takes no instruction; empty speech.instruct, or use {weights.QWEN_INSTRUCTED}"
            )
        if self._kind != "base":
            return {"instruct": settings.instruct}
        recording = str(weights.reference_audio(settings))
        try:
            prompt = self._tts.create_voice_clone_prompt(recording, settings.ref_text, not settings.ref_text)
        except Exception as error:  # Whichever of its decoders was tried last
            raise NarratorError(
                f"cannot read {recording} ({type(error).__name__}); use a WAV of a few seconds"
            ) from None
        return {"voice_clone_prompt": prompt}


def _one_of(wanted: str, known: list[str], what: str) -> str:
    if wanted.lower() not in known:
        raise NarratorError(f"this Qwen3-TTS model has no {what} {wanted[:40]!r}; it has {', '.join(known)}")
    return wanted.lower()
