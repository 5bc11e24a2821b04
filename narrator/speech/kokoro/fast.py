"""Runs the graphs derived from the model, which can start speaking long before a sentence is finished."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from narrator.events import SAMPLE_RATE
from narrator.speech.kokoro import statistics
from narrator.speech.kokoro.piece import Chunk, Piece, at_once
from narrator.speech.kokoro.runtime import Array, Session
from narrator.speech.synthesizer import Samples

FRAME = 300  # Samples
_FRAME_S = FRAME / SAMPLE_RATE
# Frames on each side of a window, for the vocoder's first stage and for its second.
_CONTEXT, _LATE_CONTEXT = 4, 1
_FIRST_WINDOW, _GROWTH, _MAX_WINDOW = 12, 1.6, 96
_BLEND = np.linspace(0, 1, 120, dtype=np.float32)
_SILENT_ENERGY = -4.5
_LEAD_FRAMES, _TAIL_FRAMES = 2, 16


@dataclass(frozen=True)
class Plan:
    """All that the vocoder needs for one piece."""

    frames: Array
    pitch: Array
    energy: Array
    gain: Array
    offset: Array
    description: list[Array]

    def audible_span(self) -> tuple[int, int]:
        loud = np.flatnonzero(self.energy > _SILENT_ENERGY)
        if not loud.size:
            return 0, len(self.frames)
        return max(int(loud[0]) - _LEAD_FRAMES, 0), min(int(loud[-1]) + _TAIL_FRAMES, len(self.frames))


def window_edges(start: int, stop: int) -> list[int]:
    """Small windows come sooner, and large ones waste less on context. The second has the least time to spare."""
    edges, size = [start], float(_FIRST_WINDOW)
    while edges[-1] + size * 1.25 < stop:
        edges.append(edges[-1] + int(size))
        size = min(size * _GROWTH, _MAX_WINDOW) if len(edges) > 2 else size
    return [*edges, stop]


class Fast:
    def __init__(self, folder: Path) -> None:
        self._prosody = Session(folder / "prosody.onnx")
        self._decoder = Session(folder / "decoder.onnx")
        self._oscillator = Session(folder / "oscillator.onnx", parallel=False)
        self._analyser = Session(folder / "analyser.onnx", parallel=False)
        self._vocoder = Session(folder / "vocoder.onnx")

    def plan(self, piece: Piece) -> Plan:
        text, delivery, pitch = self._prosody(input_ids=piece.tokens, style=piece.style, speed=piece.speed)
        energy, frames, gain, offset = self._decoder(text=text, delivery=delivery, pitch=pitch, style=piece.style)
        description = statistics.describe(frames, pitch.ravel(), energy, piece.style)
        return Plan(frames, pitch, energy, gain, offset, description)

    def measure(self, plan: Plan) -> list[Array]:
        """The samples, and the vocoder's means and deviations."""
        (wave,) = self._oscillator(pitch=plan.pitch)
        (source,) = self._analyser(wave=wave)
        span = {"first": np.array([0]), "last": np.array([len(plan.frames)])}
        norms = {"gain": plan.gain, "offset": plan.offset, "measuring": np.array(True)}
        return self._vocoder(frames=plan.frames, source=source, **span, **norms)

    def whole(self, piece: Piece) -> Samples:
        return self.measure(self.plan(piece))[0]

    def chunks(self, piece: Piece, predictor: statistics.Predictor) -> Iterator[Chunk]:
        """A short piece's statistics are hard to predict, and quick to measure."""
        return at_once(self.whole, piece) if piece.is_short else self.windows(piece, predictor)

    def windows(self, piece: Piece, predictor: statistics.Predictor) -> Iterator[Chunk]:
        """The same timeline as `whole` gives. The silence at each end is not computed."""
        plan = self.plan(piece)
        mean, deviation = predictor.predict(plan.description)
        gain = plan.gain / deviation
        norms = {"gain": gain, "offset": plan.offset - mean * gain, "measuring": np.array(False)}
        total = len(plan.frames)
        edges = window_edges(*plan.audible_span())
        wave = np.zeros((1, 0), np.float32)
        overlap = np.zeros(len(_BLEND), np.float32)
        for index, (start, stop) in enumerate(pairwise(edges)):
            began = time.monotonic()
            left, right = max(start - _CONTEXT, 0), min(stop + _CONTEXT, total)
            first, last = max(start - _LATE_CONTEXT, 0), min(stop + _LATE_CONTEXT, total)
            if wave.shape[1] < min(right + 1, total) * FRAME:
                # The phase is a running sum, so the wave always starts from the beginning.
                (wave,) = self._oscillator(pitch=plan.pitch[..., : 4 * right if index else right + 1])
            (source,) = self._analyser(wave=wave[:, left * FRAME : right * FRAME])
            span = {"first": np.array([first - left]), "last": np.array([last - left])}
            computed = self._vocoder(frames=plan.frames[left:right], source=source, **span, **norms)[0]
            samples, beyond = np.split(computed[(start - first) * FRAME :], [(stop - start) * FRAME])
            samples[: len(_BLEND)] = overlap + (samples[: len(_BLEND)] - overlap) * _BLEND
            overlap = beyond[: len(_BLEND)]
            cost = (time.monotonic() - began) / ((stop - start) * _FRAME_S)
            silence = (0 if index else start) * FRAME, (total - stop if stop == edges[-1] else 0) * FRAME
            yield Chunk(np.pad(samples, silence), cost, tuple(np.diff(edges[index + 1 :]) * _FRAME_S))
