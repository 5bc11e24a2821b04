"""Turns speech back into words."""

import functools

import numpy as np
import soxr

from tests.support.machine import CACHE, module


@functools.cache
def _whisper():
    module("torch")
    transformers = module("transformers")
    options = {"pretrained_model_name_or_path": "openai/whisper-base", "cache_dir": CACHE / "whisper"}
    return (
        transformers.WhisperProcessor.from_pretrained(**options),
        transformers.WhisperForConditionalGeneration.from_pretrained(**options),
    )


def transcribe(samples, rate=24_000):
    """Up to 30 seconds of English, in lower case."""
    processor, model = _whisper()
    audio = np.pad(soxr.resample(samples, rate, 16_000), 4000)
    features = processor(audio, sampling_rate=16_000, return_tensors="pt").input_features
    tokens = model.generate(features, language="en", task="transcribe")
    return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip().lower()
