"""A scratch home with a virtual speaker, and narrator in it as its users run it."""

import contextlib
import json
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import psutil

from narrator import client
from narrator.audio import cache
from narrator.daemon.performer import RELEASE_DEVICE_AFTER_S
from tests.support import product
from tests.support.machine import DOWNLOAD_SETTINGS, MODELS, eventually
from tests.support.speaker import VirtualSpeaker

VOICE = "af_bella"
BRIEFINGS = Path(__file__).with_name("briefings.txt").read_text().splitlines()


@contextlib.contextmanager
def scratch_home():
    """Empties this process's environment for good, and yields a speaker that is the only one in reach."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(prefix="nb-", dir="/tmp") as home:
        os.environ.clear()
        os.environ.update(DOWNLOAD_SETTINGS, PATH=path, LANG="C.UTF-8", HOME=home)
        os.environ.update(NARRATOR_HOME=f"{home}/narrator", NARRATOR_MODELS=str(MODELS))
        speaker = VirtualSpeaker(Path(home))
        os.environ.update(speaker.env)
        try:
            yield speaker
        finally:
            client.stop_daemon()
            speaker.stop()


class Side:
    """One of the two narrators. `send` hands it a text, and `root` is its daemon."""

    def __init__(self, speaker):
        self.speaker = speaker

    def processes(self):
        return [root := self.root(), *root.children(recursive=True)]

    def cpu_s(self):
        return sum(sum(process.cpu_times()[:4]) for process in self.processes())

    def memory_mb(self):
        return sum(process.memory_info().rss for process in self.processes()) / 1e6

    def first_sound_ms(self, text):
        self.speaker.clear()
        began = time.monotonic()
        self.send(text)
        return (self.speaker.wait_for_sound() - began) * 1000

    def wait_for_release(self):
        """Until nothing has the audio device open."""
        deadline = time.monotonic() + RELEASE_DEVICE_AFTER_S + 60
        while self.holds_device():
            assert time.monotonic() < deadline, "the audio device was never released"
            time.sleep(0.25)

    def holds_device(self):
        return bool(self.speaker.pactl("list", "short", "sink-inputs").strip())


class Narrator(Side):
    def __init__(self, speaker):
        super().__init__(speaker)
        self.product = product.Product()
        self._hooks_cpu_s = 0

    def start(self, **summary):
        """A new, warm daemon with an empty cache."""
        self.stop()
        self.product.configure("\n".join(["[summary]", *(f"{key} = {json.dumps(summary[key])}" for key in summary)]))
        self.product.run("daemon", "start")

    def stop(self):
        client.stop_daemon()
        cache.clear()

    def root(self):
        return psutil.Process(client.daemon_pid())

    def cpu_s(self):
        return super().cpu_s() + self._hooks_cpu_s

    def send(self, text):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        self.product.hook(product.stop(text))
        self._hooks_cpu_s += sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    def finish(self):
        """The last briefing's row in the history, once it has been heard."""
        while (status := client.ask("status", 30))["speaking"] or status["queued"]:
            time.sleep(0.25)
        row = self.product.json("history", "--limit", 1)[0]
        assert row["fate"] == "spoken", row
        return row

    def skip(self):
        client.ask("skip", 30)
        eventually(lambda: not client.ask("status", 30)["speaking"])
        eventually(lambda: time.monotonic() - max(self.speaker.sound_times(), default=0) > 0.1)
