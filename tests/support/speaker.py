"""A virtual speaker: a private PulseAudio server with a null sink, and a recorder on its monitor."""

import os
import subprocess
import threading
import time

import numpy as np

from tests.support.machine import eventually, program

RATE = 24_000
AUDIBLE = 0.01


class VirtualSpeaker:
    def __init__(self, home):
        self.home = home
        self.env = {"PULSE_SERVER": f"unix:{home}/pulse.sock"}
        self._own_env = {"HOME": str(home), "PATH": os.environ["PATH"], **self.env}
        (home / ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        self.clear()
        self._processes = []
        self.start()

    def start(self):
        (self.home / "pulse.sock").unlink(missing_ok=True)
        self.server = self.spawn(
            program("pulseaudio"), "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
            "-L", f"module-native-protocol-unix socket={self.home}/pulse.sock auth-anonymous=1",
            "-L", "module-null-sink sink_name=speaker",
        )  # fmt: skip
        eventually(lambda: "speaker" in self.pactl("list", "short", "sinks"))
        self.listen_to("speaker")

    def listen_to(self, sink):
        """Add a sink's sound to the recording."""
        recorder = self.spawn(
            program("parec"), "-d", f"{sink}.monitor", "--format=s16le", f"--rate={RATE}", "--channels=1",
            "--latency-msec=5", stdout=subprocess.PIPE,
        )  # fmt: skip
        flowing = threading.Event()
        threading.Thread(target=self._record, args=(recorder.stdout, flowing), daemon=True).start()
        assert flowing.wait(10)

    def _record(self, pipe, flowing):
        with pipe:
            while block := pipe.read(240):
                moment, samples = time.monotonic(), np.frombuffer(block, "<i2") / np.float32(32768)
                self._blocks.append((moment, samples))
                if np.abs(samples).max() > AUDIBLE:
                    self._sound_times.append(moment)
                flowing.set()

    def spawn(self, *command, stdout=subprocess.DEVNULL):
        process = subprocess.Popen(command, env=self._own_env, stdout=stdout, stderr=subprocess.DEVNULL)
        self._processes.append(process)
        return process

    def pactl(self, *arguments):
        return subprocess.run([program("pactl"), *arguments], env=self._own_env, capture_output=True, text=True).stdout

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def clear(self):
        self._blocks = []  # (time.monotonic() on arrival, samples)
        self._sound_times = []

    def sound_times(self):
        """When each audible 5 ms block arrived, by time.monotonic()."""
        return list(self._sound_times)

    def wait_for_sound(self, timeout_s=60):
        return eventually(self.sound_times, timeout_s)[0]

    def wait_for_speech(self, quiet_s=1.2, timeout_s=90):
        """Wait for a sound and then for silence, and return what was heard."""
        self.wait_for_sound(timeout_s)
        eventually(lambda: time.monotonic() - self.sound_times()[-1] > quiet_s, timeout_s)
        return self.recording()

    def recording(self):
        """Everything since `clear`, from the first audible sample to the last."""
        samples = np.concatenate([np.zeros(0, np.float32), *(samples for _, samples in list(self._blocks))])
        loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
        return samples[loud[0] : loud[-1] + 1] if loud.size else samples[:0]
