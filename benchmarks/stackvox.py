"""The peer: stackvox's warm daemon, on narrator's copy of the weights. Its clock starts at its socket."""

import json
import os
import socket
import subprocess
import sys
import time

import numpy as np
import psutil

from benchmarks.rig import VOICE, Side
from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, runtime, voices
from tests.support.machine import CACHE

RELEASE = "0.15.0"
_VENV = CACHE / "stackvox"
PROGRAM = _VENV / "bin/stackvox"


def _install():
    if not PROGRAM.exists():
        subprocess.run([sys.executable, "-m", "venv", _VENV], check=True)
        wanted = [f"stackvox=={RELEASE}", f"onnxruntime=={runtime.VERSION}"]
        subprocess.run([_VENV / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *wanted], check=True)


class Stackvox(Side):
    def __init__(self, speaker):
        super().__init__(speaker)
        _install()
        self._process = None
        self._folder = speaker.home / "stackvox"
        self._folder.mkdir()
        self.environment = {"STACKVOX_CACHE_DIR": str(self._folder), "STACKVOX_NO_UPDATE_CHECK": "1"}
        settings = SpeechSettings()
        (self._folder / "kokoro-v1.0.onnx").symlink_to(files.model_path(settings))
        styles = {name: np.fromfile(files.voice_path(settings, name), np.float32) for name in voices.VOICES}
        with (self._folder / "voices-v1.0.bin").open("wb") as file:
            np.savez(file, **{name: rows.reshape(-1, 1, 256) for name, rows in styles.items()})

    def start(self):
        self.stop()
        self.first_sound_ms("This warms it up.")
        self.finish()

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None

    def root(self):
        return psutil.Process(self._process.pid)

    def send(self, text):
        """Starts the daemon first, if none runs."""
        if not self._process:
            env, command = os.environ | self.environment, [PROGRAM, "serve"]
            self._process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with socket.socket(socket.AF_UNIX) as connection:
            while connection.connect_ex(str(self._folder / "daemon.sock")):
                assert self._process.poll() is None, "stackvox did not start"
                time.sleep(0.005)
            connection.sendall(json.dumps({"text": text, "voice": VOICE}).encode() + b"\n")
            assert connection.recv(100).strip() == b"ok"

    def finish(self):
        self.wait_for_release()
