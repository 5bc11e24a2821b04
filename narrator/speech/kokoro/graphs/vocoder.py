"""Frames and their harmonic source to samples.

The stock vocoder's only long reach is that it standardizes each signal over the whole utterance. When
`measuring`, this graph does the same, and reports the statistics. Otherwise they are taken to be part of the gains
and offsets, so it can run on a window.
"""

import numpy as np
import onnx

from narrator.speech.kokoro.graphs.builder import Graph, Weights

ROOT = "/decoder/decoder/generator"
_STAGES = [(f"noise_res.{stage}", *(f"resblocks.{3 * stage + n}" for n in range(3))) for stage in (0, 1)]
NORMS = [
    f"{ROOT}/{block}/adain{half}.{layer}"
    for blocks in _STAGES
    for block in blocks
    for layer in range(3)
    for half in (1, 2)
]
_SENSITIVE_BLOCK = "resblocks.5"  # In integers it would add more error than all the others together
_RIPPLE = (9.64196182, -9.79335391, 3.11999642)  # Times r⁶, r⁴ and r²: within 0.0003 of sin²(πr) / π for |r| ≤ ½
_MAX_FOLDED_SPREAD = 10


class _Vocoder:
    def __init__(self, weights: Weights) -> None:
        self.graph = graph = Graph()
        self.weights = weights
        self.measuring = graph.input("measuring", 0, np.bool_)
        self.statistics: dict[str, list[str]] = {}
        sizes = [len(weights[f"{norm}/fc/Gemm"][1]) // 2 for norm in NORMS]
        self.gains, self.offsets = (
            dict(zip(NORMS, graph.ops(len(NORMS), "Split", graph.input(name, 1), sizes), strict=True))
            for name in ("gain", "offset")
        )

    def snake(self, t: str) -> str:
        """t + sin²(πt) / π. A polynomial is several times quicker than Sin, which also runs on one thread alone."""
        graph = self.graph
        remainder = graph.op("Sub", t, graph.op("Round", t))
        square = graph.op("Mul", remainder, remainder)
        ripple = graph.op("Mul", square, _RIPPLE[0])
        for coefficient in _RIPPLE[1:]:
            ripple = graph.op("Mul", graph.op("Add", ripple, coefficient), square)
        return graph.op("Add", t, ripple)

    def half_layer(self, x: str, block: str, layer: int, half: int) -> str:
        """Normalise, apply Snake (y + sin²(αy) / α) and convolve."""
        graph, norm = self.graph, f"{ROOT}/{block}/adain{half}.{layer}"
        number = 6 * layer + 3 * (half - 1)
        rate = self.weights[f"{ROOT}/{block}/Mul" + (f"_{number}" if number else "")][0].ravel() / np.pi
        mean, deviation = self.statistics[norm] = graph.choose(
            self.measuring,
            lambda branch: branch.standardize(x)[1:],
            lambda branch: [branch.constant([0.0]), branch.constant([1.0])],
        )
        gain = graph.op("Div", graph.op("Mul", self.gains[norm], rate), deviation)
        offset = graph.op("Sub", graph.op("Mul", self.offsets[norm], rate), graph.op("Mul", mean, gain))
        y = self.snake(graph.op("Add", graph.op("Mul", x, gain), offset))
        kernel, bias = self.weights[f"{ROOT}/{block}/convs{half}.{layer}/Conv"]
        # The kernel can undo the rate for nothing, unless that would swamp some channels' integers.
        if block == _SENSITIVE_BLOCK or np.abs(rate).max() < _MAX_FOLDED_SPREAD * np.abs(rate).min():
            kernel = kernel / rate[:, None]
        else:
            y = graph.op("Mul", y, 1 / rate)
        convolve = graph.convolve if block == _SENSITIVE_BLOCK else graph.convolve_roughly
        return convolve(y, kernel, bias, dilation=2 * layer + 1 if half == 1 else 1)

    def block(self, x: str, name: str) -> str:
        for layer in range(3):
            x = self.graph.op("Add", x, self.half_layer(self.half_layer(x, name, layer, 1), name, layer, 2))
        return x

    def stage(self, index: int, x: str, source: str) -> str:
        graph, (source_block, *blocks) = self.graph, _STAGES[index]
        x = graph.upsample(graph.op("LeakyRelu", x, alpha=0.1), *self.weights[f"{ROOT}/ups.{index}/ConvTranspose"])
        if index:
            x = graph.op("Pad", x, [1, 0, 0, 0], mode="reflect")
        source = graph.convolve(source, *self.weights[f"{ROOT}/noise_convs.{index}/Conv"], stride=1 if index else 6)
        x = graph.op("Add", x, self.block(source, source_block))
        return graph.op("Mul", graph.op("Sum", *(self.block(x, name) for name in blocks)), 1 / 3)

    def samples(self, x: str) -> str:
        """Predict a spectrum, and invert it with a convolution that yields five samples a row."""
        graph = self.graph
        spectrum = graph.convolve(graph.op("LeakyRelu", x, alpha=0.01), *self.weights[f"{ROOT}/conv_post/Conv"])
        level, phase = graph.ops(2, "Split", spectrum, axis=1, num_outputs=2)
        level, phase = graph.op("Exp", level), graph.op("Sin", phase)
        parts = graph.op("Concat", *(graph.op("Mul", level, graph.op(wave, phase)) for wave in ("Cos", "Sin")), axis=1)
        (basis,) = self.weights[f"{ROOT}/istft/stft/ConvTranspose"]
        kernel = 4 * basis.reshape(-1, 4, 5)[:, ::-1].transpose(2, 0, 1)
        return graph.op("Reshape", graph.rows(graph.convolve(parts, kernel), 1, -1), [-1])


def build(weights: Weights) -> onnx.ModelProto:
    """The samples are those of frames `first` to `last`: the second stage needs less context than the first."""
    vocoder = _Vocoder(weights)
    graph = vocoder.graph
    source = graph.time_first(graph.input("source", 3))
    first, last = graph.input("first", 1, np.int64), graph.input("last", 1, np.int64)

    def kept(x: str, rows_per_frame: int, more: int) -> str:
        stop = graph.op("Add", graph.op("Mul", last, rows_per_frame), more)
        return graph.op("Slice", x, graph.op("Mul", first, rows_per_frame), stop, [0])

    x = vocoder.stage(0, graph.input("frames", 2), source)
    graph.output("samples", vocoder.samples(vocoder.stage(1, kept(x, 10, 0), kept(source, 60, 1))))
    for index, name in enumerate(("mean", "deviation")):
        graph.output(name, graph.op("Concat", *(vocoder.statistics[norm][index] for norm in NORMS), axis=0))
    return graph.model()
