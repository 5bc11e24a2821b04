"""The parts that keep their stock nodes.

Durations are rounded and the pitch is summed into a phase, so the least error in either gives another waveform.
"""

import onnx

from narrator.speech.kokoro.graphs.builder import Weights

_PITCH = "/encoder/F0_proj/Conv_output_0"
_WAVE = "/decoder/decoder/generator/Squeeze_output_0"


def prosody(weights: Weights) -> onnx.ModelProto:
    """Tokens to their durations and pitch, and to the features from which the decoder works."""
    outputs = {"text": "/encoder/MatMul_1_output_0", "delivery": "/encoder/Transpose_2_output_0", "pitch": _PITCH}
    return weights.cut({name: name for name in ("input_ids", "style", "speed")}, outputs)


def oscillator(weights: Weights) -> onnx.ModelProto:
    """Pitch to a wave of nine harmonics."""
    return weights.cut({"pitch": _PITCH}, {"wave": _WAVE})


def analyser(weights: Weights) -> onnx.ModelProto:
    """That wave's short-time spectrum. The rounding noise in its phases shapes the output, so no other FFT will do."""
    return weights.cut({"wave": _WAVE}, {"source": "/decoder/decoder/generator/Concat_3_output_0"})
