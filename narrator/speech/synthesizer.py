"""The seam between narrator and its speech engines."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # Mono, at events.SAMPLE_RATE, from -1 to 1


class Synthesizer(Protocol):
    """Built from `SpeechSettings`, and used from one thread. An empty voice means the engine's default."""

    def warm(self, voice: str) -> None:
        """Do whatever would otherwise slow this voice's first briefing."""

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        """Speak text that `speakable` has prepared. The caller may stop early."""
