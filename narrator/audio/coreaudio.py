"""Questions for macOS's Core Audio, written from Apple's headers. Not yet run on a Mac."""

import contextlib
import ctypes
import functools
import struct

import psutil

_SYSTEM_OBJECT = 1


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio")


def _code(letters: str) -> int:
    return int.from_bytes(letters.encode(), "big")


def _property(audio_object: int, selector: str) -> list[int]:
    """A property made of 32-bit numbers; empty if this version of macOS lacks it."""
    address = struct.pack("=III", _code(selector), _code("glob"), 0)
    size = ctypes.c_uint32()
    if _library().AudioObjectGetPropertyDataSize(audio_object, address, 0, None, ctypes.byref(size)):
        return []
    values = (ctypes.c_uint32 * (size.value // 4))()
    if _library().AudioObjectGetPropertyData(audio_object, address, 0, None, ctypes.byref(size), values):
        return []
    return list(values)[: size.value // 4]


def recording_programs() -> list[str]:
    """Needs macOS 14."""
    names = []
    for process in _property(_SYSTEM_OBJECT, "prs#"):  # kAudioHardwarePropertyProcessObjectList
        if any(_property(process, "piri")):  # kAudioProcessPropertyIsRunningInput
            for pid in _property(process, "ppid"):  # kAudioProcessPropertyPID
                with contextlib.suppress(psutil.Error):
                    names.append(psutil.Process(pid).name())
    return names


def output_is_bluetooth() -> bool:
    devices = _property(_SYSTEM_OBJECT, "dOut")  # kAudioHardwarePropertyDefaultOutputDevice
    transports = [kind for device in devices for kind in _property(device, "tran")]  # ...PropertyTransportType
    return any(kind in (_code("blue"), _code("blea")) for kind in transports)
