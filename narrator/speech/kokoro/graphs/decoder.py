"""Text features and pitch to the frames that the vocoder reads, and the style to the vocoder's gains and offsets."""

import onnx

from narrator.speech.kokoro.graphs import vocoder
from narrator.speech.kokoro.graphs.blocks import residual_block, styled
from narrator.speech.kokoro.graphs.builder import Graph, Weights

ROOT = "/decoder/decoder"


def build(weights: Weights) -> onnx.ModelProto:
    graph = Graph()
    text, energy, pitch = (graph.time_first(graph.input(name, 3)) for name in ("text", "delivery", "pitch"))
    timbre, manner = graph.ops(2, "Split", graph.input("style", 2), axis=1, num_outputs=2)

    for index in range(3):
        energy = residual_block(graph, weights, f"/encoder/N.{index}", energy, manner)
    energy = graph.convolve(energy, *weights["/encoder/N_proj/Conv"])
    graph.output("energy", graph.op("Squeeze", energy, [1]))

    curves = [
        graph.convolve(curve, *weights[f"{ROOT}/{node}/Conv"], stride=2)
        for curve, node in ((pitch, "F0_conv"), (energy, "N_conv"))
    ]
    reminder = graph.convolve(text, *weights[f"{ROOT}/asr_res/asr_res.0/Conv"])
    x = residual_block(graph, weights, f"{ROOT}/encode", graph.op("Concat", text, *curves, axis=1), timbre)
    for index in range(4):
        x = graph.op("Concat", x, reminder, *curves, axis=1)
        x = residual_block(graph, weights, f"{ROOT}/decode.{index}", x, timbre)
    graph.output("frames", x)

    gains, offsets = zip(*(styled(graph, weights, norm, timbre) for norm in vocoder.NORMS), strict=True)
    for name, parts in (("gain", gains), ("offset", offsets)):
        graph.output(name, graph.op("Squeeze", graph.op("Concat", *parts, axis=1), [0]))
    return graph.model()
