"""What this machine offers a speech engine, and which engine suits it."""

import os
import platform
import shutil
import sys
from dataclasses import dataclass

import psutil

from narrator.config.sound import EngineName

MIN_MEMORY_GB = 1.8  # A machine sold with 2 GB reports a little less
MIN_CORES = 2


@dataclass(frozen=True)
class Hardware:
    os: str
    architecture: str
    cores: int
    memory_gb: float
    gpu: str  # "NVIDIA", "Apple" or empty


def detect() -> Hardware:
    is_apple = sys.platform == "darwin" and platform.machine() == "arm64"
    # WSL has no /proc entry for the driver, only a device and the tool.
    is_nvidia = os.path.exists("/dev/nvidia0") or (os.path.exists("/dev/dxg") and shutil.which("nvidia-smi"))
    return Hardware(
        os=platform.system(),
        architecture=platform.machine(),
        cores=os.cpu_count() or 1,
        memory_gb=round(psutil.virtual_memory().total / 2**30, 1),
        gpu="Apple" if is_apple else "NVIDIA" if is_nvidia else "",
    )


def recommend(hardware: Hardware) -> tuple[EngineName, str]:
    if hardware.memory_gb < MIN_MEMORY_GB:
        return "system", "a neural voice would take too much of this machine's memory"
    if hardware.cores < MIN_CORES and hardware.gpu:
        return "kokoro-torch", "it leaves the only core to your agents"
    if hardware.gpu:
        return "kokoro", f"it needs no extra; with this {hardware.gpu} GPU, kokoro-torch and qwen3-tts are options too"
    return "kokoro", "it is made to start speaking quickly on a CPU"
