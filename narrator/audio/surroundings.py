"""What the sound system knows: who records from a microphone, and whether the output is Bluetooth."""

import sys
from dataclasses import dataclass
from typing import Any

_NOT_A_MONITOR = 0xFFFFFFFF
_CONNECT_TIMEOUT_S = 0.5
# Volume controls keep a stream open to draw their level meters.
_LEVEL_METERS = {"org.PulseAudio.pavucontrol", "org.gnome.VolumeControl", "org.kde.plasma-pa", "org.kde.kmixd"}


@dataclass(frozen=True)
class Recorder:
    name: str
    program: str

    def is_among(self, names: tuple[str, ...]) -> bool:
        return any(name.casefold() in f"{self.name}\n{self.program}".casefold() for name in names if name)


@dataclass(frozen=True)
class Surroundings:
    recorders: tuple[Recorder, ...] = ()
    bluetooth: bool = False


class Sensor:
    """Used from one thread. Where it cannot ask, it reports nothing."""

    def __init__(self) -> None:
        self._pulse: Any = None

    def read(self, microphone: bool) -> Surroundings:
        if sys.platform == "darwin":
            from narrator.audio import coreaudio

            names = coreaudio.recording_programs() if microphone else []
            return Surroundings(tuple(Recorder(name, name) for name in names), coreaudio.output_is_bluetooth())
        try:
            import pulsectl
        except (ImportError, OSError):  # No libpulse, so neither PulseAudio nor PipeWire's stand-in for it
            return Surroundings()
        # The second try is for a connection that a restart of the server has broken.
        for _ in range(2 if self._pulse else 1):
            try:
                if not self._pulse:
                    self._pulse = pulsectl.Pulse("narrator", connect=False)
                    self._pulse.connect(timeout=_CONNECT_TIMEOUT_S)
                return Surroundings(self._recorders() if microphone else (), self._is_bluetooth())
            except (pulsectl.PulseError, pulsectl.PulseDisconnected):
                self._pulse.close()
                self._pulse = None
        return Surroundings()

    def _recorders(self) -> tuple[Recorder, ...]:
        streams = [
            stream
            for stream in self._pulse.source_output_list()
            if not stream.corked
            and "application.process.binary" in stream.proplist  # Not one of the server's own filters
            and stream.proplist.get("application.id") not in _LEVEL_METERS
        ]
        sources = self._pulse.source_list() if streams else []
        microphones = {source.index for source in sources if source.monitor_of_sink == _NOT_A_MONITOR}
        return tuple(
            Recorder(
                stream.proplist.get("application.name", "a program"), stream.proplist["application.process.binary"]
            )
            for stream in streams
            if stream.source in microphones
        )

    def _is_bluetooth(self) -> bool:
        sinks = self._pulse.sink_list()
        wireless = {
            sink.name
            for sink in sinks
            if sink.name.startswith("bluez") or sink.proplist.get("device.bus") == "bluetooth"
        }
        return bool(wireless) and self._pulse.server_info().default_sink_name in wireless
