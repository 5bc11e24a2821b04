"""Decodes a pack's clip into sound that can sit beside speech."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_CLIP_S = 30
MAX_RATE_HZ = 384_000
SPEECH_LEVEL = 0.1  # Kokoro's RMS while it speaks
PEAK_CEILING = 0.95
MAX_GAIN = 30  # Beyond this a clip is only hiss
_FRAME = SAMPLE_RATE // 50


def decode(path: str | Path) -> NDArray[np.float32]:
    import soxr

    samples, rate = _read(path)
    if not np.isfinite(samples).all():
        raise NarratorError(f"{path} holds damaged samples; record it again")
    if not samples.size or np.ptp(samples) == 0:
        raise NarratorError(f"{path} is silent; record it again")
    # Old 8-bit clips often sit off centre, which would count as loudness and click.
    return match_loudness(soxr.resample(samples - samples.mean(), rate, SAMPLE_RATE))


def level(samples: NDArray[np.float32]) -> float:
    """RMS over the 20 ms frames within 20 dB of the loudest, so that pauses do not count."""
    padded = np.pad(samples.astype(np.float64), (0, _FRAME - len(samples) % _FRAME))
    power = np.square(padded).reshape(-1, _FRAME).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean()))


def match_loudness(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    if not samples.any():
        return samples
    gain = min(SPEECH_LEVEL / level(samples), PEAK_CEILING / float(np.abs(samples).max()), MAX_GAIN)
    return (samples * gain).astype(np.float32)


def without_trailing_silence(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    audible = np.flatnonzero(np.abs(samples) > SPEECH_LEVEL / 30)
    return samples[: audible[-1] + 3 * _FRAME] if audible.size else samples


def _read(path: str | Path) -> tuple[NDArray[np.float32], int]:
    import soundfile

    if not os.path.isfile(path):
        raise NarratorError(f"{path} is missing")
    try:
        if os.path.getsize(path) > MAX_FILE_BYTES:
            raise NarratorError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB; shorten it")
        with open(path, "rb") as opened, soundfile.SoundFile(opened.fileno(), closefd=False) as file:
            if file.samplerate > MAX_RATE_HZ or file.channels > 8:
                raise NarratorError(f"{path} has over 8 channels or a rate over {MAX_RATE_HZ} Hz; convert it")
            limit = MAX_CLIP_S * file.samplerate
            channels = file.read(limit + 1, dtype="float32", always_2d=True)
            if len(channels) > limit:
                raise NarratorError(f"{path} lasts over {MAX_CLIP_S} s; shorten it")
            return _mono(channels), file.samplerate
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None
    except soundfile.SoundFileError:
        raise NarratorError(f"{path} is not WAV, MP3, Ogg or FLAC audio, or is damaged; convert it") from None


def _mono(channels: NDArray[np.float32]) -> NDArray[np.float32]:
    mixed: NDArray[np.float32] = channels.mean(axis=1)
    loudest = channels[:, np.abs(channels).sum(axis=0).argmax()]
    # Channels in opposite phase cancel out.
    return mixed if np.abs(mixed).sum() * 10 >= np.abs(loudest).sum() else loudest
