"""Writes ONNX graphs from the stock model's weights. Signals are [time, channel]."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx.utils import Extractor

Array = NDArray[Any]
Branch = Callable[["Graph"], Sequence[str]]
EPSILON = np.float32(1e-5)
END = 2**62
# x86 without VNNI adds pairs of products in 16 bits. 2 * 255 * 63 fits, so every processor gives the same sums.
WEIGHT_LIMIT = 63


class Weights:
    """The stock graph's constants, by the name of the node that reads them."""

    def __init__(self, path: Path) -> None:
        self.model = onnx.load(path)
        self._constants = {tensor.name: tensor for tensor in self.model.graph.initializer}
        self._inputs = {node.name: node.input for node in self.model.graph.node}

    def __contains__(self, node: str) -> bool:
        return node in self._inputs

    def __getitem__(self, node: str) -> list[Array]:
        return [numpy_helper.to_array(self._constants[name]) for name in self._inputs[node] if name in self._constants]

    def cut(self, inputs: dict[str, str], outputs: dict[str, str]) -> onnx.ModelProto:
        """The stock nodes between some tensors, which get the names that they are listed under."""
        part = Extractor(self.model).extract_model(list(inputs.values()), list(outputs.values()))
        _rename(part.graph, {old: new for new, old in (inputs | outputs).items()})
        return part


def _rename(graph: onnx.GraphProto, names: dict[str, str]) -> None:
    graph.ClearField("value_info")
    for port in (*graph.input, *graph.output):
        port.name = names[port.name]
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]


class Graph:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix  # A branch's names must differ from those around it
        self._graph = onnx.GraphProto(name="kokoro")

    def input(self, name: str, rank: int, dtype: type = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_empty_tensor_value_info(name))

    def constant(self, value: object) -> str:
        array = np.asarray(value)
        name = f"{self._prefix}c{len(self._graph.initializer)}"
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def ops(self, count: int, kind: str, *inputs: object, **attributes: Any) -> list[str]:
        """A node with `count` outputs. An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"{self._prefix}{kind}{len(self._graph.node)}.{index}" for index in range(count)]
        self._graph.node.append(helper.make_node(kind, names, outputs, name=outputs[0], **attributes))
        return outputs

    def op(self, kind: str, *inputs: object, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def choose(self, condition: str, if_true: Branch, if_false: Branch) -> list[str]:
        """The results of one branch. The other does not run."""
        branches = {}
        for name, write in (("then_branch", if_true), ("else_branch", if_false)):
            branch = Graph(f"{name}{len(self._graph.node)}/")
            for index, value in enumerate(results := write(branch)):
                branch.output(f"{branch._prefix}{index}", value)
            branches[name] = branch._graph
        return self.ops(len(results), "If", condition, **branches)

    def time_first(self, x: str) -> str:
        """From the stock graph's [1, channel, time]."""
        return self.op("Transpose", self.op("Squeeze", x, [0]))

    def rows(self, x: str, start: int, stop: int = END) -> str:
        return self.op("Slice", x, [start], [stop], [0])

    def convolve(self, x: str, kernel: Array, bias: Array | None = None, *, dilation: int = 1, stride: int = 1) -> str:
        """`kernel` is [out, in, tap]. The result has a row for each `stride` rows of `x`."""
        margin = _margin(kernel, dilation, stride)
        image = self.op("Transpose", self.op("Unsqueeze", x, [0, 1]), perm=[0, 3, 1, 2])
        # ONNX Runtime's best kernels are for two dimensions.
        shape = {"dilations": [1, dilation], "strides": [1, stride], "pads": [0, margin, 0, margin]}
        image = self.op("Conv", image, kernel[:, :, None], *([] if bias is None else [bias]), **shape)
        return self.op("Squeeze", self.op("Transpose", image, perm=[0, 2, 3, 1]), [0, 1])

    def convolve_roughly(self, x: str, kernel: Array, bias: Array | None = None, *, dilation: int = 1) -> str:
        """The same as one product of 8-bit integers."""
        coded, step, zero = self.ops(3, "DynamicQuantizeLinear", x)
        if (taps := kernel.shape[2]) > 1:
            margin = _margin(kernel, dilation, 1)
            padded = self.op("Pad", coded, [margin, 0, margin, 0], zero)
            count = self.op("Sub", self.op("Squeeze", self.op("Shape", padded, end=1)), dilation * (taps - 1))
            starts = self.op("Unsqueeze", self.op("Range", 0, count, 1), [1])
            coded = self.op("Flatten", self.op("Gather", padded, self.op("Add", starts, np.arange(taps) * dilation)))
        matrix = kernel.transpose(2, 1, 0).reshape(-1, len(kernel))
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LIMIT
        inputs = coded, np.round(matrix / steps).astype(np.int8), step, steps, zero
        return self.op("MatMulIntegerToFloat", *inputs, *([] if bias is None else ["", bias]), domain="com.microsoft")

    def upsample(self, x: str, kernel: Array, bias: Array) -> str:
        """A transposed convolution whose `kernel`, [in, out, tap], is twice as long as its stride."""
        inputs, outputs, taps = kernel.shape
        stride = taps // 2
        phases = kernel.reshape(inputs, outputs, 2, stride)[:, :, ::-1].transpose(3, 1, 0, 2).reshape(-1, inputs, 2)
        interleaved = self.op("Reshape", self.convolve(x, phases, np.tile(bias, stride)), [-1, outputs])
        return self.rows(interleaved, stride // 2, -(stride // 2))

    def standardize(self, x: str) -> tuple[str, str, str]:
        """`x` less its mean over time, that mean, and the standard deviation."""
        length = self.op("Shape", x, end=1)
        # ONNX Runtime's product is several times faster than its reduction over rows.
        share = self.op("Reciprocal", self.op("Cast", length, to=onnx.TensorProto.FLOAT))
        shares = self.op("Expand", share, length)
        mean = self.op("MatMul", shares, x)
        centred = self.op("Sub", x, mean)
        variance = self.op("MatMul", shares, self.op("Mul", centred, centred))
        return centred, mean, self.op("Sqrt", self.op("Add", variance, EPSILON))

    def model(self) -> onnx.ModelProto:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(self._graph, ir_version=9, opset_imports=opsets)


def _margin(kernel: Array, dilation: int, stride: int) -> int:
    return int(dilation * (kernel.shape[2] - 1) + 2 - stride) // 2
