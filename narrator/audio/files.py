"""Writing audio for users to keep."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE

FORMATS = ("wav", "flac", "ogg", "mp3")


def format_of(path: str | Path) -> str:
    name = Path(path).suffix.lower().lstrip(".") or "wav"
    if name not in FORMATS:
        raise NarratorError(f"cannot write .{name} audio; end the file's name with .wav, .flac, .ogg or .mp3")
    return name


def encode(samples: NDArray[np.float32], format_name: str = "wav") -> bytes:
    import soundfile

    encoded = io.BytesIO()
    with soundfile.SoundFile(encoded, "w", SAMPLE_RATE, 1, format=format_name) as file:
        # The Vorbis encoder overflows the stack on one long write.
        for start in range(0, len(samples), SAMPLE_RATE):
            file.write(np.clip(samples[start : start + SAMPLE_RATE], -1, 1))
    return encoded.getvalue()


def write(path: str | Path, samples: NDArray[np.float32]) -> None:
    try:
        Path(path).write_bytes(encode(samples, format_of(path)))
    except OSError as error:
        raise NarratorError(f"cannot write {path}: {error.strerror}") from None
