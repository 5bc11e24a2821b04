"""The residual block that the energy predictor and the decoder are made of, and the style's part in it."""

import numpy as np

from narrator.speech.kokoro.graphs.builder import Graph, Weights


def styled(graph: Graph, weights: Weights, norm: str, style: str) -> tuple[str, str]:
    """The gain and offset that a style gives to one normalisation."""
    matrix, bias = weights[f"{norm}/fc/Gemm"]
    bias = bias + np.repeat(np.array([1, 0], np.float32), len(bias) // 2)
    gain, offset = graph.ops(2, "Split", graph.op("Gemm", style, matrix.T, bias), axis=1, num_outputs=2)
    return gain, offset


def residual_block(graph: Graph, weights: Weights, name: str, x: str, style: str) -> str:
    def activate(signal: str, norm: str) -> str:
        gain, offset = styled(graph, weights, f"{name}/{norm}", style)
        centred, _, deviation = graph.standardize(signal)
        scaled = graph.op("Mul", centred, graph.op("Div", gain, deviation))
        return graph.op("LeakyRelu", graph.op("Add", scaled, offset), alpha=0.2)

    def interleave(even: str, odd: str, channels: int) -> str:
        return graph.op("Reshape", graph.op("Concat", even, odd, axis=1), [-1, channels])

    y = activate(x, "norm1")
    if f"{name}/conv1x1/Conv" in weights:
        (kernel,) = weights[f"{name}/conv1x1/Conv"]
        x = graph.convolve_roughly(x, kernel)
    if f"{name}/pool/ConvTranspose" in weights:  # This block doubles the frame rate
        taps, bias = weights[f"{name}/pool/ConvTranspose"]
        following = graph.op("Pad", y, [-1, 0, 1, 0])
        odd = graph.op("Add", graph.op("Mul", y, taps[:, 0, 2]), graph.op("Mul", following, taps[:, 0, 0]))
        y = graph.op("Add", interleave(graph.op("Mul", y, taps[:, 0, 1]), odd, len(bias)), bias)
        x = interleave(x, x, len(kernel))
    y = activate(graph.convolve_roughly(y, *weights[f"{name}/conv1/Conv"]), "norm2")
    y = graph.convolve_roughly(y, *weights[f"{name}/conv2/Conv"])
    return graph.op("Mul", graph.op("Add", x, y), 0.5**0.5)
