"""Kokoro-82M on ONNX Runtime: the fast path for a voice that is prepared, and the stock graph until then."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Lock

import numpy as np

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, pacing, phonemes, piece, voices
from narrator.speech.kokoro.fast import Fast
from narrator.speech.kokoro.piece import Chunk, Piece
from narrator.speech.kokoro.prepared import Prepared
from narrator.speech.kokoro.runtime import Array, give_back_memory
from narrator.speech.kokoro.statistics import Predictor
from narrator.speech.kokoro.stock import Stock
from narrator.speech.synthesizer import Samples

_REHEARSAL = "This sentence is here to warm the voice up."


class Kokoro:
    def __init__(self, settings: SpeechSettings) -> None:
        self._settings = settings
        self._prepared = Prepared(files.model_path(settings))
        self._styles: dict[str, Array] = {}
        self._predictors: dict[str, Predictor] = {}
        self._stock: Stock | None = None
        self._fast: Fast | None = None
        self._loading = Lock()
        self._preparing = ThreadPoolExecutor(1, "prepare")
        self._attempted: set[str] = set()
        if not self._load_fast():
            self._load_stock()

    def warm(self, voice: str) -> None:
        list(self.stream(_REHEARSAL if self._predictor(voices.check(voice)) else "Hi.", voice, 1.0))

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        voice = voices.check(voice)
        if voice not in self._styles:
            self._styles[voice] = np.fromfile(files.voice_path(self._settings, voice), np.float32)
        spellings = piece.divide(phonemes.phonemize(text, voices.language_of(voice).code), speed)
        try:
            yield from pacing.paced(
                self._chunks([Piece.of(each, self._styles[voice], speed) for each in spellings], voice)
            )
        finally:
            give_back_memory()
            # Only now, so as not to compete with the speech.
            if not self._settings.exact and voice not in self._predictors and voice not in self._attempted:
                self._attempted.add(voice)
                self._preparing.submit(self._prepare, voice)

    def _chunks(self, pieces: list[Piece], voice: str) -> Iterator[Chunk]:
        predictor = self._predictor(voice)
        for index, this in enumerate(pieces):
            later_s = [each.likely_s for each in pieces[index + 1 :]]
            if predictor and self._fast:
                chunks = self._fast.chunks(this, predictor)
                later_s = [1.0] * round(sum(later_s))
            else:
                chunks = piece.at_once(self._load_stock().whole, this)
            for chunk in piece.trimmed(chunks, this):
                yield replace(chunk, ahead_s=(*chunk.ahead_s, *later_s))

    def _predictor(self, voice: str) -> Predictor | None:
        if voice not in self._predictors and (predictor := self._prepared.predictor(voice)) and self._load_fast():
            self._predictors[voice] = predictor
            self._stock = None  # It holds more memory than all the rest
        return self._predictors.get(voice)

    def _load_fast(self) -> Fast | None:
        with self._loading:
            if not self._fast and not self._settings.exact and (folder := self._prepared.graphs()):
                with contextlib.suppress(Exception):  # ONNX Runtime's errors share no other base
                    self._fast = Fast(folder)
        return self._fast

    def _load_stock(self) -> Stock:
        self._stock = stock = self._stock or Stock(self._prepared.model)
        return stock

    def _prepare(self, voice: str) -> None:
        self._prepared.make(voice, files.voice_path(self._settings, voice), in_background=True)
        self._predictor(voice)
        give_back_memory()
