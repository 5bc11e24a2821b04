"""Decodes a pack's clip into sound that can sit beside speech."""

import io
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_CLIP_S = 30
MAX_SAMPLES_A_SECOND = 8 * 384_000  # Over all channels
MAX_SAMPLE = 2**31  # Some editors leave floats on the scale of integers
SPEECH_LEVEL = 0.1  # Kokoro's RMS while it speaks
PEAK_CEILING = 0.95
MAX_GAIN = 30  # Beyond this a clip is only hiss
_FRAME = SAMPLE_RATE // 50
_CONTAINERS = (b"RIFF", b"RIFX", b"RF64", b"OggS", b"fLaC", b"FORM", b"caff")


def decode(path: str | Path) -> NDArray[np.float32]:
    import soxr

    channels, rate = _read(Path(path))
    if not (np.abs(channels) <= MAX_SAMPLE).all():
        raise NarratorError(f"{path} holds damaged samples; record it again")
    samples = _mono(channels)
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


def _read(path: Path) -> tuple[NDArray[np.float32], int]:
    """A column for each channel, and the rate. The content decides the format, as packs misname their files."""
    if not os.path.isfile(path):
        raise NarratorError(f"{path} is missing")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise NarratorError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB; shorten it")
        content = path.read_bytes()
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None
    if decoded := (_read_container if content.startswith(_CONTAINERS) else _read_mp3)(content, path):
        return decoded
    raise NarratorError(f"{path} is not WAV, MP3, Ogg or FLAC audio, or is damaged; convert it")


def _read_container(content: bytes, path: Path) -> tuple[NDArray[np.float32], int] | None:
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            if file.samplerate * file.channels > MAX_SAMPLES_A_SECOND:
                raise NarratorError(f"{path} has too high a rate for its {file.channels} channels; convert it")
            # A header's length cannot be trusted.
            channels = file.read(MAX_CLIP_S * file.samplerate + 1, dtype="float32", always_2d=True)
            _check_length(len(channels) / file.samplerate, path)
            return channels, file.samplerate
    except soundfile.SoundFileError:
        return None


def _read_mp3(content: bytes, path: Path) -> tuple[NDArray[np.float32], int] | None:
    """soundfile cuts short a variable-rate MP3 that has no index, and refuses one with padding after its tag."""
    import miniaudio

    try:
        _check_length(miniaudio.mp3_get_info(content).duration, path)
        mp3 = miniaudio.mp3_read_f32(content)
    except miniaudio.MiniaudioError:
        return None
    return np.asarray(mp3.samples, np.float32).reshape(-1, mp3.nchannels), mp3.sample_rate


def _check_length(seconds: float, path: Path) -> None:
    if seconds > MAX_CLIP_S:
        raise NarratorError(f"{path} lasts over {MAX_CLIP_S} s; shorten it")


def _mono(channels: NDArray[np.float32]) -> NDArray[np.float32]:
    mixed: NDArray[np.float32] = channels.mean(axis=1)
    loudest = channels[:, np.abs(channels).sum(axis=0).argmax()]
    # Channels in opposite phase cancel out.
    return mixed if np.abs(mixed).sum() * 10 >= np.abs(loudest).sum() else loudest
