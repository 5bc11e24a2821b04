"""ONNX Runtime, set up to be quick while it speaks and still when it does not."""

import ctypes
import functools
import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read as the library loads

import onnxruntime

Array = NDArray[Any]
VERSION: str = onnxruntime.__version__
_ARENA_BYTES = 256 << 20  # In one stretch it does not fragment, and pages that are never touched cost nothing
_MAX_THREADS = 4  # Windows are small, and further threads would only wait for each other


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_THREADS)


@functools.cache
def _share_memory() -> None:
    """An arena keeps as much as its largest run needed. With one for all sessions, that is not a sum."""
    cpu = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    arena = onnxruntime.OrtArenaCfg({"initial_chunk_size_bytes": _ARENA_BYTES})
    onnxruntime.create_and_register_allocator(cpu, arena)


def give_back_memory() -> None:
    """glibc alone keeps what a closed session has freed, which for the stock graph is 300 MB."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Session:
    threads = _threads()

    def __init__(self, path: Path, *, parallel: bool = True, shares_memory: bool = True) -> None:
        """A session that shares memory does not give it back when it goes."""
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = self.threads if parallel else 1
        options.enable_mem_pattern = False  # One would be kept for every length of input
        if shares_memory:
            _share_memory()
            options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # Threads stay awake from one operator to the next, and no longer.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "200")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.inputs: list[str] = [port.name for port in self._session.get_inputs()]

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs
