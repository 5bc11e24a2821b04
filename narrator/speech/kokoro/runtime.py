"""ONNX Runtime, set up to be quick while it speaks and still when it does not."""

import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read as the library loads

import onnxruntime

Array = NDArray[Any]
VERSION: str = onnxruntime.__version__
_MAX_THREADS = 4  # Windows are small, and further threads would only wait for each other


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_THREADS)


class Session:
    threads = _threads()

    def __init__(self, path: Path, *, keep_memory: bool = True, parallel: bool = True) -> None:
        """`keep_memory` saves time on each run, by holding on to as much as the largest run needed."""
        self._run_options = onnxruntime.RunOptions()
        if not keep_memory:
            self._run_options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = self.threads if parallel else 1
        options.enable_mem_pattern = False  # One would be kept for every length of input
        # Threads stay awake from one operator to the next, and no longer.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "200")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.inputs: list[str] = [port.name for port in self._session.get_inputs()]

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs, self._run_options)
        return outputs
