"""Writes every graph of the fast path."""

from collections.abc import Iterator
from pathlib import Path

import onnx

from narrator.speech.kokoro.graphs import decoder, front, vocoder
from narrator.speech.kokoro.graphs.builder import Weights


def _graphs(weights: Weights) -> Iterator[tuple[str, onnx.ModelProto]]:
    yield "prosody", front.prosody(weights)
    yield "oscillator", front.oscillator(weights)
    yield "analyser", front.analyser(weights)
    yield "decoder", decoder.build(weights)
    yield "vocoder", vocoder.build(weights)


def write_all(stock_model: Path, folder: Path) -> None:
    for name, model in _graphs(Weights(stock_model)):
        # Weights in a file of their own are mapped, not parsed, which is quicker and leaves no second copy.
        onnx.save(model, folder / f"{name}.onnx", save_as_external_data=True, location=f"{name}.weights")
