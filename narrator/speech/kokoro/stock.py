"""The model as published: the reference for the fast path, and its stand-in."""

from pathlib import Path

from narrator.errors import NarratorError
from narrator.speech.kokoro.piece import Piece
from narrator.speech.kokoro.runtime import Session
from narrator.speech.synthesizer import Samples


class Stock:
    def __init__(self, path: Path) -> None:
        try:
            self._session = Session(path, shares_memory=False)
            # Other exports call it `tokens`.
            (self._tokens,) = set(self._session.inputs) - {"style", "speed"}
        except Exception:  # ONNX Runtime's errors share no other base
            raise NarratorError(f"{path} does not load as a Kokoro ONNX model. Check speech.model.") from None

    def whole(self, piece: Piece) -> Samples:
        return self._session(**{self._tokens: piece.tokens}, style=piece.style, speed=piece.speed)[0].ravel()
